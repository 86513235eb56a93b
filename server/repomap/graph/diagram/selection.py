"""Which edges to draw when there are too many."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set

from repomap.graph.diagram.cycles import Pair
from repomap.graph.diagram.grouping import Node

MAX_EDGES = 60
_CYCLE_EDGES = 12


def chosen_edges(weights: Mapping[Pair, int], cycles: Iterable[Sequence[Pair]], minor: Set[Node]) -> set[Pair]:
    """The main cycles, then for each node its heaviest edges in and out, then the edges that matter most to their ends.

    `minor` nodes, such as tests and neighbours, keep one edge if there is room, and more only after all the others.
    """
    if len(weights) <= MAX_EDGES:
        return set(weights)
    chosen: dict[Pair, None] = {}
    for cycle in cycles:
        if len(chosen) + len(cycle) <= (_CYCLE_EDGES if chosen else MAX_EDGES):
            chosen.update(dict.fromkeys(cycle))

    traffic: Counter[Node] = Counter()
    for pair, weight in weights.items():
        traffic.update(dict.fromkeys(pair, weight))
    ranked = sorted(weights, key=lambda p: (not minor.isdisjoint(p), -weights[p], -traffic[p[0]] - traffic[p[1]], p))
    for ends in ((0, 1), (0,), (1,)):
        served = {pair[end] for pair in chosen for end in ends} | (set() if len(ends) == 2 else minor)
        for pair in ranked:
            if not served.issuperset(pair[end] for end in ends) and (len(ends) == 2 or minor.isdisjoint(pair)):
                chosen[pair] = None
                served.update(pair[end] for end in ends)
    chosen.update(dict.fromkeys(ranked))
    return set(list(chosen)[:MAX_EDGES])
