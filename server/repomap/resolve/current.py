"""The graph, the routes and the entry points of a snapshot.

They are always whole. What the stored graph lacks, such as an unsaved buffer, is resolved in memory and laid over it.
"""

from collections.abc import Mapping, Sequence

from repomap.frameworks.asked_routes import Matchers, routes_asked_for
from repomap.frameworks.model import EntryPoint, Route, RouteTable
from repomap.frameworks.urls import Match, RouteMatcher
from repomap.index.outline import outline_of
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.index.stored import Stored
from repomap.languages.model import Symbol
from repomap.resolve.graph import NewerEdges, SymbolGraph
from repomap.resolve.nodes import Node, is_unnamed, name_of_node, node_of, path_of, route_node
from repomap.resolve.project import SnapshotProject
from repomap.resolve.stages.entries import ENTRIES, ROUTES, WHOLE_WORKSPACE, handler_of
from repomap.resolve.steps import NewerSteps
from repomap.resolve.update import Update

_QUICK_LINES = 20_000  # about a second's work


class _Latest:
    """What the latest snapshot has laid over one stored state. The next keystroke starts from there."""

    def __init__(self, stored: Stored) -> None:
        self.newer: tuple[NewerSteps, NewerEdges] = {}, {}


@per_snapshot
def graph_of(snapshot: Snapshot) -> SymbolGraph:
    started, edges = _started(snapshot)
    update = started.continued(snapshot)
    edges = {**edges, **dict(update.edges(snapshot, 1, lambda *_: None))}
    snapshot.stored.memo(_Latest).newer = update.steps.newer, edges
    return SymbolGraph(snapshot.stored, update.steps, edges)


def is_quick_to_resolve(snapshot: Snapshot) -> bool:
    """Return whether `graph_of` has so little left to do that no reader would notice it."""
    files = (snapshot.files.get(path) for path in _planned(snapshot)[0].edited)
    return sum(file.lines for file in files if file and file.role not in ("doc", "data")) <= _QUICK_LINES


def project_of(snapshot: Snapshot) -> SnapshotProject:
    return SnapshotProject(snapshot, _started(snapshot)[0].steps)


@per_snapshot
def entry_points(snapshot: Snapshot) -> list[EntryPoint]:
    """Return the entry points other than routes, with the pages that only a browser knows."""
    pages = [EntryPoint("page", page.url, handler_of(page)) for page in route_table(snapshot).pages]
    return pages + [entry for file in _started(snapshot)[0].steps.values(ENTRIES).values() for entry in file.entries]


@per_snapshot
def route_table(snapshot: Snapshot) -> RouteTable:
    return _started(snapshot)[0].steps.value(ROUTES, WHOLE_WORKSPACE) or RouteTable([], [])


def routes_serving(snapshot: Snapshot, text: str, *, in_passing: bool = False) -> list[Route]:
    """Return the routes or pages for the request that a text names, if it names one."""
    return request_match(snapshot, text, in_passing=in_passing).routes


def request_match(snapshot: Snapshot, text: str, *, in_passing: bool = False) -> Match:
    return routes_asked_for(text, lambda: _matchers(snapshot), in_passing=in_passing)


@per_snapshot
def routes_by_node(snapshot: Snapshot) -> Mapping[Node, Sequence[Route]]:
    """Return the routes under their own node, and under their handler's."""
    by_node: dict[Node, list[Route]] = {}
    for route in route_table(snapshot).routes:
        for node in (route_node(route), node_of(*handler_of(route))):
            by_node.setdefault(node, []).append(route)
    return by_node


def symbol_at(snapshot: Snapshot, node: Node) -> Symbol | None:
    """Return a node's definition; None for a file or a hub."""
    path, name = path_of(node), name_of_node(node)
    if not name or path not in snapshot.files:
        return None
    outline = outline_of(snapshot, path)
    if (first := outline.named(name)) and node_of(path, first) == node:
        return first
    namesakes = (each for each in outline.symbols if each.qualified_name == name and node_of(path, each) == node)
    return next(namesakes, None) or _unnamed_by_node(snapshot).get(node)


@per_snapshot
def _matchers(snapshot: Snapshot) -> Matchers:
    table = route_table(snapshot)
    return Matchers(RouteMatcher(table.routes), RouteMatcher(table.pages))


@per_snapshot
def _planned(snapshot: Snapshot) -> tuple[Update, NewerEdges]:
    steps, edges = snapshot.stored.memo(_Latest).newer
    return Update(snapshot, steps), edges


@per_snapshot
def _started(snapshot: Snapshot) -> tuple[Update, NewerEdges]:
    planned, edges = _planned(snapshot)
    update = planned.continued(snapshot)
    update.up_to_routes(snapshot)
    return update, edges


@per_snapshot
def _unnamed_by_node(snapshot: Snapshot) -> Mapping[Node, Symbol]:
    handlers = [*map(handler_of, route_table(snapshot).routes), *(entry.handler for entry in entry_points(snapshot))]
    return {node_of(*handler): handler.symbol for handler in handlers if is_unnamed(handler.symbol)}
