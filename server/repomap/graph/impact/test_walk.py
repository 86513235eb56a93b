"""Walk back from what has changed to the test files that can run it."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.graph.impact.triggers import Strength, Trigger, triggers_of
from repomap.graph.impact.walks import Reach
from repomap.graph.names.definitions import is_test
from repomap.graph.names.file_users import definitions_in
from repomap.graph.names.guesses import Confidence
from repomap.graph.targets import Place
from repomap.graph.test_cases import holds_tests
from repomap.index.snapshot import Snapshot, per_snapshot

_ON_IMPORT = 1  # in a set of test files, held as bits: a module's own statements run it, and so may any test


_STEPS_BEYOND_NEAREST = 7  # where over half of the suite is reached; longer chains mostly run through rare branches
_STEPS_BEYOND_NEAREST_GUESS = 2
_SMALL_SUITE = 10  # files


class ChosenTests(NamedTuple):
    files: Mapping[str, tuple[int, Reach]]  # each with its distance, nearest first
    remote: Sequence[str]  # the test files that were left out for being much further away than others
    reached: Sequence[Place]
    untested: Sequence[Place]  # the starts that no test is known to run
    guessed: Sequence[Place]  # those of them from which weak triggers lead to some of the files


def choose_tests(
    snapshot: Snapshot, starts: Sequence[Place], *, keeps_remote: bool, guesses: bool = True
) -> ChosenTests:
    sure = _Walk(snapshot, starts, follows_weak=False)
    is_broad = not keeps_remote and len(sure.files) > max(_SMALL_SUITE, _suite_size(snapshot) / 2)
    near = sure.near_files(_STEPS_BEYOND_NEAREST) if is_broad else sure.files
    unsure = _Walk(snapshot, sure.untested if guesses else (), follows_weak=True)
    files = unsure.near_files(_STEPS_BEYOND_NEAREST_GUESS) | near
    in_order = sorted(files.items(), key=lambda each: (each[1][0], -each[1][1].confidence, each[0]))
    hopeless = set(unsure.untested if guesses else sure.untested)
    guessed = [start for start in sure.untested if start not in hopeless]
    return ChosenTests(
        dict(in_order), [path for path in sure.files if path not in files], sure.reached, sure.untested, guessed
    )


@per_snapshot
def _suite_size(snapshot: Snapshot) -> int:
    return sum(file.role == "test" and holds_tests(snapshot, path) for path, file in snapshot.files.items())


class _Walk:
    """It finds all that leads to the starts, and then passes each test file down to the places that it can run."""

    def __init__(self, snapshot: Snapshot, starts: Sequence[Place], *, follows_weak: bool) -> None:
        self._snapshot, self._follows_weak = snapshot, follows_weak
        self._distances: dict[Place, int] = {}
        self._tests: list[Place] = []
        self._nearest: dict[str, tuple[int, Reach]] = {}  # by test file
        self._bits: dict[str, int] = {}
        self._run_by: defaultdict[Place, int] = defaultdict(int)
        self._followed: defaultdict[Place, list[tuple[Place, Trigger]]] = defaultdict(list)  # by what they rest on
        self._explore(starts, is_for_needs=False)
        self.reached = list(self._distances)
        while needed := [place for place in self._followed if place not in self._distances]:
            self._explore(needed, is_for_needs=True)
        self._pass_down()
        chosen = 0
        for start in starts:
            chosen |= self._run_by[start]
        self.files = {path: nearest for path, nearest in self._nearest.items() if self._bits[path] & chosen}
        self.untested = [start for start in starts if not self._run_by[start] & ~_ON_IMPORT]

    def near_files(self, steps: int) -> dict[str, tuple[int, Reach]]:
        """Return the files that are at most `steps` further from some start than that start's nearest test is."""
        below: defaultdict[Place, list[Place]] = defaultdict(list)
        above: defaultdict[Place, list[Place]] = defaultdict(list)
        for source, followed in self._followed.items():
            for place in (place for place, trigger in followed if trigger.place == source):
                below[source].append(place)
                above[place].append(source)
        to_nearest = _distances(dict.fromkeys(self._tests, 0), below)
        starts = {
            place: -to_nearest[place] for place in self.reached if not self._distances[place] and place in to_nearest
        }
        beyond = _distances(starts, above)
        near = {place.path for place in self._tests if beyond.get(place, steps + 1) <= steps}
        return {path: nearest for path, nearest in self.files.items() if path in near}

    def _explore(self, starts: Sequence[Place], *, is_for_needs: bool) -> None:
        ahead = deque(
            (Trigger(start, start.symbol.name_line if start.symbol else 1, Confidence.CONFIRMED), 0, start.path)
            for start in starts
        )
        queued = set(starts)
        while ahead:
            check_cancelled()
            so_far, distance, via = ahead.popleft()
            if (place := so_far.place) in self._distances:
                continue
            self._distances[place] = distance
            if self._mark(place) and not is_for_needs:
                line = min(so_far.line, self._snapshot.files[place.path].lines)  # a deleted test may lie past the end
                reach = Reach(place.path, "", via, line, confidence=so_far.confidence)
                self._nearest.setdefault(place.path, (distance, reach))
            is_changed = distance == 0 and not is_for_needs
            if is_changed and place.symbol is None:
                for _, symbol, _ in definitions_in(self._snapshot, place.path):
                    part = Trigger(Place(place.path, symbol), symbol.name_line, Confidence.CONFIRMED)
                    self._followed[part.place].append((place, part))
                    ahead.appendleft((part, 0, place.path))
            least = Strength.WEAK if self._follows_weak else Strength.MENTION if is_changed else Strength.RUNS
            for trigger in (each for each in triggers_of(self._snapshot, place) if each.strength >= least):
                trigger = trigger._replace(needs=None) if self._follows_weak else trigger
                self._followed[trigger.place].append(step := (place, trigger))
                if trigger.needs:
                    self._followed[trigger.needs].append(step)
                if trigger.place not in queued:
                    queued.add(trigger.place)
                    own = Confidence.POSSIBLE if trigger.strength == Strength.WEAK else trigger.confidence
                    trigger = trigger._replace(confidence=min(so_far.confidence, own))
                    ahead.append((trigger, distance + 1, place.path or via))

    def _mark(self, place: Place) -> bool:
        """Note what runs a place by itself, and return whether that is a test."""
        path, symbol = place
        if path not in self._snapshot.files:
            return False
        if is_test(self._snapshot, path, symbol.qualified_name if symbol else "") and holds_tests(self._snapshot, path):
            self._tests.append(place)
            self._run_by[place] = self._bits.setdefault(path, 2 << len(self._bits))
            return True
        if symbol is None and self._snapshot.files[path].role == "code" and self._snapshot.files[path].language:
            self._run_by[place] = _ON_IMPORT
        return False

    def _pass_down(self) -> None:
        run_by = self._run_by
        ahead = dict.fromkeys(run_by)
        while ahead:
            check_cancelled()
            changed, ahead = ahead, {}
            for place, trigger in (each for source in changed for each in self._followed.get(source, ())):
                tests = run_by[trigger.place]
                if trigger.needs and not run_by[trigger.needs] & _ON_IMPORT:
                    tests &= run_by[trigger.needs]
                if tests & ~run_by[place]:
                    run_by[place] |= tests
                    ahead[place] = None


def _distances(starts: Mapping[Place, int], neighbours: Mapping[Place, Sequence[Place]]) -> dict[Place, int]:
    """Return the fewest steps to each place from any start, counting on from that start's own number."""
    levels: defaultdict[int, list[Place]] = defaultdict(list)
    for place, distance in starts.items():
        levels[distance].append(place)
    found: dict[Place, int] = {}
    while levels:
        for place in levels.pop(distance := min(levels)):
            if place not in found:
                found[place] = distance
                levels[distance + 1] += neighbours.get(place, ())
    return found
