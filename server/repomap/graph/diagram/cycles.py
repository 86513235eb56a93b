"""Cycles in a weighted graph, and the order of layers that they run against."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping

from repomap.graph.diagram.grouping import Node

Pair = tuple[Node, Node]
_Neighbours = Mapping[Node, list[Node]]


def edges_in_cycles(pairs: Iterable[Pair]) -> set[Pair]:
    pairs = list(pairs)
    forward, backward = _neighbours(pairs), _neighbours((to, from_) for from_, to in pairs)
    component: dict[Node, Node] = {}
    for leader in reversed(_finishing_order(forward)):  # Kosaraju's algorithm
        ahead = [leader]
        while ahead:
            if (node := ahead.pop()) not in component:
                component[node] = leader
                ahead += backward.get(node, ())
    return {(from_, to) for from_, to in pairs if component[from_] == component[to]}


def back_edges(weights: Mapping[Pair, int]) -> list[Pair]:
    """Light edges without which no cycle is left, heaviest first. `weights` holds only edges that lie in cycles."""
    taken: Counter[Node] = Counter()
    given: Counter[Node] = Counter()
    for (from_, to), weight in weights.items():
        taken[from_] += weight
        given[to] += weight
    order = sorted(taken, key=lambda node: (given[node] / (given[node] + taken[node]), node))
    rank = {node: at for at, node in enumerate(order)}
    return sorted((pair for pair in weights if rank[pair[0]] > rank[pair[1]]), key=lambda pair: (-weights[pair], pair))


def shortest_cycles(starts: Iterable[Pair], pairs: Iterable[Pair]) -> Iterator[tuple[Pair, ...]]:
    """For each edge of `starts`, the shortest cycle that begins with it. None comes twice."""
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


def _neighbours(pairs: Iterable[Pair]) -> _Neighbours:
    neighbours = defaultdict(list)
    for from_, to in sorted(pairs):
        neighbours[from_].append(to)
    return dict(neighbours)


def _finishing_order(forward: _Neighbours) -> list[Node]:
    finished: list[Node] = []
    entered = set()
    ahead = [(node, False) for node in forward]
    while ahead:
        node, is_done = ahead.pop()
        if is_done:
            finished.append(node)
        elif node not in entered:
            entered.add(node)
            ahead.append((node, True))
            ahead += [(following, False) for following in forward.get(node, ())]
    return finished
