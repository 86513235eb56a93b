"""Walk back from what has changed to the test files that can run it."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.graph.impact.triggers import Trigger, triggers_of
from repomap.graph.impact.walks import Reach
from repomap.graph.names.definitions import is_test
from repomap.graph.names.file_users import definitions_in
from repomap.graph.names.guesses import Confidence
from repomap.graph.targets import Place
from repomap.graph.test_cases import holds_tests
from repomap.index.snapshot import Snapshot


class ChosenTests(NamedTuple):
    files: Mapping[str, tuple[int, Reach]]  # each with its distance, nearest first
    reached: Sequence[Place]
    guessed: Sequence[Place]  # the starts from which only weak triggers lead to a test
    untested: Sequence[Place]


def choose_tests(snapshot: Snapshot, starts: Sequence[Place]) -> ChosenTests:
    sure = _Walk(snapshot, starts, follows_weak=False)
    unsure = _Walk(snapshot, sure.untested(), follows_weak=True)
    files = sorted((unsure.files | sure.files).items(), key=lambda each: (each[1][0], -each[1][1].confidence, each[0]))
    untested = unsure.untested()
    return ChosenTests(
        dict(files), list(sure.reached), [each for each in sure.untested() if each not in untested], untested
    )


class _Walk:
    def __init__(self, snapshot: Snapshot, starts: Sequence[Place], *, follows_weak: bool) -> None:
        self._snapshot, self._starts, self._follows_weak = snapshot, starts, follows_weak
        self.files: dict[str, tuple[int, Reach]] = {}
        self.reached: dict[Place, None] = {}
        self._leading_to: defaultdict[Place, list[Place]] = defaultdict(list)
        self._tests: list[Place] = []
        self._ahead: deque[tuple[Trigger, int, str]] = deque()
        for start in starts:
            self._meet(start, Trigger(start, start.symbol.name_line if start.symbol else 1, Confidence.CONFIRMED), 0)
        for start in (each for each in starts if each.symbol is None):
            for _, symbol, _ in definitions_in(snapshot, start.path):
                self._meet(start, Trigger(Place(start.path, symbol), symbol.name_line, Confidence.CONFIRMED), 0)
        self._run()

    def untested(self) -> list[Place]:
        """Return the starts from which no test was reached."""
        tested, ahead = set(self._tests), list(self._tests)
        while ahead:
            fresh = set(self._leading_to[ahead.pop()]) - tested
            tested |= fresh
            ahead += fresh
        return [start for start in self._starts if start not in tested]

    def _run(self) -> None:
        while self._ahead:
            check_cancelled()
            so_far, distance, _ = self._ahead.popleft()
            for trigger in triggers_of(self._snapshot, so_far.place):
                if self._follows_weak or not trigger.is_weak:
                    confidence = min(so_far.confidence, Confidence.POSSIBLE if trigger.is_weak else trigger.confidence)
                    self._meet(so_far.place, trigger._replace(confidence=confidence), distance + 1)

    def _meet(self, source: Place, trigger: Trigger, distance: int) -> None:
        path, symbol = place = trigger.place
        self._leading_to[place].append(source)
        if place in self.reached:
            return
        self.reached[place] = None
        self._ahead.append((trigger, distance, source.path))
        name = symbol.qualified_name if symbol else ""
        if path and holds_tests(self._snapshot, path) and is_test(self._snapshot, path, name):
            self._tests.append(place)
            self.files.setdefault(
                path,
                (
                    distance,
                    Reach(
                        path,
                        "",
                        source.path,
                        min(trigger.line, self._snapshot.files[path].lines),
                        confidence=trigger.confidence,
                    ),
                ),
            )
