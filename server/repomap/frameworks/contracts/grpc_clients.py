"""Calls on the clients that are generated for gRPC and Connect."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repomap.frameworks.contracts.code import SCRIPTS, Code, Span, code_of
from repomap.frameworks.contracts.origins import home_of
from repomap.frameworks.contracts.protobuf import CONNECT, GRPC, Method, methods_of, services_with
from repomap.frameworks.contracts.spelling import folded, pascal_case, with_capital
from repomap.frameworks.contracts.technology import ClientCall, Technology, call_at, marks_for
from repomap.frameworks.model import Project

# A client's type, or the call that makes one. The group that matches is the service.
_CLIENT = re.compile(
    r"\b(?:create(?:Promise|Callback)?Client|useClient)\(\s*(?:\w+\.)?(\w+)|Client<typeof (\w+)>"
    r"""|\bgetService(?:<\w+>)?\(\s*["'](\w+)|\b(\w+)(?:Grpc\.new\w*Stub|::(?:New)?Stub|\.Stub)\b"""
    r"|\b(?:New)?([A-Z]\w*?)(?:(?:Blocking|Future|Coroutine|Async|Promise|Protobuf|JSON)?(?:Stub|Client)(?:Impl)?)\b"
    r"|\bnew (?:\w+\.)+(\w+)(?=\([^()]*credentials)"
)
_BEFORE_CLIENT = re.compile(
    r"(\w+)(?:, \w+)?[?!]?\s*(?::?=|:|\s)\s*(?:(?:await|new|mut)\s+|[&*]|\w+<|\w+(?:\.|::)|useMemo\(\(\) =>\s*)*$"
)
_AFTER_CLIENT = re.compile(r"[ \t]+(\w+)\s*[;=,)]")
_METHOD_CALL = re.compile(r"(?:\.|->)\s*(\w+)\s*\(")
_RECEIVER = re.compile(r"(\w+)(?:\(\))?(?:\s*\.(?:clone|[wW]ith\w+)\([^()]*\))*[?!]?\s*$")
_NAMED_LIKE_CLIENT = re.compile(r"(?i)(?:get_?)?(\w+?)_?(?:g?rpc_?)?(?:blocking_?)?(?:client|stub)_?")
_DESCRIPTOR = re.compile(r"\b(\w+)\.methods?\.(\w+)")
_QUERY_MODULE = re.compile(r"-(\w+)_connectquery")
_CLIENT_WORDS = ("Client", "Stub", "getService", "credentials")
_AFTER_CLIENT_NAME = re.compile(r"(?:lient|tub)_?(?:\(\))?[?!]?\s*(?:\.|->)\s*(\w+)(?:\([^()]*\)\s*\.(\w+))?")
_ON_NAME = re.compile(r"(?<![\w.])(\w++)\s*+\.(\w++)\(")
_REQUEST = re.compile(r"\b([A-Z]\w*)Request\b")
_LOOK_BACK = 120


class _Client(NamedTuple):
    start: int
    end: int  # of the call that makes it
    variable: str
    service: str


def _calls(project: Project, code: Code) -> Iterator[ClientCall]:
    clients = _clients_in(project, code.path)
    is_connect = code.language in SCRIPTS or "connectrpc" in code.text
    tools = (CONNECT, GRPC) if is_connect else (GRPC, CONNECT)

    def call(span: Span, method: Method, *, is_certain: bool) -> ClientCall:
        found = call_at(code, *span, [method.name], *tools)
        return found._replace(is_certain=is_certain, contract=(method.path, method.name))

    wanted = _worth_looking_up(project, code, clients)
    for match in (each for each in _METHOD_CALL.finditer(code.text) if folded(each[1]) in wanted) if wanted else ():
        if method := _on_known_client(project, code, clients, match):
            yield call(Span(*match.span(1)), method, is_certain=True)
        elif method := _by_names(project, code, match):
            yield call(Span(*match.span(1)), method, is_certain=False)
    for span, service, name in _descriptors(project, code) if code.language in SCRIPTS else ():
        if method := methods_of(project, service, code.path).get(folded(name)):
            yield call(span, method, is_certain=True)


def _worth_looking_up(project: Project, code: Code, clients: list[_Client]) -> set[str]:
    """Return the `folded` names of the methods that may be called on a client. Most calls are not."""
    names = {name for each in clients for name in methods_of(project, each.service, code.path)}
    names.update(name for found in _AFTER_CLIENT_NAME.findall(code.text) for name in found if name)
    names.update(_REQUEST.findall(code.text) if "Request" in code.text else ())
    imported = {each.local for link in project.links(code.path) for each in link.bindings}
    names.update(method for owner, method in (_ON_NAME.findall(code.text) if imported else ()) if owner in imported)
    return {folded(name) + ending for name in names for ending in ("", "async")}


def _clients_in(project: Project, path: str) -> list[_Client]:
    code, found = code_of(project, path), []
    for match in _CLIENT.finditer(code.text) if any(each in code.text for each in _CLIENT_WORDS) else ():
        name = next(filter(None, match.groups()))
        if code.language == "rust":  # a project's wrapper often has the generated client's name
            original = re.search(rf"_client::\{{?(\w+)Client as {name}Client\b", code.text)
            name = original[1] if original else name * bool(re.search(rf"_client::\{{?{name}Client\b", code.text))
        if not (name and methods_of(project, name, path)) or code.masked[match.start()] == " ":
            continue
        before = _BEFORE_CLIENT.search(code.masked, max(0, match.start() - _LOOK_BACK), match.start())
        after = _AFTER_CLIENT.match(code.masked, match.end())
        opening = code.masked.find("(", match.start(), match.end() + 1)
        end = code.closing(opening) + 1 if opening >= 0 else match.end()
        variable = after[1] if after else before[1] if before else ""
        used = _METHOD_CALL.match(code.masked[end : end + _LOOK_BACK].lstrip())
        holds_reply = used and _method(project, code, name, used[1])
        found.append(_Client(match.start(), end, "" if holds_reply else variable, name))
    return found


def _receiver(code: Code, call: re.Match[str]) -> str:
    found = _RECEIVER.search(code.masked, max(0, call.start() - _LOOK_BACK), call.start())
    return found[1] if found else ""


def _method(project: Project, code: Code, service: str, name: str) -> Method | None:
    methods = methods_of(project, service, code.path)
    return methods.get(folded(name)) or methods.get(folded(name.removesuffix("Async")))


def _services_with(project: Project, name: str) -> list[str]:
    spellings = dict.fromkeys((with_capital(name), pascal_case(name.removesuffix("Async")), name))
    return [service for each in spellings for service in services_with(project, each)]


def _on_known_client(project: Project, code: Code, clients: list[_Client], call: re.Match[str]) -> Method | None:
    fitting = [(each, method) for each in clients if (method := _method(project, code, each.service, call[1]))]
    services = project.derived(_services_with, call[1])
    if not (fitting or services) or code.masked[call.start()] == " ":
        return None
    receiver = _receiver(code, call)
    own = [
        (each.start > call.start(), abs(call.start() - each.start), method)
        for each, method in fitting
        if (receiver and each.variable == receiver)
        or (each.end <= call.start() < each.end + _LOOK_BACK and not code.masked[each.end : call.start()].strip())
    ]
    if own or not receiver:
        return min(own)[2] if own else None
    path, name = home_of(project, code.path, receiver)
    imported = (
        (each for each in project.derived(_clients_in, path) if each.variable == name) if path != code.path else ()
    )
    return next(filter(None, (_method(project, code, each.service, call[1]) for each in imported)), None)


def _by_names(project: Project, code: Code, call: re.Match[str]) -> Method | None:
    """Return the one method whose service the receiver is named after, or whose own request message is passed."""
    services = project.derived(_services_with, call[1])
    if not services or code.masked[call.start()] == " ":
        return None
    methods = set(filter(None, (_method(project, code, service, call[1]) for service in services)))
    named = _NAMED_LIKE_CLIENT.fullmatch(_receiver(code, call))
    stem = folded(named[1]).removesuffix("service") if named else None
    arguments = code.masked[call.end() : code.closing(call.end() - 1)]
    found = [each for each in methods if folded(each.service).removesuffix("service") == stem] or [
        each
        for each in methods
        if folded(each.request) == folded(f"{call[1]}Request") and re.search(rf"\b{each.request}\b", arguments)
    ]
    return found[0] if len(found) == 1 else None


def _descriptors(project: Project, code: Code) -> Iterator[tuple[Span, str, str]]:
    """Yield the methods that are handed to Connect-Query's hooks, each with its service."""
    for match in code.matches(_DESCRIPTOR) if ".method" in code.text else ():
        yield Span(*match.span(2)), match[1], match[2]
    for link in project.links(code.path) if "_connectquery" in code.text else ():
        if module := _QUERY_MODULE.search(link.specifier):
            for match in code.matches(re.compile(r"\(\s*(\w+)\s*[,)]")):
                if re.search(rf"\b{match[1]}\b[^;()]*{re.escape(link.specifier)}", code.text):
                    yield Span(*match.span(1)), module[1], match[1]


GRPC_CLIENTS = Technology(
    marks_for("python", "_pb2", "grpc")
    | marks_for("go rust java kotlin csharp cpp ruby elixir php swift dart", "lient", "Stub", "stub", "Request")
    | marks_for(SCRIPTS, "lient", "grpc", "Grpc", "import ", "require("),
    calls=_calls,
)
