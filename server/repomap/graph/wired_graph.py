"""The file graph with the edges that no import shows: wires, and those from an interface to its implementations."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from repomap.graph.file_graph import Edge, FileGraph, file_graph
from repomap.graph.names.definitions import outline_of
from repomap.graph.wiring import wiring
from repomap.index.derived import Incremental
from repomap.index.snapshot import Snapshot, per_file, per_snapshot
from repomap.index.tracking import tracked, tracked_per_file

IMPLEMENTATION = "implementation"
WIRE_KINDS = frozenset({"request", "name", "file", "runs", "fixture", IMPLEMENTATION})
_MOST_INJECTED = 4  # an interface with more implementations is a family of types

_Added = Mapping[str, Mapping[str, Edge]]  # by source, then by target


@per_snapshot
def wired_graph(snapshot: Snapshot) -> FileGraph:
    """Return the file graph with an edge for the first wire between any two files that no import joins."""
    graph, added = file_graph(snapshot), _added_edges(snapshot)
    with snapshot.incremental(_Merger) as merger:
        return merger.merged(graph, added)


class _Merger(Incremental):
    """Keeps the last result, and merges again only the edges of those files for which it is given other ones."""

    def __init__(self) -> None:
        self._last: tuple[FileGraph, _Added, FileGraph] | None = None

    def merged(self, graph: FileGraph, added: _Added) -> FileGraph:
        old_graph, old_added, result = self._last or (graph, {}, graph)
        if graph is not old_graph or added is not old_added:
            paths = _differing(graph.outgoing, old_graph.outgoing) | _differing(added, old_added)
            changed = {path: _merged(graph.outgoing.get(path, ()), added.get(path, {})) for path in paths}
            result = result.with_outgoing(changed)
            result = replace(graph, edges=result.edges, outgoing=result.outgoing, incoming=result.incoming)
            self._last = graph, added, result
        return result

    def update(self, changed: Set[str]) -> bool:
        return True


def _differing(new: Mapping[str, object], old: Mapping[str, object]) -> set[str]:
    return {path for path, edges in new.items() if edges is not old.get(path)} | (old.keys() - new.keys())


def _merged(imports: Sequence[Edge], added: Mapping[str, Edge]) -> list[Edge]:
    by_target = {**added, **{edge.to: edge for edge in imports}}
    return [by_target[target] for target in sorted(by_target)]


@tracked
def _added_edges(snapshot: Snapshot) -> _Added:
    added = {path: file.edges for path, file in wiring(snapshot).items() if file.edges}
    for path, edges in _to_implementations(snapshot).items():
        added[path] = {**edges, **added[path]} if path in added else edges
    return added


@tracked_per_file
def _to_implementations(snapshot: Snapshot, path: str) -> dict[str, Edge]:
    """Return an edge from each interface with methods to the few classes that declare it, one of which is injected."""
    if snapshot.files[path].role != "code" or "interface " not in snapshot.text(path):
        return {}
    symbols, edges = snapshot.symbols(path), dict[str, Edge]()
    for at in sorted({each.parent for each in symbols if each.kind == "method" and each.parent >= 0}):
        if (interface := symbols[at]).kind != "interface":
            continue
        declares = re.compile(rf"(?:\bimplements\b|:)[^()]*\b{re.escape(interface.name)}\b[^()]*$")
        importers = _importing_code(snapshot, path)
        implementing = [each for each in importers if any(map(declares.search, _class_headers(snapshot, each)))]
        for target in implementing if len(implementing) <= _MOST_INJECTED else ():
            edges.setdefault(target, Edge(path, target, IMPLEMENTATION, interface.name_line, (), False))
    return edges


@per_snapshot
def _importing_code(snapshot: Snapshot, path: str) -> Sequence[str]:
    importers = (edge.from_ for edge in file_graph(snapshot).incoming.get(path, ()))
    return [each for each in importers if snapshot.files[each].role == "code"]


@per_file
def _class_headers(snapshot: Snapshot, path: str) -> list[str]:
    return [each.signature for each in outline_of(snapshot, path).symbols if each.kind == "class"]
