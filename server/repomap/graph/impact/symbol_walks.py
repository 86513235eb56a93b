"""Walks from definitions, along their uses."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.frameworks.model import Defined
from repomap.graph.impact.triggers.wires import wires_to
from repomap.graph.impact.walks import Reach
from repomap.graph.impact.written_names import uses_in_templates
from repomap.graph.names.definitions import Definition, SymbolKey, is_test, outline_of, rules_for
from repomap.graph.names.file_users import READING_BUDGET, affordable, definitions_in
from repomap.graph.names.guesses import Confidence, is_common
from repomap.graph.names.inference import Inference
from repomap.graph.names.occurrences import Exclusions
from repomap.graph.names.referents import referents, uses_between
from repomap.graph.names.referrers import Referrer, candidate_files, dispatched, overridden, referrers
from repomap.graph.wording import counted, listed
from repomap.index.routes import inline_handler_at
from repomap.index.snapshot import Snapshot
from repomap.index.terms import parts
from repomap.languages.model import TYPE_KINDS
from repomap.languages.testing import is_test_case
from repomap.languages.uses.facts import UNKNOWN, Use

_MOST_DOUBTFUL = 10
_PREPARED_AT_ONCE = 60  # definitions whose files are parsed in one go, on all cores; fewer at each further distance


class _Step(NamedTuple):
    referrer: Referrer
    used: Definition
    confidence: Confidence  # of the whole way


class SymbolDependents:
    """A use that is only possible is listed at the first distance, and leads no further."""

    def __init__(
        self,
        snapshot: Snapshot,
        starts: Iterable[Definition],
        inference: Inference | None,
        depth: int,
        without: Exclusions,
    ) -> None:
        """Beyond `depth`, it ends before it has read more than READING_BUDGET."""
        self._snapshot, self._inference, self._depth, self._without = snapshot, inference, depth, without
        self._frontier = dict.fromkeys(starts, Confidence.CONFIRMED)
        self._listed = {start.key for start in self._frontier}
        self._listed_paths = {path for path, _ in self._listed}
        self._followed = set(self._listed)
        self._followed_inline: set[Defined] = set()
        self._read: set[str] = set()
        self._lines_left = READING_BUDGET
        self._distance = 0
        self._doubtful: set[tuple[str, Use]] = set()
        self._uncalled: list[str] = []
        self._overridden: list[str] = []
        self.cut_short_at: int | None = None  # the last distance that it lists in full, if there may be more
        self.nearest: dict[SymbolKey, None] = {}  # the definitions that use a start
        self.unused: set[SymbolKey] = set()  # the starts of which no use is known

    @property
    def is_done(self) -> bool:
        return not self._frontier

    @property
    def notice(self) -> str:
        notices = []
        if self._uncalled:
            notices.append(f"Nothing calls {listed(self._uncalled)} by name, so the uses of its type are listed.")
        if self._overridden:
            names = listed(list(dict.fromkeys(self._overridden)))
            notices.append(f"Calls of {names} count, as they may run the override.")
        if self._doubtful:
            uses = counted(len(self._doubtful), "doubtful use")
            notices.append(f"Left out {uses} of a name that many types share; `references` lists them.")
        return " ".join(notices)

    def advance(self, *, is_probe: bool) -> Iterable[Reach]:
        self._distance += 1
        last = {each: sureness for each, sureness in self._frontier.items() if each.path not in self._without.paths}
        self._frontier = {}
        if is_probe:
            return self._reaches(self._probe(last))
        if self._distance > self._depth and not all(map(self._can_afford, last)):
            return ()
        batch = itertools.islice(last, _PREPARED_AT_ONCE // self._distance)
        self._snapshot.prepare_uses({path for each in batch for path in candidate_files(self._snapshot, each)})
        steps = [step for each, confidence in last.items() for step in self._steps(each, confidence, self._inference)]
        steps.sort(key=lambda step: (step.referrer.use.in_import, -step.confidence))
        return list(self._reaches(steps))

    def _probe(self, last: dict[Definition, Confidence]) -> Iterator[_Step]:
        for definition, confidence in last.items():
            if not self._can_afford(definition):
                self._frontier.clear()
                return
            yield from self._steps(definition, confidence, None)

    def _can_afford(self, definition: Definition) -> bool:
        """Charge for the files that a definition's uses may stand in, and return whether the budget lasts."""
        snapshot = self._snapshot
        sought = self._stand_in(definition) or definition, *overridden(snapshot, definition)
        fresh = {path for each in sought for path in candidate_files(snapshot, each)} - self._read
        self._read |= fresh
        self._lines_left -= sum(snapshot.files[path].lines for path in fresh)
        if self._lines_left < 0 and self.cut_short_at is None:
            self.cut_short_at = self._distance - 1
        return self._lines_left >= 0

    def _reaches(self, steps: Iterable[_Step]) -> Iterator[Reach]:
        for (path, use, own_confidence, _), used, confidence in steps:
            outline = outline_of(self._snapshot, path)
            unit = outline.unit_at(use.line)
            key = (path, unit.qualified_name if unit else "")
            is_own_type = unit and unit.kind in TYPE_KINDS and used.key == (path, f"{key[1]}.{use.name}")
            if is_own_type or (use.in_import and path in self._listed_paths):
                continue
            if self._distance == 1:
                self.nearest[key] = None
            is_new = key not in self._followed and own_confidence >= Confidence.LIKELY
            if unit and is_new and not is_test_case(self._snapshot.files[path].role, unit):
                self._followed.add(key)
                self._frontier[outline.definition(unit)] = confidence
            if (inline := inline_handler_at(self._snapshot, path, use.line)) and inline not in self._followed_inline:
                self._followed_inline.add(inline)
                self._frontier[Definition(*inline, "")] = confidence
            if key not in self._listed:
                self._listed.add(key)
                self._listed_paths.add(path)
                yield _reach(key, used.path, use, confidence)

    def _steps(self, definition: Definition, confidence: Confidence, inference: Inference | None) -> list[_Step]:
        check_cancelled()
        is_start, snapshot = self._distance == 1, self._snapshot
        least = Confidence.POSSIBLE if is_start else Confidence.LIKELY
        sought = self._stand_in(definition) or definition
        found = self._without_a_flood(referrers(snapshot, sought, inference, least, self._without), sought)
        steps = [_Step(each, definition, min(confidence, each.confidence)) for each in found]
        wired = _wired_to(snapshot, definition)
        if is_start:  # a template's `x.title` may be any type's
            sureness = Confidence.LIKELY if len(parts(definition.symbol.name)) > 1 else Confidence.POSSIBLE
            wired += (_unnamed_use(path, line, sureness) for path, line in uses_in_templates(snapshot, definition))
        steps += [_Step(each, definition, min(confidence, each.confidence)) for each in wired]
        indirect: list[Referrer] = []  # which method a call runs is decided at run time
        if not found and not wired and (holder := self._holder(sought)):  # a framework may be what calls it
            indirect += _wired_to(snapshot, holder, with_members=True)
            if is_start:
                self._uncalled.append(sought.symbol.qualified_name)
                indirect += referrers(snapshot, holder, inference)
        has_calls = False
        if double := None if is_start else self._test_double(definition):
            indirect += (*referrers(snapshot, double, inference, least, self._without), *_wired_to(snapshot, double))
        for base, calls in () if double else dispatched(snapshot, definition, inference, least, self._without):
            has_calls |= bool(calls)
            if (calls := self._without_a_flood(calls, base)) and is_start:
                self._overridden.append(base.symbol.qualified_name)
            indirect += calls
        if is_start and not (found or wired or has_calls):
            self.unused.add(definition.key)
        return steps + [_Step(e, definition, min(confidence, e.confidence, Confidence.LIKELY)) for e in indirect]

    def _without_a_flood(self, found: list[Referrer], sought: Definition) -> list[Referrer]:
        """Return the uses without the doubtful ones in tests, and without the others if they are still too many."""
        if len(found) <= _MOST_DOUBTFUL or not is_common(sought.symbol.name):
            return found
        doubtful = {referrer for referrer in found if referrer.confidence == Confidence.POSSIBLE}
        if len(doubtful) <= _MOST_DOUBTFUL:
            return found
        in_tests = {referrer for referrer in doubtful if is_test(self._snapshot, referrer.path)}
        left_out = in_tests if len(doubtful - in_tests) <= _MOST_DOUBTFUL else doubtful
        self._doubtful.update((referrer.path, referrer.use) for referrer in left_out)
        return [referrer for referrer in found if referrer not in left_out]

    def _test_double(self, method: Definition) -> Definition | None:
        """Return the type of an override in tests. Only its users run that, and not all callers of the base."""
        is_override = is_test(self._snapshot, *method.key) and overridden(self._snapshot, method)
        return self._holder(method) if is_override else None

    def _stand_in(self, definition: Definition) -> Definition | None:
        """Return the type through which a constructor is reached, or a start that the language itself calls."""
        symbol = definition.symbol
        is_special = self._distance == 1 and symbol.name.startswith("__") and symbol.name.endswith("__")
        is_unnamed = symbol.kind == "constructor" and not rules_for(self._snapshot, definition.path).named_constructors
        return self._holder(definition) if is_special or is_unnamed else None

    def _holder(self, definition: Definition) -> Definition | None:
        outline = outline_of(self._snapshot, definition.path)
        holder = outline.named(definition.symbol.qualified_name.rpartition(".")[0]) if definition.owner else None
        return outline.definition(holder) if holder and holder.kind in TYPE_KINDS else None


