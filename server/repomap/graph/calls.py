"""The steps of a trace: the edges that run a definition or that it runs, and the queries in its text."""

from collections.abc import Iterator
from typing import NamedTuple

from repomap.frameworks.markup.controls import control_lines
from repomap.frameworks.model import Defined, EntryPoint, Route, unnamed_symbol
from repomap.frameworks.queries import queries_in
from repomap.index.outline import is_declaration_file, is_test, outline_of
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS, Symbol
from repomap.resolve.current import entry_points, graph_of, route_table, routes_by_node, symbol_at
from repomap.resolve.edges import KINDS, Confidence, Edge, Position
from repomap.resolve.nodes import Node, dispatch_hub, file_node, is_unnamed, node_of, path_of
from repomap.resolve.stages.entries import handler_of

_MOST_QUERIES = 3  # of one definition


class CallSite(NamedTuple):
    to: Defined
    kind: str
    path: str  # of the call site
    line: int
    route: Route | None = None
    confidence: int = Confidence.RESOLVED
    hub: Node = ""  # through which overrides may run in its place


def first_step(snapshot: Snapshot, place: Defined, route: Route | None = None) -> CallSite:
    path, symbol = place
    hub = dispatch_hub(path, symbol.qualified_name.rpartition(".")[0], symbol.name)
    return CallSite(place, "start", path, symbol.name_line, route or route_of(snapshot, place), hub=hub)


def callees(snapshot: Snapshot, reached: CallSite) -> list[CallSite]:
    """Return what runs below a step, in order of line."""
    path, symbol = caller = reached.to
    if path not in snapshot.files:
        return []
    guards = reached.route.middleware if reached.route else ()
    place = (reached.route.path, reached.route.line) if reached.route else (path, symbol.name_line)
    calls = [CallSite(each.definition, "middleware", *place) for each in guards if each.definition]
    needed = (edge for edge in _owned_by(snapshot, path) if edge.kind in ("job", "needs"))
    calls += sorted(
        (c for e in needed if e.source == node_of(*caller) for c in _called(snapshot, e, e.first)), key=_line
    )
    if any(each.kind == "job" for each in calls):
        return calls
    if symbol.kind in TYPE_KINDS:
        return calls + _below_type(snapshot, reached)
    found = _between(snapshot, caller, symbol.start_line, symbol.end_line)
    if reached.kind == "file":  # a page sends its requests later
        found = [each._replace(kind="link") if each.kind == "request" else each for each in found]
    return [*calls, *found, *_overrides(snapshot, reached.hub)]


def callers(snapshot: Snapshot, reached: CallSite) -> list[CallSite]:
    """Return what leads to a step, without tests."""
    path, symbol = callee = reached.to
    graph, node = graph_of(snapshot), file_node(path) if symbol.name == path else node_of(path, symbol)
    is_main = any(
        entry.handler == callee and entry.kind == "main" for entry in _entries_by_path(snapshot).get(path, ())
    )
    nodes = [node, *[file_node(path)] * is_main]
    others = [edge for edges in graph.into(nodes).values() for edge in edges if not KINDS[edge.kind].is_reference]
    calls = []
    for edge in sorted(
        [*(edge for _, edge in graph.references(nodes)), *others], key=lambda each: (each.path, each.first)
    ):
        step = KINDS[edge.kind].step
        if edge.kind == "middleware":
            guarded = (
                each
                for each in routes_by_node(snapshot)[edge.source]
                if callee in (m.definition for m in each.middleware)
            )
            calls += [CallSite(handler_of(route), "middleware", route.path, route.line, route) for route in guarded]
        elif step and edge.confidence >= Confidence.LIKELY and _runs(snapshot, edge):
            kind = {"construction": "call", "use": "call", "job": "needs"}.get(step, step)
            caller = _defined(snapshot, edge.source) or _all_lines(snapshot, edge.path)
            line = caller.symbol.name_line if kind == "needs" else edge.first.line
            calls.append(CallSite(caller, kind, edge.path, line, route_of(snapshot, caller), edge.confidence))
    holder = Defined(path, outline_of(snapshot, path).symbols[symbol.parent]) if symbol.parent >= 0 else None
    if holder and not route_of(snapshot, callee) and (route := route_of(snapshot, holder)):
        calls += [CallSite(holder, "member", path, symbol.name_line, route)] * (holder.symbol.kind in TYPE_KINDS)
    return [each for each in calls if not is_test(snapshot, each.path, each.to.symbol.qualified_name)]


