"""Which files use a file, and which of its definitions each of them uses."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from repomap.graph.file_graph import file_graph
from repomap.index.outline import outline_of
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.resolve.current import graph_of
from repomap.resolve.edges import KINDS, Confidence, Edge
from repomap.resolve.nodes import name_of_node, node_of, path_of
from repomap.resolve.stages.summaries import DOCUMENT_LINK, MODULE_DECLARATION, WIRE_KINDS, Dependency


class FileUsage(NamedTuple):
    user: str
    line: int  # of its import, or else of its first use
    symbols: tuple[int, ...]  # positions in the used file


@per_snapshot
def uses_of_file(snapshot: Snapshot, path: str) -> list[Edge]:
    """Return the known and likely uses of a file's definitions by their names."""
    nodes = {node_of(path, symbol) for symbol in outline_of(snapshot, path).symbols}
    return sorted(edge for edges in graph_of(snapshot).into(nodes).values() for edge in edges if _names_it(edge))


def usages_of(snapshot: Snapshot, path: str) -> list[FileUsage]:
    """Return how each other file uses this one."""
    return _usages(snapshot, file_graph(snapshot).incoming.get(path, ()), uses_of_file(snapshot, path)).get(path, [])


def usages_by(snapshot: Snapshot, users: Collection[str]) -> dict[str, list[FileUsage]]:
    """Return, for each file that one of `users` uses, how they do."""
    outgoing = file_graph(snapshot).outgoing
    imports = (edge for user in users for edge in outgoing.get(user, ()) if edge.to in snapshot.files)
    uses = (edge for edges in graph_of(snapshot).owned_by(users).values() for edge in edges if _names_it(edge))
    return _usages(snapshot, imports, uses)


def _names_it(edge: Edge) -> bool:
    is_use = KINDS[edge.kind].is_reference and edge.kind != "construction"
    return is_use and edge.confidence >= Confidence.LIKELY and bool(path_of(edge.target) and edge.first.length)


def _usages(snapshot: Snapshot, imports: Iterable[Dependency], uses: Iterable[Edge]) -> dict[str, list[FileUsage]]:
    found: dict[tuple[str, str], tuple[list[int], set[int]]] = {}  # by file and user: the lines, and the positions
    for each in imports:
        if each.kind not in (DOCUMENT_LINK, MODULE_DECLARATION, *WIRE_KINDS) or each.reexport:
            found.setdefault((each.to, each.from_), ([], set()))[0].append(each.line)
    for edge in uses:
        if (path := path_of(edge.target)) != edge.path:
            lines, positions = found.setdefault((path, edge.path), ([], set()))
            lines.append(edge.first.line)
            positions.add(outline_of(snapshot, path).positions[name_of_node(edge.target)])
    by_path: dict[str, list[FileUsage]] = {}
    for (path, user), (lines, positions) in sorted(found.items()):
        by_path.setdefault(path, []).append(FileUsage(user, min(lines), tuple(sorted(positions))))
    return by_path
