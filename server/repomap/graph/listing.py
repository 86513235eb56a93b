"""The file graph as an answer."""

from dataclasses import dataclass

from repomap.graph.file_graph import ImportCoverage, file_graph
from repomap.index.snapshot import Snapshot
from repomap.resolve.stages.summaries import Dependency, Unresolved


@dataclass(frozen=True, slots=True)
class Graph:
    edges: tuple[Dependency, ...]
    coverage: ImportCoverage
    unresolved: tuple[Unresolved, ...] | None  # None unless asked for


def list_graph(snapshot: Snapshot, *, unresolved: bool) -> Graph:
    graph = file_graph(snapshot)
    return Graph(graph.edges, graph.coverage, graph.unresolved if unresolved else None)
