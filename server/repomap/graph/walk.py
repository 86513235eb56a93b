"""The one traversal of the graph. It goes by distance, and the kind of each edge says what it passes on."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.resolve.edges import BEHAVIOUR, DECLARATION, GUESSING, KINDS, Confidence, Edge, Kind
from repomap.resolve.graph import SymbolGraph
from repomap.resolve.nodes import Node, path_of

_RUNNING = {name for name, kind in KINDS.items() if kind.affects & kind.spreads & BEHAVIOUR and not kind.unless_used}


class Arrival(NamedTuple):
    node: Node
    distance: int = 0
    confidence: int = Confidence.CONFIRMED  # of the least sure step
    via: str = ""  # the file one step nearer the start
    edge: Edge | None = None  # the last that had a length
    is_stand_in: bool = False  # it came by an edge without a length, as a constructor's class does


class Neighbours(dict[Node, Sequence[Edge]]):
    """The edges into nodes, or out of them. Walks share it, so that each node's are read once."""

    def __init__(self, graph: SymbolGraph, *, backwards: bool = True) -> None:
        self.backwards, self._read = backwards, graph.into if backwards else graph.out_of
        self._has_user: dict[tuple[Node, int], bool] = {}

    def has_user(self, node: Node, least: int = Confidence.POSSIBLE) -> bool:
        """Return whether something runs a node, by edges that are at least so sure."""
        if (node, least) not in self._has_user:
            self._has_user[node, least] = False
            sources = [edge.source for edge in self[node] if edge.kind in _RUNNING and edge.confidence >= least]
            self._has_user[node, least] = any(map(path_of, sources)) or any(self.has_user(s, least) for s in sources)
        return self._has_user[node, least]

    def load(self, nodes: Collection[Node]) -> None:
        if missing := [node for node in nodes if node not in self]:
            self.update(self._read(missing))

    def __missing__(self, node: Node) -> Sequence[Edge]:
        self.load([node])
        return self[node]


class Walk:
    def __init__(
        self,
        neighbours: Neighbours,
        starts: Mapping[Node, int],
        kinds: Mapping[str, Kind] = KINDS,
        least: Confidence = Confidence.POSSIBLE,
    ) -> None:
        """Start from nodes, each with what has changed about it. An edge less sure than `least` leads one step."""
        self.neighbours, self.starts, self._least = neighbours, starts, least
        self.arrivals: dict[Node, Arrival] = {}  # the first at each node
        self.followed: list[tuple[Edge, bool]] = []  # each with whether the walk went on from its far end
        self.distance = 0
        self._changes: dict[Node, int] = {}
        self._listed: set[Node] = set()
        self._ahead: dict[Node, tuple[Arrival, int]] = {}
        self._effects = cache(partial(_effects_of, kinds))
        self.add(starts)

    def add(self, starts: Mapping[Node, int]) -> None:
        """Go on from more nodes, once the walk is done. It does not go again where it has been."""
        self._listed.update(starts)
        self._ahead = {node: (Arrival(node), change) for node, change in starts.items()}
        self._settle()

    @property
    def is_done(self) -> bool:
        return not self._ahead

    @property
    def ahead(self) -> Iterator[Arrival]:
        """What the next distance holds for the first time."""
        return (arrival for arrival, _ in self._ahead.values() if arrival.node not in self._listed)

    def advance(self) -> list[Arrival]:
        """Go one step further, and return what lies there. A node that was only a stand-in so far comes again."""
        self.distance += 1
        return self._settle()

    def finish(self, depth: int | None = None) -> None:
        while not self.is_done and (depth is None or self.distance < depth):
            self.advance()

    def change_at(self, node: Node) -> int:
        return self._changes.get(node, 0)

    def aside(self) -> "Walk":
        """Return a walk with no starts. If this one is done, it need not go where this one has been."""
        other = Walk(self.neighbours, {})
        if self.is_done:
            other._changes, other._listed = dict(self._changes), set(self._listed)
        return other

    def _settle(self) -> list[Arrival]:
        """Take what lies ahead, with all that edges without a length add to it, and gather the next distance."""
        level, self._ahead, found = self._ahead, {}, []
        while level:
            check_cancelled()
            onward = []
            for node, (arrival, change) in level.items():
                self.arrivals.setdefault(node, arrival)
                if node not in self._listed and not (arrival.is_stand_in and self.neighbours.backwards):
                    self._listed.add(node)
                    found.append(arrival)
                if fresh := change & ~(known := self._changes.get(node, 0)):
                    self._changes[node] = known | fresh
                    onward.append((arrival, fresh))
            self.neighbours.load([arrival.node for arrival, _ in onward])
            level = {}
            for arrival, change in onward:
                self._follow(arrival, change, level)
        return found

    def _follow(self, here: Arrival, change: int, same_level: dict[Node, tuple[Arrival, int]]) -> None:
        via, effects, least = path_of(here.node) or here.via, self._effects(change), self._least
        is_backwards, changes, listed = self.neighbours.backwards, self._changes, self._listed
        for edge in self.neighbours[here.node]:
            _, source, target, name, confidence, _ = edge
            if name not in effects:
                continue
            kind, onward = effects[name]
            if kind.unless_used and (
                (kind.is_last_resort and self.distance and least > Confidence.POSSIBLE)
                or (not change & GUESSING and self.neighbours.has_user(here.node, kind.unless_used))
            ):
                continue
            if confidence < least:
                if self.distance or not kind.length:
                    continue
                onward = 0
            self.followed.append((edge, onward > 0))
            node = source if is_backwards else target
            if node in listed and not onward & ~changes.get(node, 0):
                continue
            level, confidence = self._ahead if kind.length else same_level, min(here.confidence, confidence)
            if (rival := level.get(node)) and rival[0].confidence > confidence:
                level[node] = rival[0], onward | rival[1]
                continue
            if kind.length:
                arrival = Arrival(node, self.distance + 1, confidence, via, edge)
            else:
                before = here.via if here.via and path_of(node) else via  # what lies behind a hub comes from this file
                arrival = Arrival(node, self.distance, confidence, before, here.edge, True)
            if rival:
                arrival, onward = (
                    arrival if _preference(arrival) < _preference(rival[0]) else rival[0],
                    onward | rival[1],
                )
            level[node] = arrival, onward


def _effects_of(kinds: Mapping[str, Kind], change: int) -> dict[str, tuple[Kind, int]]:
    """Return the kinds of edge that a change concerns, each with what has then changed at its far end."""
    effects = {}
    for name, kind in kinds.items():
        if affected := change & kind.affects:
            onward = affected & kind.spreads
            kept = onward if kind.keeps_declaration else onward & ~DECLARATION
            effects[name] = kind, BEHAVIOUR | kept if onward else 0
    return effects


def _preference(arrival: Arrival) -> tuple[object, ...]:
    """Ties go by place, so that the order in which edges were stored changes nothing."""
    edge = arrival.edge
    return -arrival.confidence, edge and (edge.path, edge.packed_positions, edge.kind), arrival.via
