"""The methods that serve gRPC and Connect. A generated base tells the service, and its `.proto` the names."""

import re
from collections.abc import Iterator

from repomap.frameworks.contracts.code import SCRIPTS, Code, Span
from repomap.frameworks.contracts.handlers import marked_functions, member_handler, methods_at, rpc
from repomap.frameworks.contracts.origins import Expression, followed
from repomap.frameworks.contracts.protobuf import CONNECT, GRPC, Method, methods_of, services_with
from repomap.frameworks.contracts.spelling import folded, pascal_case, with_capital
from repomap.frameworks.contracts.technology import Technology, marks_for
from repomap.frameworks.model import Defined, EntryPoint, Project
from repomap.languages.workspace import folder_of

# In the header of a class; the group is the service.
_BASES = {
    "python": re.compile(r"class \w+\([^()]{0,200}?\b(\w+)(?:Servicer|Base)\b"),
    "java": re.compile(r"extends\s+[\w.]*?\b(\w+)ImplBase\b"),
    "kotlin": re.compile(r"GrpcKt\.(\w+)CoroutineImplBase\b|Grpc\.(\w+)ImplBase\b|:\s*(\w+?)(?:Coroutine)?ImplBase\b"),
    "csharp": re.compile(r":\s*[\w.]*?\b(\w+)\.\1Base\b"),
    "cpp": re.compile(r"public\s+[\w:]*?\b(\w+)::(?:Callback)?Service\b"),
    "ruby": re.compile(r"<\s*[\w:]*?\b(\w+)::Service\b"),
    "elixir": re.compile(r"use GRPC\.Server,\s*service:\s*[\w.]*?\b(\w+)\.Service\b"),
    **dict.fromkeys(
        SCRIPTS,
        re.compile(r"implements\s+(?:ServiceImpl<typeof (\w+)>|I?(\w+?)(?:Server|Controller|Implementation)\b)"),
    ),
}
_TRAIT = re.compile(r"impl(?:<[^{}]{0,200}?>)?\s+([\w:]+)\s+for\b")
_REGISTRATION = re.compile(r"\.(addService|service)\(")
_TYPED_OBJECT = re.compile(r":\s*(?:Partial<)?(?:ServiceImpl<typeof (\w+)>|I?(\w+?)(?:Server|Handlers))>?\s*=\s*\{")
_NEST = re.compile(r"""@Grpc(?:Stream)?(?:Method|Call)\(\s*(?:["'](\w+)["']\s*(?:,\s*["'](\w+)["'])?)?""")
_NO_SERVER = re.compile(r"(?i)client|mock|fake|stub")


def _handlers(project: Project, code: Code) -> Iterator[EntryPoint]:
    if code.language == "go":
        yield from _go_methods(project, code)
    for offset, service in _implemented(code):
        declared = methods_of(project, service, code.path)
        for each in methods_at(project, code, offset) if declared else ():
            if method := declared.get(folded(each.symbol.name)):
                yield rpc(method.name, each, GRPC)
    if code.language in SCRIPTS:
        yield from _objects(project, code)
        for mark, each in marked_functions(project, code, _NEST):
            service = mark[1] or each.symbol.qualified_name.partition(".")[0]
            yield rpc(f"{service}.{mark[2] or with_capital(each.symbol.name)}", each, GRPC)


def _implemented(code: Code) -> Iterator[tuple[int, str]]:
    for base in code.matches(_BASES[code.language]) if code.language in _BASES else ():
        yield base.start(), (service := next(filter(None, base.groups())))
        if own := re.match(r"class (\w+)", base[0]):  # a base of the project's own may stand between
            yield from ((each.start(), service) for each in code.matches(re.compile(rf"class \w+\({own[1]}\)")))
    for trait in code.matches(_TRAIT) if code.language == "rust" else ():
        name = trait[1].rpartition(":")[2]
        original = re.search(rf"\b(\w+) as {name}\b", code.masked)
        yield trait.start(), original[1] if original else name


def _go_methods(project: Project, code: Code) -> Iterator[EntryPoint]:
    """Go declares no interface, and a type's methods may lie in any file of its package."""
    for symbol in project.symbols(code.path):
        if (
            symbol.kind != "method"
            or not symbol.name[0].isupper()
            or symbol.parent >= 0
            or "." not in symbol.qualified_name
        ):
            continue
        header = code.text[code.start_of(symbol.name_line) : code.start_of(symbol.end_line + 1)].partition("{")[0]
        for service in project.derived(services_with, symbol.name):
            method = methods_of(project, service, code.path).get(folded(symbol.name))
            receiver = symbol.qualified_name.partition(".")[0]
            if method and _has_signature(header, method) and project.derived(_serves, receiver, service, code.path):
                yield rpc(method.name, Defined(code.path, symbol), CONNECT if "connect." in header else GRPC)


def _has_signature(header: str, method: Method) -> bool:
    stream = method.name.replace(".", "_") + "Server"
    return "CallOption" not in header and bool(re.search(rf"\b(?:{method.request}|{stream})\b", header))


def _serves(project: Project, receiver: str, service: str, path: str) -> bool:
    """Return whether a Go type embeds the service's generated base, or else has all its methods."""

    def homes(name: str, qualified_name: str) -> list[str]:
        found = project.definitions_named(name)
        return [each for each, whole, _ in found if whole == qualified_name and folder_of(each) == folder_of(path)]

    embedded = re.compile(rf"\b(?:Unimplemented|Unsafe)?{service}(?:Server|Handler)\s*(?://.*)?$", re.MULTILINE)
    for home in homes(receiver, receiver):
        lines = project.text(home).split("\n")
        bodies = (lines[each.start_line - 1 : each.end_line] for each in project.symbols(home) if each.name == receiver)
        if any(embedded.search("\n".join(body).replace("}", "\n")) for body in bodies):
            return True
    names = (method.name.partition(".")[2] for method in methods_of(project, service, path).values())
    return not _NO_SERVER.search(receiver) and all(homes(name, f"{receiver}.{name}") for name in names)


def _objects(project: Project, code: Code) -> Iterator[EntryPoint]:
    """Yield the members of the objects that scripts give for a service."""
    given = [
        (each[1] or each[2], Expression(code, Span(each.end() - 1, code.closing(each.end() - 1) + 1)))
        for each in code.matches(_TYPED_OBJECT)
    ]
    for call in code.matches(_REGISTRATION):
        if len(items := code.items(call.end() - 1)) > 1:
            name = code.at(items[0]).removesuffix(".service").rpartition(".")[2]
            members = followed(project, Expression(code, items[1]))
            given += [(each, members) for each in (name, name.removesuffix("Service"))]
    for service, members in dict.fromkeys(given):
        declared = methods_of(project, service, code.path) if service.isidentifier() else {}
        for key, value, whole in members.code.members(members.opening) if members.opening is not None else ():
            if method := declared.get(folded(pascal_case(key))):
                yield rpc(method.name, member_handler(project, members.code, key, value, whole, method.name), GRPC)


GRPC_SERVERS = Technology(
    marks_for("go", "context.Context", "Server)", "grpc.")
    | marks_for("python", "Servicer", "grpc")
    | marks_for("java kotlin", "ImplBase")
    | marks_for("csharp", "ServerCallContext")
    | marks_for("cpp ruby", "::Service", "::CallbackService")
    | marks_for("elixir", "GRPC.Server")
    | marks_for("rust", "tonic")
    | marks_for(SCRIPTS, "grpc", "Grpc", "@connectrpc", "@bufbuild", "addService("),
    handlers=_handlers,
)