class DefinitionDependents(SymbolDependents):
    """The files that the definitions of some files reach, which their imports alone need not show."""

    def __init__(
        self, snapshot: Snapshot, paths: Iterable[str], inference: Inference, depth: int | None, without: Exclusions
    ) -> None:
        """Without a `depth` it must be quick, so it asks no jedi and leaves out names that very many files hold."""
        every = [definition for path in paths for definition in definitions_in(snapshot, path)]
        starts = every if depth else affordable(snapshot, every).definitions
        super().__init__(snapshot, starts, inference if depth else None, depth or 1, without)
        self.cut_short_at = None if len(starts) == len(every) else 0

    def advance(self, *, is_probe: bool) -> Iterable[Reach]:
        return (reach._replace(symbol="") for reach in super().advance(is_probe=is_probe))


class SymbolDependencies:
    """It does not go on from a type, of whose methods only those that are called matter."""

    def __init__(self, snapshot: Snapshot, starts: Iterable[Definition], inference: Inference) -> None:
        self._snapshot, self._inference = snapshot, inference
        self._frontier = dict.fromkeys(starts, Confidence.CONFIRMED)
        self._listed = {start.key for start in self._frontier}

    @property
    def is_done(self) -> bool:
        return not self._frontier

    def advance(self, *, is_probe: bool) -> Iterator[Reach]:
        last, self._frontier = self._frontier, {}
        for (path, symbol, owner), so_far in last.items():
            uses = uses_between(self._snapshot, path, symbol.start_line, symbol.end_line)
            for use, found, confidence, _ in referents(
                self._snapshot, path, uses, None if is_probe else self._inference
            ):
                is_field = found.symbol.kind == "property" and found.owner not in ("", owner)  # its type stands for it
                name = found.symbol.qualified_name
                key = (found.path, name.rpartition(".")[0] if is_field else name)
                is_part = found.path == path and symbol.start_line <= found.symbol.name_line <= symbol.end_line
                if key not in self._listed and not is_part:
                    self._listed.add(key)
                    if not is_field and found.symbol.kind not in TYPE_KINDS:
                        self._frontier[found] = min(confidence, so_far)
                    yield _reach(key, path, use, min(confidence, so_far))


def _wired_to(snapshot: Snapshot, definition: Definition, *, with_members: bool = False) -> list[Referrer]:
    """Return the requests, strings and tests that lead to a definition, as uses of it."""
    wires = wires_to(snapshot, definition.path, definition.symbol, with_members=with_members)
    return [_unnamed_use(wire.path, wire.line, Confidence.LIKELY) for wire in wires]


def _unnamed_use(path: str, line: int, confidence: Confidence) -> Referrer:
    return Referrer(path, Use("", line, 0, True, False, UNKNOWN), confidence)


def _reach(key: SymbolKey, via: str, use: Use, confidence: Confidence) -> Reach:
    return Reach(*key, via, use.line, use.column, len(use.name), confidence)
