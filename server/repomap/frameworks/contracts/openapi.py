"""Clients that are generated from an OpenAPI file. A function is named after an operation, which names a request."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repomap.frameworks.contracts.code import SCRIPTS, TYPE_ARGUMENTS, Code
from repomap.frameworks.contracts.spelling import folded
from repomap.frameworks.contracts.technology import ClientCall, Technology, call_at, marks_for
from repomap.frameworks.model import Project
from repomap.languages.model import CALLABLE_KINDS, Link
from repomap.languages.workspace import closest

_STEMS = ("openapi", "swagger", "api", "api-docs", "openapi-spec", "openapi3", "spec", "schema")
_FILE_NAMES = [f"{stem}.{ending}" for stem in _STEMS for ending in ("json", "yaml", "yml")]
_KEY = re.compile(
    r"""(?:^|[{,])[ \t]*+["']?(?:(/[^\s"']*?)|(get|put|post|delete|patch|head))["']?:[ \t]*+(?=\{|$)"""
    r"""|operationId["']?:\s*["']?([^"'\n]+)""",
    re.MULTILINE,
)
_CALL = re.compile(rf"(?<![\w$])(?:(\w++)(?:\((?:[^()]|\(\))*+\))?\s*+[?!]?\.\s*+)?(\w++){TYPE_ARGUMENTS}\(")
# What generators put around an operation's name.
_AFFIXES = re.compile(
    r"(?:use(?=[A-Z]))?(\w+?)(?:(?:Suspense|Infinite)*(?:Query|Mutation)?(?:Options)?"
    r"|With(?:Response|HttpInfo)|_with_http_info|Async|Raw)"
)
_URL = re.compile(r"""(?:\b(?:url|path)|Path)\s*[:=]\s*["'`](/[^"'`\s?]*)""")
_NAMED_METHOD = re.compile(r"""\bmethod\s*[:=]\s*["'](\w+)""")
_CALLED_METHOD = re.compile(r"\.(get|put|post|delete|patch|head)[<(]")
_LIKE_CLIENT = re.compile(r"(?i)api|client|sdk|generated|\bgen\b")
_GENERATED_HEAD = re.compile(r"(?i)\A[\s\S]{0,500}?generated (?:by|using|with)")


class _Operation(NamedTuple):
    path: str
    group: str  # what its ID starts with, and a generator may make a class of
    method: str
    url: str


def is_generated(project: Project, path: str) -> bool:
    """Return whether a file says that it is generated. The index skips only those that also forbid edits."""
    return path not in project.files or bool(_GENERATED_HEAD.match(project.text(path)))


def _operations(project: Project) -> dict[str, list[_Operation]]:
    found: dict[str, list[_Operation]] = {}
    for path in sorted(path for name in _FILE_NAMES for path in project.ending_with(name)):
        text, url, method = project.text(path), "", ""
        for key in _KEY.finditer(text) if "operationId" in text else ():
            if key[3] and url and method:
                whole = re.sub(r"\W", "", key[3])
                found.setdefault(folded(whole), []).append(_Operation(path, "", method.upper(), url))
                if parts := re.fullmatch(r"(\w+?)(?:[-.]|(?:Controller)?_(?=[A-Z]|[a-z]+[A-Z]))(\w+)", key[3].strip()):
                    found.setdefault(folded(parts[2]), []).append(
                        _Operation(path, folded(parts[1]), method.upper(), url)
                    )
            url, method = key[1] or url, key[2] or ""
    return found


def _requests_inside(project: Project, code: Code) -> Iterator[ClientCall]:
    """Yield the requests of a generated client that the index holds. Each function spells out its path and method."""
    functions = [each for each in project.symbols(code.path) if each.kind in CALLABLE_KINDS]
    for url in code.matches(_URL):
        line = code.line_at(url.start())
        for function in [each for each in functions if each.start_line <= line <= each.end_line][-1:]:
            span = code.start_of(function.start_line), code.start_of(function.end_line + 1)
            if method := _NAMED_METHOD.search(code.text, *span) or _CALLED_METHOD.search(code.masked, *span):
                request = method[1].upper(), url[1].replace("${", "{")
                yield call_at(code, *url.span(1), ())._replace(request=request)


def _calls(project: Project, code: Code) -> Iterator[ClientCall]:
    if _GENERATED_HEAD.match(code.text):
        yield from _requests_inside(project, code)
        return
    if not (operations := project.derived(_operations)):
        return
    for call in code.matches(_CALL):
        receiver, plain = call[1] or "", _AFFIXES.fullmatch(call[2])
        named = operations.get(folded(call[2])) or operations.get(folded(plain[1] if plain else ""), [])
        named = [each for each in named if each.group in folded(receiver)]
        if named and _is_client(project, code, receiver, call[2]):
            nearest = closest(code.path, {each.path for each in named})
            if len(requests := {(each.method, each.url) for each in named if each.path in nearest}) == 1:
                yield call_at(code, *call.span(2), ())._replace(request=requests.pop())


def _is_client(project: Project, code: Code, receiver: str, name: str) -> bool:
    if code.language not in SCRIPTS:
        return bool(re.search(r"(?i)api|client", receiver))
    links = [each for each in project.links(code.path) if _may_be_generated(project, each)]
    if any(_imports(code, each, receiver or name) for each in links):
        return True
    return bool(_LIKE_CLIENT.search(receiver)) or (bool(links) and receiver.lower().endswith("service"))


def _may_be_generated(project: Project, link: Link) -> bool:
    if link.target:
        return link.target not in project.files or (
            bool(_LIKE_CLIENT.search(link.target)) and is_generated(project, link.target)
        )
    return bool(_LIKE_CLIENT.search(link.specifier))


def _imports(code: Code, link: Link, name: str) -> bool:
    return bool(re.search(rf"import\b[^;'\"()]*\b{name}\b[^;'\"()]*['\"]{re.escape(link.specifier)}['\"]", code.text))


OPENAPI = Technology(
    marks_for(SCRIPTS, "import ")
    | marks_for("python", "Api(", "ApiClient")
    | marks_for("go", "WithResponse", "APIClient", ".Execute()")
    | marks_for("java kotlin csharp dart swift php ruby", "Api ", "Api(", "Api.", "Api;", "ApiClient"),
    calls=_calls,
)
