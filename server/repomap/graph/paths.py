"""The shortest chain of imports from one place to another."""

from collections import deque
from collections.abc import Sequence, Set
from dataclasses import dataclass

from repomap.base.wire import Location
from repomap.graph.file_graph import FileGraph, ImportCoverage, file_graph
from repomap.graph.wording import counted, excerpt
from repomap.index.snapshot import Snapshot
from repomap.resolve.stages.summaries import TYPE_IMPORT, Dependency


@dataclass(frozen=True, slots=True)
class Hop:
    from_: str
    to: str
    line: int
    kind: str
    location: Location
    text: str


@dataclass(frozen=True, slots=True)
class Chain:
    found: bool
    hops: tuple[Hop, ...]
    coverage: ImportCoverage
    notice: str


def shortest_chain(snapshot: Snapshot, starts: Set[str], ends: Set[str], names: tuple[str, str]) -> Chain:
    """Return the shortest chain of imports from one of `starts` to one of `ends`.

    `names` are what the user called the two.
    """
    graph = file_graph(snapshot)
    # Of a folder and something inside it, the chain leads from or to the rest of the folder.
    starts, ends = (starts - ends or starts), (ends - starts or ends)
    edges = _search(graph, starts, ends)
    if edges is None:
        notice = f"No chain of imports leads from {names[0]} to {names[1]}."
        if back := _search(graph, ends, starts):
            notice += f" One of {counted(len(back), 'hop')} leads the other way."
        return Chain(False, (), graph.coverage, notice)
    hops = []
    for edge in edges:
        location = snapshot.location(edge.from_, edge.line)
        hops.append(Hop(edge.from_, edge.to, edge.line, edge.kind, location, excerpt(location.line_text)))
    return Chain(True, tuple(hops), graph.coverage, "" if hops else "Both are in the same file.")


def _search(graph: FileGraph, starts: Set[str], ends: Set[str]) -> Sequence[Dependency] | None:
    reached_by: dict[str, Dependency | None] = dict.fromkeys(sorted(starts))
    ahead = deque(reached_by)
    while ahead:
        path = ahead.popleft()
        if path in ends:
            edges = []
            while edge := reached_by[path]:
                edges.append(edge)
                path = edge.from_
            return edges[::-1]
        for edge in sorted(graph.outgoing.get(path, ()), key=lambda edge: edge.kind == TYPE_IMPORT):
            if edge.to not in reached_by:
                reached_by[edge.to] = edge
                ahead.append(edge.to)
    return None