def route_of(snapshot: Snapshot, handler: Defined) -> Route | None:
    return next(iter(routes_by_node(snapshot).get(node_of(*handler), ())), None)


def whole_file(snapshot: Snapshot, path: str) -> Defined:
    """Return what runs when a file is run: its workflow or its `main`, or else all its lines."""
    entries = _entries_by_path(snapshot).get(path, ())
    own = (each.handler for each in entries if each.kind in ("workflow", "main"))
    return next(own, _all_lines(snapshot, path))


def definition_around(snapshot: Snapshot, path: str, line: int) -> Defined:
    """Return the template's control, inline handler, job or definition that holds a line, or else its whole file."""
    if control := control_lines(path, snapshot.text(path), line):
        return Defined(path, unnamed_symbol(path, *control))
    handlers = [route.handler for route in route_table(snapshot).routes if route.handler and route.handler.path == path]
    handlers += (each.handler for each in reversed(_entries_by_path(snapshot).get(path, ())))
    unnamed = (each for each in handlers if is_unnamed(each.symbol) and _holds(each.symbol, line))
    unit = outline_of(snapshot, path).unit_at(line)
    return next(unnamed, Defined(path, unit) if unit else _all_lines(snapshot, path))


def _all_lines(snapshot: Snapshot, path: str) -> Defined:
    return Defined(path, unnamed_symbol(path, 1, max(1, snapshot.files[path].lines if path in snapshot.files else 1)))


def _holds(symbol: Symbol, line: int) -> bool:
    return symbol.start_line <= line <= symbol.end_line


def _line(call: CallSite) -> int:
    return call.line


def _defined(snapshot: Snapshot, node: Node) -> Defined | None:
    return Defined(path_of(node), symbol) if (symbol := symbol_at(snapshot, node)) else None


def _runs(snapshot: Snapshot, edge: Edge) -> bool:
    """Return whether a use can run what it names, as one in a type cannot."""
    around = outline_of(snapshot, edge.path).around(edge.first.line)[-2:]
    return not any(each.kind in ("type", "interface") for each in around) or around[-1].kind in CALLABLE_KINDS


def _below_type(snapshot: Snapshot, reached: CallSite) -> list[CallSite]:
    """Return what a constructor calls or, where a framework calls a type's methods, these and what its fields name."""
    path, symbol = reached.to
    members = [
        each
        for each in outline_of(snapshot, path).symbols
        if each.kind in CALLABLE_KINDS and each.qualified_name == f"{symbol.qualified_name}.{each.name}"
    ]
    is_entry = any(entry.handler == reached.to for entry in _entries_by_path(snapshot).get(path, ()))
    if reached.kind in ("call", "use") and not is_entry:
        made = (each for each in members if each.kind == "constructor" and reached.kind == "call")
        return [call for each in made for call in _between(snapshot, reached.to, each.start_line, each.end_line)]
    last_line = min(
        (each.start_line - 1 for each in members if each.start_line > symbol.name_line), default=symbol.end_line
    )
    named = _between(snapshot, reached.to, symbol.name_line, last_line) if reached.kind != "field" else []
    own = (Defined(path, each) for each in members)
    return [
        *(each._replace(kind="field") if each.kind == "use" else each for each in named),
        *(
            CallSite(each, "member", path, each.symbol.name_line)
            for each in own
            if not (reached.route and route_of(snapshot, each))
        ),
    ]


