"""tRPC. A procedure's name is its path from the root router, so the root's file declares them all."""

import re
from collections.abc import Iterator

from repomap.frameworks.contracts.code import SCRIPTS, Code, Span, code_of
from repomap.frameworks.contracts.handlers import function_given, lines_serving, rpc
from repomap.frameworks.contracts.origins import Expression, followed, value_of
from repomap.frameworks.contracts.technology import ClientCall, Technology, call_at, marks_for
from repomap.frameworks.model import EntryPoint, Project

_TOOL = "trpc"
_ROOT = re.compile(r"type \w*Router\w* = typeof (\w+)|const ((?:app|root)Router)\b")
_LAZY = re.compile(
    r"""lazy\(\s*(?:async\s*)?\(\)\s*=>\s*import\(\s*["']([^"']+)["']\s*\)(?:\.then\(.*?\.(\w+)\s*\))?"""
)
_EXPORTED = re.compile(r"export const (\w+)")
_KINDS = ("query", "mutation", "subscription")
_MOST_PROCEDURES = 10_000  # routers that are mounted again and again can multiply
_VERB = re.compile(
    r"\.\s*(?:use(?:Suspense|Prefetch)?(?:Infinite)?Query|useMutation|useSubscription|query|mutate|subscribe"
    r"|(?:query|infiniteQuery|mutation|subscription)Options|(?:pre)?fetch(?:Infinite)?|ensureData)\s*\("
)
_CHAIN = re.compile(r"[\w$]+(?:\(\))?(?:\s*[?!]?\.\s*[\w$]+)+\s*$")
_ON_SERVER = re.compile(r"\b(?:\w*[cC]aller|api|trpc\w*)(?:\(\))?((?:\s*\.\s*\w+)+)\(")
_LOOK_BACK = 200


def _handlers(project: Project, code: Code) -> Iterator[EntryPoint]:
    for name in dict.fromkeys(each[1] or each[2] for each in code.matches(_ROOT)):
        root = value_of(project, code, name)
        if root and (root.code.path == code.path or not _ROOT.search(root.code.masked)):
            yield from _procedures(project, root)


def _procedures(project: Project, root: Expression) -> Iterator[EntryPoint]:
    # Each with its path from the root, its name in its own file, where it is written, and the routers above it.
    ahead: list[tuple[Expression, str, str, Span, tuple[tuple[str, Span], ...]]] = [(root, "", "", root.span, ())]
    for _ in range(_MOST_PROCEDURES):
        if not ahead:
            return
        given, name, local, whole, above = ahead.pop()
        value = followed(project, _loaded(project, given))
        code, place = value.code, (value.code.path, value.span)
        if value.variable:
            local, whole = value.variable, value.span
        last, opening = [("", 0), *code.calls_in_chain(value.span)][-1]
        arguments = code.items(opening) if last else []
        if place in above:
            continue
        if last in _KINDS and arguments and name:
            handler = function_given(project, code, arguments[-1]) or lines_serving(code, whole, local)
            yield rpc(name, handler, _TOOL)
        elif value.opening is not None:
            for key, member, item in reversed(list(code.members(value.opening))):
                names = (".".join(filter(None, (each, key))) for each in (name, local))
                ahead.append((Expression(code, member), next(names), next(names), item, (*above, place)))
        elif "router" in last.lower():  # also `mergeRouters`
            ahead += [(Expression(code, each), name, local, each, (*above, place)) for each in reversed(arguments)]


def _loaded(project: Project, value: Expression) -> Expression:
    lazy = _LAZY.match(value.code.text, *value.span)
    for link in project.links(value.code.path) if lazy else ():
        if lazy and link.specifier == lazy[1] and link.target in project.files:
            code = project.derived(code_of, link.target)
            name = lazy[2] or next(iter(_EXPORTED.findall(code.masked)), "default")
            return value_of(project, code, name) or value
    return value


def _calls(project: Project, code: Code) -> Iterator[ClientCall]:
    for verb in code.matches(_VERB):
        if chain := _CHAIN.search(code.masked, max(0, verb.start() - _LOOK_BACK), verb.start()):
            root, *path = re.findall(r"[\w$]+", chain[0])
            is_certain = _is_client(project, code, root)
            # `this.items.subscribe(…)` is no procedure `items`.
            if is_certain or len(path) > 1 or "use" in verb[0] or re.search(r"(?i)trpc|client|api|utils", root):
                names = [".".join(path[at:]) for at in range(max(1, len(path) - (not _is_named_so(path))))]
                yield _call(code, chain.start() + len(chain[0].rstrip()), path, names)._replace(is_certain=is_certain)
    for call in code.matches(_ON_SERVER) if re.search(r"(?i)trpc|createCaller", code.text) else ():
        path = re.findall(r"\w+", call[1])
        yield _call(code, call.end(1), path, [".".join(path)])


def _is_named_so(path: list[str]) -> bool:
    """Return whether the client is a member, as in `this.trpc.ping`."""
    return len(path) > 1 and bool(re.search(r"(?i)trpc|client", path[-2]))


def _call(code: Code, end: int, path: list[str], names: list[str]) -> ClientCall:
    return call_at(code, end - len(path[-1]), end, names, _TOOL)


def _is_client(project: Project, code: Code, name: str) -> bool:
    made = value_of(project, code, name) if name != "this" else None
    return made is not None and bool(re.match(r"(?:\w+\.)?(?:create|use)TRPC", made.text))


TRPC_ROUTERS = Technology(marks_for(SCRIPTS, "Router = typeof", "appRouter", "rootRouter"), handlers=_handlers)
TRPC_CLIENTS = Technology(
    marks_for(
        SCRIPTS, "trpc", "TRPC", "aller", "Query(", "Mutation(", "Options(", ".query(", ".mutate(", "Subscription("
    ),
    calls=_calls,
)
