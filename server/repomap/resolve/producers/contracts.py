"""The edges from a client's calls to the handlers on the other side, and from both to the schema that they share."""

from collections.abc import Iterator, Sequence

from repomap.frameworks.contracts.protobuf import CONNECT, GRPC, declaring
from repomap.frameworks.contracts.technology import ClientCall
from repomap.frameworks.model import EntryPoint, Wire
from repomap.languages.workspace import closest
from repomap.resolve.edges import Confidence, Position
from repomap.resolve.nodes import definition_node, node_of
from repomap.resolve.producers.owner import Owner
from repomap.resolve.producers.uses import Named
from repomap.resolve.stages.contracts import CLIENT_CALLS


def add_contracts(owner: Owner, named: Named) -> Iterator[Wire]:
    """Add the edges, and yield them as wires between files."""
    for call in owner.project.result(CLIENT_CALLS, owner.path) or ():
        if _calls_own_code(owner, call, named):
            continue
        (source, unit), where = owner.at(call.line), Position(call.line, call.column, call.length)
        confidence = Confidence.RESOLVED if call.is_certain else Confidence.LIKELY
        for entry in _handlers(owner, call):
            if (target := node_of(*entry.handler)) != source:
                owner.add(source, target, "test rpc" if owner.is_test(unit) else "rpc", where, confidence)
                yield Wire(owner.path, call.line, "request", *entry.handler)
        if call.contract:
            owner.add(source, definition_node(*call.contract, "method"), "contract", where, confidence)
            yield Wire(owner.path, call.line, "name", call.contract[0])
    for entry in owner.targets.entries_in(owner.path):
        if entry.tool in (GRPC, CONNECT) and entry.handler.path == owner.path:
            line = entry.handler.symbol.name_line
            for path in declaring(owner.project, entry.name, owner.path):
                declaration = definition_node(path, entry.name, "method")
                owner.add(node_of(*entry.handler), declaration, "contract", line, Confidence.RESOLVED)
                yield Wire(owner.path, line, "name", path)


def _calls_own_code(owner: Owner, call: ClientCall, named: Named) -> bool:
    """Return whether the name is known to mean a function of the workspace, such as a wrapper around the client."""
    return any(
        use.column == call.column
        and confidence >= Confidence.RESOLVED
        and entity.kind in ("function", "method")
        and ("abstract", entity.qualified_name) not in owner.resolver.table.file(entity.path).marks
        for use, (entity, confidence, _) in named.get(call.line, ())
    )


def _handlers(owner: Owner, call: ClientCall) -> Sequence[EntryPoint]:
    """Return those of the nearest files, since one folder may hold several applications."""
    for name in call.names:
        entries = [each for each in owner.targets.entries_named(name) if each.kind == "rpc"]
        if call.is_broadcast:
            groups = [[each for each in entries if each.tool in call.tools and each.handler.path != owner.path]]
        else:
            groups = [[each for each in entries if each.tool == tool] for tool in call.tools]
        for group in filter(None, groups):
            nearest = closest(owner.path, {each.handler.path for each in group})
            return [each for each in group if each.handler.path in nearest]
    return ()
