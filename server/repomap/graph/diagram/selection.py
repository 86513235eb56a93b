"""Which edges to draw when there are too many."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set

from repomap.graph.diagram.grouping import Node
from repomap.graph.diagram.layers import Pair

MAX_EDGES = 60
_UNCROWDED = 30
_AFTER_A_CUT = 45  # where edges must go in any case, fewer than the limit read better
_CYCLE_EDGES = 12


def chosen_edges(
    weights: Mapping[Pair, int], cycles: Iterable[Sequence[Pair]], minor: Set[Node], weak: Set[Pair]
) -> set[Pair]:
    """Return the main cycles, then for each node its heaviest edges in and out, then the heaviest of the others.

    In a crowd, `minor` nodes, such as tests, keep only their heaviest edge. `weak` edges are the first to go.
    """
    if len(weights) <= _UNCROWDED:
        return set(weights)
    chosen: dict[Pair, None] = {}
    for cycle in cycles:
        if len(chosen) + len(cycle) <= (_CYCLE_EDGES if chosen else MAX_EDGES):
            chosen.update(dict.fromkeys(cycle))

    ranked = _by_importance(weights, minor, weak)
    major = [pair for pair in ranked if minor.isdisjoint(pair)]
    for pairs, ends in ((ranked, (0, 1)), (major, (0,)), (major, (1,))):
        served = {pair[end] for pair in chosen for end in ends}
        for pair in pairs:
            if not served.issuperset(pair[end] for end in ends):
                chosen[pair] = None
                served.update(pair[end] for end in ends)
    everything = list(chosen | dict.fromkeys(major))
    if len(everything) <= MAX_EDGES:
        return set(everything)
    return set(everything[: min(MAX_EDGES, max(_AFTER_A_CUT, len(chosen)))])


def _by_importance(weights: Mapping[Pair, int], minor: Set[Node], weak: Set[Pair]) -> list[Pair]:
    """Return the edges, the most telling first.

    Of edges of one weight, those to a module that everything imports say the least.
    """
    importers = Counter(to for _, to in weights)
    return sorted(weights, key=lambda p: (not minor.isdisjoint(p), p in weak, -weights[p], importers[p[1]], p))
