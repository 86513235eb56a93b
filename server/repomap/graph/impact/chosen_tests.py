"""Which of the tests that a walk has reached can run its starts.

Some edges hold only in a test that runs something else too: a call through a base runs an override only if the test
makes that class. So each test is passed down the edges as one bit, and such an edge passes only those that get to both.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.files.roles import role_of
from repomap.graph.impact.rows import is_in_tests
from repomap.graph.impact.starts import Start
from repomap.graph.walk import Arrival, Neighbours, Walk
from repomap.index.snapshot import Snapshot
from repomap.resolve.current import graph_of
from repomap.resolve.edges import BEHAVIOUR, GUESSING, KINDS, Confidence, Edge, Kind
from repomap.resolve.nodes import FOLLOWING_REDIRECTS, Node, name_of_node, path_of

_ON_IMPORT = 1  # the bit for a module's own statements, which any test may run
_STEPS_BEYOND_NEAREST_GUESS = 2
_MEMBERSHIPS = frozenset({"member", "library member", "routed member", "implicit"})
_MAKING, _INJECTING = frozenset({"call", "use", "part", "registration"}), frozenset({"injection", "container"})
_NO_GUESS = frozenset({"request", "link", "rpc", "mod", "redirect", "returned address"})


class ChosenTests(NamedTuple):
    files: Set[str]
    untested: Sequence[Start]


def is_test_node(snapshot: Snapshot, node: Node) -> bool:
    summary = graph_of(snapshot).summaries.get(path := path_of(node))
    return summary is not None and summary.holds_tests and is_in_tests(snapshot, path, name_of_node(node))


def choose_tests(snapshot: Snapshot, walk: Walk, starts: Sequence[Start]) -> ChosenTests:
    """Return the files of tests that the walk, as far as it went, shows to run the starts; and the other starts."""
    flow = _Flow(snapshot, walk)
    tests = {node: path_of(node) for node in walk.arrivals if flow.is_test(node)}
    above = flow.surely_above(walk.starts)
    chosen = {path for node, path in tests.items() if node in above}
    run_by = flow.passed_down(dict.fromkeys(tests, 2)) if len(starts) > 1 else dict.fromkeys(walk.starts, bool(chosen))
    untested = [
        start for start in starts if not any(map(run_by.get, start.nodes)) and not _is_gone_test(snapshot, start)
    ]
    if doubtful := sorted(set(tests.values()) - (set() if untested else chosen)):
        bits = {path: 2 << at for at, path in enumerate(doubtful)}
        run_by = flow.passed_down_with_conditions(bits)
        reaching = 0
        for node in walk.starts:
            reaching |= run_by.get(node, 0)
        chosen.update(path for path, bit in bits.items() if bit & reaching)
        untested = [start for start in untested if not any(run_by.get(node, 0) > _ON_IMPORT for node in start.nodes)]
    return ChosenTests(chosen, untested)


def guess_tests(snapshot: Snapshot, users: Neighbours, kinds: Mapping[str, Kind], start: Start) -> list[Arrival]:
    """Return the nearest tests that use anything which holds or registers a start."""
    is_used = any(map(users.has_user, start.nodes))  # then the lines that import it add nothing
    kinds = {
        name: kind for name, kind in kinds.items() if name not in _NO_GUESS and not (is_used and name == "binding")
    }
    walk = Walk(users, dict.fromkeys(start.nodes, GUESSING), kinds)
    while not walk.is_done and not any(is_test_node(snapshot, node) for node in walk.arrivals):
        walk.advance()
    walk.finish(walk.distance + _STEPS_BEYOND_NEAREST_GUESS)
    found = (arrival for node, arrival in walk.arrivals.items() if is_test_node(snapshot, node))
    return [arrival._replace(confidence=Confidence.POSSIBLE) for arrival in found]


def _is_gone_test(snapshot: Snapshot, start: Start) -> bool:
    file = snapshot.files.get(start.target.path)
    role = file.role if file else role_of(start.target.path, has_grammar=True)
    return start.target.location is None and role == "test"


class _Flow:
    """The edges that some walks have followed, as ways by which a test gets to a node."""

    def __init__(self, snapshot: Snapshot, walk: Walk) -> None:
        self._snapshot, self._walk, self._users = snapshot, walk, walk.neighbours
        self._holds_tests = {path for path, each in graph_of(snapshot).summaries.items() if each.holds_tests}
        self._below: defaultdict[Node, list[Node]] = defaultdict(list)
        self._conditional: list[Edge] = []
        self._add(walk.followed)

    def is_test(self, node: Node) -> bool:
        return path_of(node) in self._holds_tests and is_in_tests(self._snapshot, path_of(node), name_of_node(node))

    def surely_above(self, starts: Iterable[Node]) -> set[Node]:
        above: defaultdict[Node, list[Node]] = defaultdict(list)
        for source, targets in self._below.items():
            for target in targets:
                above[target].append(source)
        found = set(level := set(starts))
        while level := {source for node in level for source in above.get(node, ())} - found:
            found |= level
        return found

    def passed_down(
        self, run_by: dict[Node, int], conditions: Mapping[Node, Sequence[tuple[Edge, Node]]] = {}
    ) -> dict[Node, int]:
        """Add to each node the bits of all above it. A condition is listed under its edge's source and its own node."""
        ahead = set(run_by)
        while ahead:
            check_cancelled()
            changed, ahead = ahead, set()
            for node in changed:
                bits = run_by[node]
                passed = [(target, bits) for target in self._below.get(node, ())]
                for edge, needed in conditions.get(node, ()):
                    allowed = run_by.get(needed, 0)
                    passed.append((edge.target, run_by.get(edge.source, 0) & (-1 if allowed & _ON_IMPORT else allowed)))
                for target, more in passed:
                    if (joined := (old := run_by.get(target, 0)) | more) != old:
                        run_by[target] = joined
                        ahead.add(target)
        return run_by

    def passed_down_with_conditions(self, bits: Mapping[str, int]) -> dict[Node, int]:
        conditions: defaultdict[Node, list[tuple[Edge, Node]]] = defaultdict(list)
        walk, seen = self._walk.aside(), set[Edge]()
        depth = None if self._walk.is_done else self._walk.distance
        while fresh := [edge for edge in dict.fromkeys(self._conditional) if edge not in seen]:
            seen.update(fresh)
            needs = self._needs(fresh)
            for edge, needed in needs.items():
                if needed:
                    conditions[edge.source].append((edge, needed))
                    conditions[needed].append((edge, needed))
                elif edge.kind != "any receiver":
                    self._below[edge.source].append(edge.target)
            walk.followed, self._conditional = [], []
            walk.add(dict.fromkeys(filter(None, needs.values()), BEHAVIOUR))
            walk.finish(depth)
            self._add(walk.followed)
        run_by, files = {}, self._snapshot.files
        for node in {*self._below, *conditions, *self._users}:
            if (path := path_of(node)) in bits and self.is_test(node):
                run_by[node] = bits[path]
            elif path in files and not name_of_node(node) and files[path].role == "code" and files[path].language:
                run_by[node] = _ON_IMPORT
        return self.passed_down(run_by, conditions)

    def _add(self, followed: Iterable[tuple[Edge, bool]]) -> None:
        for edge, goes_on in followed:
            _, source, target, kind, confidence, _ = edge
            if not KINDS[kind].carries_tests or not (goes_on or self.is_test(source)):
                continue
            if kind == "returned address":
                callers = (each.source for each in self._users[source] if KINDS[each.kind].step)
                for caller in filter(self.is_test, callers):
                    self._below[caller].append(target)
            elif kind in ("override", "any receiver", "redirect") or (
                confidence == Confidence.POSSIBLE and kind in ("call", "use", "construction")
            ):
                self._conditional.append(edge)
            else:
                self._below[source].append(target)

    def _needs(self, edges: Sequence[Edge]) -> dict[Edge, Node]:
        """Return what a test must run too for each edge to hold: the target's class, if code shows where it is made."""
        holders = {
            target: min((each.source for each in self._users[target] if each.kind in _MEMBERSHIPS), default="")
            for target in {edge.target for edge in edges}
        }
        self._users.load(set(holders.values()))
        kinds = {holder: {each.kind for each in self._users[holder]} for holder in set(holders.values())}
        made = {holder for holder, found in kinds.items() if found & _MAKING and not found & _INJECTING}
        needed = {target: holder if holder in made else "" for target, holder in holders.items()}
        return {edge: FOLLOWING_REDIRECTS if edge.kind == "redirect" else needed[edge.target] for edge in edges}
