"""Run the walks from the starting places, as far as was asked or as stays readable."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from repomap.base.limits import MAX_DEPTH
from repomap.graph.file_graph import DOCUMENT_LINK, file_graph
from repomap.graph.impact import gaps
from repomap.graph.impact.file_walks import FileDependencies, FileDependents
from repomap.graph.impact.finished_tests import FinishedTests
from repomap.graph.impact.results import Impact
from repomap.graph.impact.symbol_walks import DefinitionDependents, SymbolDependencies, SymbolDependents
from repomap.graph.impact.test_walk import choose_tests
from repomap.graph.impact.walks import Reach, Walk, is_in_tests, row_of
from repomap.graph.names.definitions import outline_of
from repomap.graph.names.file_users import definitions_in
from repomap.graph.names.inference import Inference
from repomap.graph.targets import Place, Target
from repomap.graph.test_cases import test_names
from repomap.graph.wording import counted
from repomap.index.snapshot import Snapshot


class _Limits(NamedTuple):
    """How far a walk goes when no depth is given, in rows."""

    enough: int  # with this many it takes no further distance
    most: int  # nor one that would end above this


_WEIGHT_OF_A_TEST = 0.2
_MOST_TESTS_OF_A_FILE = 3
_MOST_SINGLE_TESTS = 200  # at the distances after so many, tests are listed by file
_DEPENDENTS = _Limits(40, 150)
_DEPENDENCIES = _Limits(15, 40)
_MOST_LINES_FOR_CHOSEN_TESTS = 200_000  # choosing them can read the whole project: a minute for Django's half million
_TESTS_LEFT_OUT = (
    "In a project of this size, tests that only a framework or a template leads to are not listed. "
    "Ask for the tests to run (--tests) to see them."
)


def impact_of(
    snapshot: Snapshot,
    target: Target,
    starts: Sequence[Place],
    depth: int | None,
    inference: Inference,
    gone: Set[Place] = frozenset(),
) -> Impact:
    """Return what the `starts` reach and rest on. Those that are `gone` have dependents, but no lines to cite."""
    files = sorted({place.path for place in starts if place.symbol is None})
    definitions = {place: outline_of(snapshot, place.path).definition(place.symbol) for place in starts if place.symbol}
    deleted = {place.path for place in gone if place.symbol is None}
    remaining = [definition for place, definition in definitions.items() if place not in gone]

    finished = FinishedTests(snapshot)
    users = SymbolDependents(snapshot, definitions.values(), inference, depth or 1, finished.exclusions)
    file_users = DefinitionDependents(snapshot, files, inference, depth, finished.exclusions)
    upward: list[Walk] = [FileDependents(snapshot, files), users, file_users]
    downward: list[Walk] = [
        FileDependencies(snapshot, set(files) - deleted),
        SymbolDependencies(snapshot, remaining, inference),
    ]
    reached = _Listing(snapshot, upward, set(files), depth, _DEPENDENTS)
    needed = _Listing(snapshot, downward, set(files), depth, _DEPENDENCIES)
    while reached.advance() | needed.advance():  # in turns, so that jedi's time goes to the nearest of both
        if depth and reached.has_many_tests:
            finished.add(reached.whole_files)
    for cut in (walk.cut_short_at for walk in (users, file_users) if walk.cut_short_at is not None):
        reached.end_at(cut)

    numbered = list(reached.numbered())
    by_file = sorted(numbered, key=lambda each: each[1].path)  # so that each file's lines are read once
    row_for = {reach: row_of(snapshot, reach, distance, reach.path) for distance, reach in by_file}
    rows = [row_for[reach] for _, reach in numbered]
    notices = [_limit_notice(reached, needed), users.notice, inference.notice]
    if depth == MAX_DEPTH and _lines_of_code(snapshot) > _MOST_LINES_FOR_CHOSEN_TESTS:
        notices.append(_TESTS_LEFT_OUT)
    elif depth == MAX_DEPTH:  # what frameworks and templates lead to as well
        listed = {row.path for row in rows} | set(files)
        chosen = choose_tests(snapshot, starts, keeps_remote=True, guesses=False).files
        rows += (row_of(snapshot, reach, at, path) for path, (at, reach) in chosen.items() if at and path not in listed)
        rows.sort(key=lambda row: row.distance)
    graph = file_graph(snapshot)
    links = [edge for path in files for edge in graph.incoming.get(path, ()) if edge.kind == DOCUMENT_LINK]
    nearest = (key for key in (*users.nearest, *file_users.nearest) if key[0] not in deleted)
    places = [place for place in starts if place not in gone]
    unused = [each for each in places if each.symbol and (each.path, each.symbol.qualified_name) in users.unused]
    unused += [each for each in places if not each.symbol and not rows and snapshot.files[each.path].role == "code"]
    places += (Place(path, each.symbol) for path in files for each in definitions_in(snapshot, path))
    places += (Place(row.path, outline_of(snapshot, row.path).named(row.symbol)) for row in rows if not row.test)
    return Impact(
        target,
        dependents=tuple(row for row in rows if not row.test),
        dependencies=tuple(
            row_of(snapshot, reach, at, reach.via) for at, reach in needed.numbered() if reach.via not in deleted
        ),
        tests=tuple(row for row in rows if row.test),
        coverage=graph.coverage,
        notice=" ".join(filter(None, notices)),
        complete=reached.whole_to is None,
        documents=tuple(
            row_of(snapshot, Reach(edge.from_, "", edge.to, edge.line), 1, edge.from_)
            for edge in links
            if edge.from_ not in deleted
        ),
        test_cases=tuple(name for path, symbol in nearest if (name := test_names(snapshot, path).get(symbol))),
        gaps=(
            *gaps.unused(snapshot, unused),
            *gaps.unresolved_requests(snapshot, places, in_tests_only=False),
            *gaps.left_to_frameworks(snapshot, [place for place in places if place.path not in deleted]),
        ),
    )


class _Listing:
    """The distances of some walks, side by side, with each place at the first distance that reaches it."""

    def __init__(
        self, snapshot: Snapshot, walks: Sequence[Walk], starts: Set[str], depth: int | None, limits: _Limits
    ) -> None:
        self._snapshot, self._walks, self._starts, self._depth, self._limits = snapshot, walks, starts, depth, limits
        self._levels: list[list[Reach]] = []
        self._seen: set[tuple[str, str]] = set()
        self._weight = 0.0
        self.whole_to: int | None = None  # the distance beyond which more may lie
        self._tests = 0

    @property
    def has_many_tests(self) -> bool:
        return self._tests > _MOST_SINGLE_TESTS

    @property
    def whole_files(self) -> list[str]:
        return [path for path, symbol in self._seen if not symbol]

    def advance(self) -> bool:
        """Take the next distance, and return whether there was one."""
        walks = [walk for walk in self._walks if not walk.is_done]
        if not walks or self.whole_to is not None:
            return False
        is_full = len(self._levels) == self._depth or (self._depth is None and self._weight >= self._limits.enough)
        found = itertools.chain.from_iterable(walk.advance(is_probe=is_full) for walk in walks)
        if is_full:
            if any(self._fresh(found)):
                self.end_at(len(self._levels))
            return True
        level = list(self._fresh(self._with_tests_gathered(list(found)) if self._levels else found))
        tests = sum(is_in_tests(self._snapshot, reach) for reach in level)
        self._tests += tests
        self._weight += len(level) - tests + _WEIGHT_OF_A_TEST * tests
        if level and self._depth is None and self._levels and self._weight > self._limits.most:
            self.end_at(len(self._levels))
        else:
            self._levels.append(level)
        return True

    def end_at(self, distance: int) -> None:
        self.whole_to = distance if self.whole_to is None else min(distance, self.whole_to)

    def numbered(self) -> Iterator[tuple[int, Reach]]:
        for distance, level in enumerate(self._levels, 1):
            yield from ((distance, reach) for reach in sorted(level, key=lambda r: (-r.confidence, r.path, r.line)))

    def _fresh(self, found: Iterable[Reach]) -> Iterator[Reach]:
        seen = self._seen
        for reach in found:
            is_covered = reach[:2] in seen or ((reach.path, "") in seen and is_in_tests(self._snapshot, reach))
            if reach.path not in self._starts and not is_covered:
                seen.add(reach[:2])
                yield reach

    def _with_tests_gathered(self, level: Sequence[Reach]) -> Iterator[Reach]:
        """Yield the level, with the file in place of its tests where a shared helper leads to many of them."""
        files, most = self._snapshot.files, 0 if self.has_many_tests else _MOST_TESTS_OF_A_FILE
        counts = Counter(reach.path for reach in level if reach.path in files and files[reach.path].role == "test")
        return (reach._replace(symbol="") if counts[reach.path] > most else reach for reach in level)


def _lines_of_code(snapshot: Snapshot) -> int:
    return sum(file.lines for file in snapshot.files.values() if file.language and file.role in ("code", "test"))


def _limit_notice(dependents: _Listing, dependencies: _Listing) -> str:
    cut = [
        f"{noun} beyond {counted(listing.whole_to, 'step')}" if listing.whole_to else f"more {noun}"
        for noun, listing in (("dependents and tests", dependents), ("dependencies", dependencies))
        if listing.whole_to is not None
    ]
    return f"A greater depth may show {', and '.join(cut)}." if cut else ""