def _between(snapshot: Snapshot, caller: Defined, first: int, last: int) -> list[CallSite]:
    path, by_line = caller.path, _steps_by_line(snapshot, caller.path)
    calls = [
        call
        for line in range(first, last + 1)
        for position, edges in sorted(by_line.get(line, {}).items())
        for call in _called_at(snapshot, edges, position)
        if not (call.kind in ("call", "use") and call.to.path == path and first <= call.to.symbol.name_line <= last)
    ]
    called = {(each.line, each.to.symbol.name) for each in calls if each.kind == "call"}
    lines = snapshot.lines(path)[first - 1 : last] if snapshot.files[path].role == "code" else []
    queries = [
        (first + at, text) for at, text in queries_in(lines) if (first + at, text.rpartition(".")[2]) not in called
    ]
    for line, text in queries[:_MOST_QUERIES]:
        calls.append(CallSite(Defined(path, unnamed_symbol(text, line, line)), "query", path, line))
    return sorted(calls, key=_line)


def _called_at(snapshot: Snapshot, edges: list[Edge], position: Position) -> list[CallSite]:
    """Return the steps of one name or one line's strings. A definition says more than its prototype."""
    calls = [call for edge in edges for call in _called(snapshot, edge, position)]
    hubs = [edge.target for edge in edges if not path_of(edge.target) and KINDS[edge.kind].step in ("call", "use")]
    defined = [each for each in calls if not (position.length and is_declaration_file(snapshot, each.to.path))] or calls
    return [each._replace(hub=hub) for each in defined for hub in hubs or [""]]


def _called(snapshot: Snapshot, edge: Edge, position: Position) -> Iterator[CallSite]:
    step, site = KINDS[edge.kind].step, (edge.path, position.line)
    if step in ("request", "link"):
        for route in routes_by_node(snapshot)[edge.target]:
            yield CallSite(route.handler or whole_file(snapshot, route.path), step, *site, route, edge.confidence)
    elif to := _defined(snapshot, edge.target):
        if step != "use" or to.symbol.kind in CALLABLE_KINDS | TYPE_KINDS:
            kind = "call" if step == "use" and to.symbol.kind in CALLABLE_KINDS else step
            yield CallSite(to, kind, *site, None, edge.confidence)
        elif to.symbol.kind in ("variable", "constant"):  # it may hold an operation, which is sent where it is used
            held = (each for each in _owned_by(snapshot, to.path) if each.source == edge.target and each.kind == "rpc")
            for each in held:
                if handler := _defined(snapshot, each.target):
                    yield CallSite(handler, "rpc", *site, None, min(edge.confidence, each.confidence))
    elif path_of(edge.target) in snapshot.files:
        yield CallSite(whole_file(snapshot, path_of(edge.target)), step, *site, None, edge.confidence)


def _overrides(snapshot: Snapshot, hub: Node) -> Iterator[CallSite]:
    for edge in sorted(graph_of(snapshot).out_of([hub])[hub]) if hub else ():
        if (to := _defined(snapshot, edge.target)) and snapshot.files[to.path].role != "test":
            yield CallSite(to, "override", to.path, to.symbol.name_line, None, edge.confidence)


@per_snapshot
def _owned_by(snapshot: Snapshot, path: str) -> list[Edge]:
    return sorted(graph_of(snapshot).owned_by([path])[path])


@per_snapshot
def _steps_by_line(snapshot: Snapshot, path: str) -> dict[int, dict[Position, list[Edge]]]:
    by_line: dict[int, dict[Position, list[Edge]]] = {}
    for edge in _owned_by(snapshot, path):
        if KINDS[edge.kind].step not in ("", "construction", "job", "needs") and edge.confidence >= Confidence.LIKELY:
            for position in edge.positions():
                by_line.setdefault(position.line, {}).setdefault(position, []).append(edge)
    return by_line


@per_snapshot
def _entries_by_path(snapshot: Snapshot) -> dict[str, list[EntryPoint]]:
    by_path: dict[str, list[EntryPoint]] = {}
    for entry in entry_points(snapshot):
        by_path.setdefault(entry.handler.path, []).append(entry)
    return by_path
