"""The file graph with the edges that no import shows: wires, and those from an interface to its implementations."""

import re
from collections.abc import Sequence

from repomap.graph.file_graph import Edge, FileGraph, file_graph
from repomap.graph.names.definitions import outline_of
from repomap.graph.wiring import wiring
from repomap.index.snapshot import Snapshot, per_file, per_snapshot
from repomap.index.tracking import tracked, tracked_per_file

IMPLEMENTATION = "implementation"
WIRE_KINDS = frozenset({"request", "name", "file", "runs", "fixture", IMPLEMENTATION})
_MOST_INJECTED = 4  # an interface with more implementations is a family of types


@tracked
def wired_graph(snapshot: Snapshot) -> FileGraph:
    """Return the file graph with an edge for the first wire between any two files that no import joins."""
    graph = file_graph(snapshot)
    added = {path: file.edges for path, file in wiring(snapshot).items() if file.edges}
    for path, edges in _to_implementations(snapshot).items():
        added[path] = {**edges, **added.get(path, {})}
    outgoing = dict(graph.outgoing)
    for path, others in added.items():
        by_target = {**others, **{edge.to: edge for edge in outgoing.get(path, ())}}
        outgoing[path] = [by_target[target] for target in sorted(by_target)]
    return graph.with_outgoing(dict(sorted(outgoing.items()))) if added else graph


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
