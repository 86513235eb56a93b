"""The file graph with the edges that no import shows: wires, and those from an interface to its implementations."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from repomap.graph.file_graph import Edge, FileGraph, file_graph, incoming_edges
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


class _Merged(NamedTuple):
    imports: Sequence[Edge]
    added: Mapping[str, Edge]
    edges: Sequence[Edge]


class _Merger(Incremental):
    """Keeps each file's merged edges for as long as it is given the same ones to merge."""

    def __init__(self) -> None:
        self._by_file: dict[str, _Merged] = {}
        self._last: tuple[FileGraph, _Added, FileGraph] | None = None

    def merged(self, graph: FileGraph, added: _Added) -> FileGraph:
        if self._last and self._last[0] is graph and self._last[1] is added:
            return self._last[2]
        merged = {path: self._edges(path, graph.outgoing.get(path, ()), edges) for path, edges in added.items()}
        outgoing = dict(sorted({**graph.outgoing, **merged}.items()))
        incoming = incoming_edges(outgoing, self._last[2] if self._last else graph)
        edges = tuple(chain.from_iterable(outgoing.values()))
        self._last = graph, added, replace(graph, edges=edges, outgoing=outgoing, incoming=incoming)
        return self._last[2]

    def update(self, changed: Set[str]) -> bool:
        return True

    def _edges(self, path: str, imports: Sequence[Edge], added: Mapping[str, Edge]) -> Sequence[Edge]:
        kept = self._by_file.get(path)
        if kept is None or kept.imports is not imports or kept.added != added:
            by_target = {**added, **{edge.to: edge for edge in imports}}
            kept = self._by_file[path] = _Merged(imports, added, [by_target[target] for target in sorted(by_target)])
        return kept.edges


@tracked
def _added_edges(snapshot: Snapshot) -> _Added:
    added = {path: file.edges for path, file in wiring(snapshot).items() if file.edges}
    for path, edges in _to_implementations(snapshot).items():
        added[path] = {**edges, **added.get(path, {})}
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
