"""The one traversal of the graph. It goes by distance, and the kind of each edge says what it passes on."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.resolve.edges import BEHAVIOUR, DECLARATION, GUESSING, KINDS, Confidence, Edge, Kind
from repomap.resolve.graph import SymbolGraph
from repomap.resolve.nodes import Node, path_of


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
        self.neighbours, self.starts, self._kinds, self._least = neighbours, starts, kinds, least
        self.arrivals: dict[Node, Arrival] = {}  # the first at each node
        self.followed: list[tuple[Edge, bool]] = []  # each with whether the walk went on from its far end
        self.distance = 0
        self._changes: dict[Node, int] = {}
        self._listed: set[Node] = set()
        self._ahead: dict[Node, tuple[Arrival, int]] = {}
        self._surest_users: dict[Node, int] = {}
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

    def surest_user(self, node: Node) -> int:
        """Return the confidence of the surest edge by which something runs a node, or 0 if nothing is known to."""
        if node not in self._surest_users:
            self._surest_users[node] = 0
            self._surest_users[node] = max(map(self._sureness, self.neighbours[node]), default=0)
        return self._surest_users[node]

    def _sureness(self, edge: Edge) -> int:
        kind = KINDS[edge.kind]
        if not kind.affects & kind.spreads & BEHAVIOUR or kind.unless_used:
            return 0
        return edge.confidence if path_of(edge.source) else min(edge.confidence, self.surest_user(edge.source))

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
        far_end, via = 1 if self.neighbours.backwards else 2, path_of(here.node) or here.via
        for edge in self.neighbours[here.node]:
            kind = self._kinds.get(edge.kind)
            if kind is None or not (affected := change & kind.affects):
                continue
            if kind.unless_used and not change & GUESSING and self.surest_user(here.node) >= kind.unless_used:
                continue
            if kind.is_last_resort and self.distance and self._least > Confidence.POSSIBLE:
                continue
            onward = affected & kind.spreads
            if edge.confidence < self._least:
                if self.distance or not kind.length:
                    continue
                onward = 0
            elif onward:
                onward = BEHAVIOUR | (onward if kind.keeps_declaration else onward & ~DECLARATION)
            self.followed.append((edge, bool(onward)))
            node: Node = edge[far_end]  # type: ignore[assignment]
            if node in self._listed and not onward & ~self._changes.get(node, 0):
                continue
            confidence = min(here.confidence, edge.confidence)
            if kind.length:
                level, arrival = self._ahead, Arrival(node, self.distance + 1, confidence, via, edge)
            else:
                level, arrival = same_level, Arrival(node, self.distance, confidence, here.via or via, here.edge, True)
            if rival := level.get(node):
                arrival, onward = min(arrival, rival[0], key=_preference), onward | rival[1]
            level[node] = arrival, onward


def _preference(arrival: Arrival) -> tuple[object, ...]:
    """Ties go by place, so that the order in which edges were stored changes nothing."""
    edge = arrival.edge
    return -arrival.confidence, edge and (edge.path, edge.packed_positions, edge.kind), arrival.via
