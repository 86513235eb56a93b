"""The workspace as it was before a change. It alone knows who used what is gone, and which routes there were."""

import difflib
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from repomap.frameworks.model import Route
from repomap.index.snapshot import Snapshot
from repomap.resolve.current import graph_of, route_table, symbol_at
from repomap.resolve.edges import KINDS, Edge
from repomap.resolve.nodes import Node, is_unnamed, name_of_node, node_of, path_of, route_node
from repomap.resolve.stages.entries import run_by


class ChangedRoutes(NamedTuple):
    routes: Sequence[tuple[Route, bool]]  # each with whether it is gone
    old_lines: Set[int]  # on which they stand, in each version of the file
    new_lines: Set[int]


def changed_routes(old: Snapshot, new: Snapshot, path: str) -> ChangedRoutes:
    """Return the routes of a file that came or went, that run something else, or whose own lines differ."""
    before, after = ([route for route in route_table(side).routes if route.path == path] for side in (old, new))
    if not (before or after):
        return ChangedRoutes((), set(), set())
    old_lines, new_lines = set[int](), set[int]()
    was_text, text = (side.lines(path) if old.files.get(path) != new.files[path] else () for side in (old, new))
    for tag, old_first, old_end, new_first, new_end in difflib.SequenceMatcher(None, was_text, text).get_opcodes():
        old_lines.update(range(old_first + 1, old_end + 1) if tag != "equal" else ())
        new_lines.update(range(new_first + 1, new_end + 1) if tag != "equal" else ())

    def differing(routes: Sequence[Route], others: Sequence[Route], lines: Set[int]) -> list[Route]:
        kept = set(map(_meaning, others))
        return [each for each in routes if _meaning(each) not in kept or not lines.isdisjoint(_lines_of(each))]

    was, now = differing(before, after, old_lines), differing(after, before, new_lines)
    remaining = {route_node(route): route for route in after}
    by_node = {
        route_node(each): (remaining.get(route_node(each), each), route_node(each) not in remaining)
        for each in (*was, *now)
    }
    return ChangedRoutes(
        list(by_node.values()), *({line for each in side for line in _lines_of(each)} for side in (was, now))
    )


def earlier_edges(old: Snapshot, new: Snapshot, nodes: Iterable[Node]) -> Iterator[Edge]:
    """Yield the edges that led to some nodes, from the code that is still there, at the lines where it stands now."""
    graph = graph_of(old)
    level, seen = set(nodes), set[Node]()
    while level:
        seen |= level
        edges, level = sorted(edge for group in graph.into(level).values() for edge in group), set()
        for edge in edges:
            source = path_of(edge.source)
            if not KINDS[edge.kind].length and not source:
                level.update({edge.source} - seen)
                yield edge
            elif source in new.files and (symbol_at(new, edge.source) or not name_of_node(edge.source)):
                yield from _moved(old, new, edge)


def _moved(old: Snapshot, new: Snapshot, edge: Edge) -> Iterator[Edge]:
    if edge.path != path_of(edge.source) or new.files[edge.path] == old.files[edge.path]:
        yield edge
        return
    lines, symbol = new.lines(edge.path), symbol_at(new, edge.source)
    span = range(symbol.start_line, symbol.end_line + 1) if symbol else range(1, len(lines) + 1)
    for position in edge.positions():
        text = old.lines(edge.path)[position.line - 1]
        if line := next((at for at in span if lines[at - 1] == text), 0):
            yield edge.at(position._replace(line=line))
            return


def _meaning(route: Route) -> object:
    """Return what a request finds there. An inline handler counts by its lines, which `changed_routes` compares."""
    running = [node_of(*each) for each in run_by(route) if not is_unnamed(each.symbol)]
    return route.label, route.name, route.written_as, *running, *(each.name for each in route.middleware)


def _lines_of(route: Route) -> Set[int]:
    """Return the line that registers a route, unless that is its handler's own, and those of inline functions."""
    lines = {route.line}
    for symbol in (each.symbol for each in run_by(route) if each.path == route.path):
        span = set(range(symbol.start_line, symbol.end_line + 1))
        lines = lines | span if is_unnamed(symbol) else lines - span
    return lines
