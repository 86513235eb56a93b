"""The file graph as an answer."""

from dataclasses import dataclass

from repomap.graph.file_graph import Edge, ImportCoverage, Unresolved
from repomap.graph.wired_graph import wired_graph
from repomap.index.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Graph:
    edges: tuple[Edge, ...]
    coverage: ImportCoverage
    unresolved: tuple[Unresolved, ...] | None  # None unless asked for


def list_graph(snapshot: Snapshot, *, unresolved: bool) -> Graph:
    graph = wired_graph(snapshot)
    return Graph(graph.edges, graph.coverage, graph.unresolved if unresolved else None)
