"""Cycles among nodes or files."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import TypeVar

from repomap.graph.diagram.grouping import Node
from repomap.graph.diagram.layers import Pair

N = TypeVar("N", Node, str)


def edges_in_cycles(pairs: Iterable[tuple[N, N]]) -> set[tuple[N, N]]:
    """Return the edges that lie within a strongly connected component."""
    import networkx  # takes 0.2 s, which only a diagram should pay

    graph = networkx.DiGraph(list(pairs))
    components = networkx.strongly_connected_components(graph)
    component = {node: number for number, nodes in enumerate(components) for node in nodes}
    return {(from_, to) for from_, to in graph.edges if component[from_] == component[to]}


def shortest_cycles(starts: Iterable[Pair], pairs: Iterable[Pair]) -> Iterator[tuple[Pair, ...]]:
    """Yield for each edge of `starts` the shortest cycle that begins with it. None comes twice."""
    forward = _neighbours(pairs)
    seen = set()
    for from_, to in starts:
        previous = {to: from_}
        ahead = deque([to])
        while from_ not in previous:
            node = ahead.popleft()
            fresh = [following for following in forward[node] if following not in previous]
            previous.update(dict.fromkeys(fresh, node))
            ahead += fresh
        steps = [(previous[from_], from_)]
        while steps[-1][1] != to:
            steps.append((previous[steps[-1][0]], steps[-1][0]))
        if frozenset(steps) not in seen:
            seen.add(frozenset(steps))
            yield tuple(reversed(steps))


def _neighbours(pairs: Iterable[tuple[N, N]]) -> dict[N, list[N]]:
    neighbours = defaultdict(list)
    for from_, to in sorted(pairs):
        neighbours[from_].append(to)
    return dict(neighbours)
