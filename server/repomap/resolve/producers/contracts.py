"""The edges from a client's calls to the handlers on the other side, and from both to the schema that they share."""

from collections.abc import Iterator, Sequence

from repomap.frameworks.contracts.openapi import is_generated
from repomap.frameworks.contracts.protobuf import CONNECT, GRPC, declaring
from repomap.frameworks.contracts.technology import ClientCall
from repomap.frameworks.model import EntryPoint, Wire
from repomap.frameworks.requests import Request
from repomap.languages.workspace import closest, folders_above, is_within, join
from repomap.resolve.edges import Confidence, Position
from repomap.resolve.nodes import definition_node, node_of, route_node
from repomap.resolve.producers.owner import Owner
from repomap.resolve.producers.uses import Named
from repomap.resolve.stages.contracts import CLIENT_CALLS


def add_contracts(owner: Owner, named: Named) -> tuple[list[Wire], list[int]]:
    """Add the edges. Return them as wires between files, and the lines of the calls that nothing is known to serve."""
    wires, unserved = list(_add_declarations(owner)), []
    for call in owner.project.result(CLIENT_CALLS, owner.path) or ():
        if _calls_own_code(owner, call, named):
            continue
        served = list((_add_routes if call.request else _add_handlers)(owner, call))
        wires += served
        if not served and (call.is_certain or call.contract) and owner.file.role == "code":
            unserved.append(call.line)
        if call.contract:
            _add(owner, call, definition_node(*call.contract, "method"), "contract")
            wires.append(Wire(owner.path, call.line, "name", call.contract[0]))
    return wires, unserved


def _add(owner: Owner, call: ClientCall, target: str, kind: str) -> None:
    source, unit = owner.at(call.line)
    kind = f"test {kind}" if kind != "contract" and owner.is_test(unit) else kind
    confidence = Confidence.RESOLVED if call.is_certain else Confidence.LIKELY
    if source != target:
        owner.add(source, target, kind, Position(call.line, call.column, call.length), confidence)


def _add_handlers(owner: Owner, call: ClientCall) -> Iterator[Wire]:
    for entry in _handlers(owner, call):
        _add(owner, call, node_of(*entry.handler), "rpc")
        yield Wire(owner.path, call.line, "request", *entry.handler)


def _add_routes(owner: Owner, call: ClientCall) -> Iterator[Wire]:
    assert call.request
    request = Request(*call.request, has_base=True)
    for route in owner.targets.routes_for(request, is_test=False):
        _add(owner, call, route_node(route), "request")
        yield Wire(owner.path, call.line, "request", route.handler.path if route.handler else route.path)


def _add_declarations(owner: Owner) -> Iterator[Wire]:
    for entry in owner.targets.entries_in(owner.path):
        if entry.tool in (GRPC, CONNECT) and entry.handler.path == owner.path:
            line = entry.handler.symbol.name_line
            for path in declaring(owner.project, entry.name, owner.path):
                declaration = definition_node(path, entry.name, "method")
                owner.add(node_of(*entry.handler), declaration, "contract", line, Confidence.RESOLVED)
                yield Wire(owner.path, line, "name", path)


def _calls_own_code(owner: Owner, call: ClientCall, named: Named) -> bool:
    """Return whether the name is known to mean a function that people wrote, such as a wrapper around the client."""
    return any(
        use.column == call.column
        and confidence >= Confidence.RESOLVED
        and entity.kind in ("function", "method")
        and ("abstract", entity.qualified_name) not in owner.resolver.table.file(entity.path).marks
        and not is_generated(owner.project, entity.path)
        for use, (entity, confidence, _) in named.get(call.line, ())
    )


def _handlers(owner: Owner, call: ClientCall) -> Sequence[EntryPoint]:
    """Return those of the nearest files, since one folder may hold several applications."""
    for name in call.names:
        entries = [each for each in owner.targets.entries_named(name) if each.kind == "rpc"]
        if call.is_broadcast:
            listeners = [each for each in entries if each.tool in call.tools and each.handler.path != owner.path]
            groups = [_in_same_package(owner, listeners)]
        else:
            groups = [_nearest(owner, [each for each in entries if each.tool == tool]) for tool in call.tools]
        for group in filter(None, groups):
            return group
    return ()


def _nearest(owner: Owner, entries: list[EntryPoint]) -> list[EntryPoint]:
    paths = closest(owner.path, {each.handler.path for each in entries})
    return [each for each in entries if each.handler.path in paths]


def _in_same_package(owner: Owner, listeners: list[EntryPoint]) -> list[EntryPoint]:
    """Return all listeners of the smallest package that holds the sender and any of them."""
    for folder in folders_above(owner.path) if len(listeners) > 1 else ():
        inside = [each for each in listeners if is_within(each.handler.path, folder)]
        if inside and join(folder, "package.json") in owner.project.files:
            return inside
    return _nearest(owner, listeners)
