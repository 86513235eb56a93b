"""What an impact starts from."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repomap.graph.inference import Inference
from repomap.graph.targets import Place, Target, target_of
from repomap.graph.walk import Neighbours
from repomap.index.outline import outline_of
from repomap.index.snapshot import Snapshot
from repomap.resolve.current import entry_points, graph_of, route_table
from repomap.resolve.edges import BEHAVIOUR, DECLARATION, KINDS, REGISTRATIONS, WHOLE_FILE, Edge, Kind
from repomap.resolve.nodes import Node, file_node, node_of, path_of, route_node

CHANGED = BEHAVIOUR | DECLARATION


class Start(NamedTuple):
    """One thing that has changed."""

    target: Target
    nodes: Mapping[Node, int]  # each with what may have changed about it
    earlier_edges: Sequence[Edge] = ()  # into those of them that are gone or changed, from before the change


def start_at(snapshot: Snapshot, place: Place) -> Start:
    path, symbol = place
    if symbol:
        return Start(target_of(snapshot, place), {node_of(path, symbol): CHANGED})
    return Start(target_of(snapshot, place), dict.fromkeys(nodes_in(snapshot, path), CHANGED | WHOLE_FILE))


def nodes_in(snapshot: Snapshot, path: str) -> list[Node]:
    """Return a file's node, and those of all that it defines or registers."""
    symbols = outline_of(snapshot, path).symbols if path in snapshot.files else ()
    nodes = [file_node(path), *(node_of(path, symbol) for symbol in symbols if symbol.kind != "section")]
    for route in route_table(snapshot).routes:
        nodes += [route_node(route)] if route.path == path else ()
        nodes += [node_of(*route.handler)] if route.handler and route.handler.path == path else ()
    nodes += (node_of(*entry.handler) for entry in entry_points(snapshot) if entry.handler.path == path)
    return list(dict.fromkeys(nodes))


def changes_of(starts: Sequence[Start]) -> dict[Node, int]:
    changes: dict[Node, int] = {}
    for start in starts:
        changes |= {node: change | changes.get(node, 0) for node, change in start.nodes.items()}
    return changes


def users_from(snapshot: Snapshot, starts: Sequence[Start], inference: Inference | None = None) -> Neighbours:
    """Return the edges into nodes. Those into the starts include the earlier ones, and jedi judges a definition's."""
    users, changes = Neighbours(graph_of(snapshot)), changes_of(starts)
    users.load(changes)
    for node, change in changes.items() if inference else ():
        if inference and not change & WHOLE_FILE and path_of(node) in snapshot.files:
            users[node] = inference.judged(node, users[node])
    for edge in (each for start in starts for each in start.earlier_edges):
        users[edge.target] = [*users[edge.target], edge]
    return users


def kinds_for(snapshot: Snapshot) -> Mapping[str, Kind]:
    """Return what each kind of edge passes on. A route's registration counts for a guess only if it may be missed."""
    summaries = graph_of(snapshot).summaries.items()
    is_missed = any(each.unserved_requests and snapshot.files[path].role == "test" for path, each in summaries)
    if is_missed or not all(route.is_resolved for route in route_table(snapshot).routes):
        return KINDS
    return KINDS | {name: KINDS[name]._replace(spreads=0) for name in REGISTRATIONS}
