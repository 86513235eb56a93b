"""Put nodes in layers, importers first, so that as few imports as possible run against the order."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from repomap.graph.diagram.grouping import Node

Pair = tuple[Node, Node]

_PASSES = 4


def layered(weights: Mapping[Pair, int]) -> dict[Node, int]:
    """Return each node's rank.

    It starts from how much of its traffic comes in, then moves each node to its best place.
    """
    pulls: defaultdict[Node, Counter[Node]] = defaultdict(Counter)  # the cost of coming after each neighbour
    given: Counter[Node] = Counter()
    traffic: Counter[Node] = Counter()
    for (from_, to), weight in weights.items():
        pulls[from_][to] += weight
        pulls[to][from_] -= weight
        given[to] += weight
        traffic.update({from_: weight, to: weight})
    place = {node: given[node] / traffic[node] for node in traffic}
    for _ in range(_PASSES):
        place = {node: float(at) for node, at in _ranks(place).items()}
        for node in list(place):
            place[node] = _best_place(place[node], sorted((place[other], pull) for other, pull in pulls[node].items()))
    return _ranks(place)


def in_drawing_order(weights: Mapping[Pair, int], rank: Mapping[Node, int]) -> list[Pair]:
    """Return the edges in the order that makes Mermaid follow the ranks.

    Mermaid turns those edges around that a depth-first search, in the order of the text, finds closing a cycle.

    This looks for the order in which they are the lightest, so that the heavy arrows all point one way.
    """
    order = sorted(weights, key=lambda pair: (rank[pair[0]], rank[pair[1]] < rank[pair[0]], rank[pair[1]]))
    cost = _turned_weight(order, weights)
    for pair in order * _PASSES:
        rest = [other for other in order if other != pair]
        for attempt in ([pair, *rest], [*rest, pair]) if cost else ():
            if (attempt_cost := _turned_weight(attempt, weights)) < cost:
                order, cost = attempt, attempt_cost
    return order


def _ranks(place: Mapping[Node, float]) -> dict[Node, int]:
    return {node: at for at, node in enumerate(sorted(place, key=lambda node: (place[node], node)))}


def _best_place(current: float, neighbours: Sequence[tuple[float, int]]) -> float:
    places = [neighbours[0][0] - 2, *(place for place, _ in neighbours), neighbours[-1][0] + 2]
    options, cost = [], 0
    for before, after, pull in zip(places, places[1:], [0, *(pull for _, pull in neighbours)], strict=False):
        cost += pull
        place = current if before < current < after else (before + after) / 2
        options.append((cost, abs(place - current), place))
    return min(options)[2]


def _turned_weight(order: Sequence[Pair], weights: Mapping[Pair, int]) -> int:
    following: defaultdict[Node, list[Node]] = defaultdict(list)
    for from_, to in order:
        following[from_].append(to)
    imported = {to for _, to in order}
    is_open: dict[Node, bool] = {}

    def search(node: Node) -> int:  # no deeper than a diagram has edges
        is_open[node] = True
        turned = sum(
            search(to) if to not in is_open else weights[node, to] * is_open[to] for to in following.get(node, ())
        )
        is_open[node] = False
        return turned

    return sum(search(node) for node in sorted(following, key=imported.__contains__) if node not in is_open)
