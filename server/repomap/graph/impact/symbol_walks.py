"""From definitions, along references. Each walk yields what it reaches, one distance at a time."""

from collections.abc import Iterable, Iterator

from repomap.graph.impact.results import Reach
from repomap.graph.names.definitions import TYPE_KINDS, Definition, is_test, outline_of
from repomap.graph.names.inference import Inference
from repomap.graph.names.matching import is_common
from repomap.graph.names.overrides import overridden
from repomap.graph.names.referents import referents
from repomap.graph.names.referrers import Referrer, candidate_files, referrers, uses_in
from repomap.graph.wording import counted, listed
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Reference, Symbol

_LINES_BEYOND_DEPTH = 100_000
_MOST_DOUBTFUL = 10


class TooWideError(Exception):
    """The next distance was not asked for, and would take long."""


class SymbolDependents:
    """A use that is only possible is listed at the first distance, and leads no further."""

    def __init__(self, snapshot: Snapshot, starts: Iterable[Definition], inference: Inference, depth: int) -> None:
        self._snapshot, self._inference, self._depth = snapshot, inference, depth
        self._frontier = dict.fromkeys(starts, True)  # whether every step so far was confirmed
        self._listed = {(start.path, start.symbol.qualified_name) for start in self._frontier}
        self._followed = set(self._listed)
        self._read: set[str] = set()
        self._lines_left = _LINES_BEYOND_DEPTH
        self._distance = 0
        self._doubtful: set[tuple[str, Reference]] = set()
        self._uncalled: list[str] = []
        self._overridden: list[str] = []

    @property
    def notice(self) -> str:
        notices = []
        if self._uncalled:
            notices.append(f"Nothing calls {listed(self._uncalled)} by name, so the users of the type stand in.")
        if self._overridden:
            notices.append(
                f"Calls of {listed(list(dict.fromkeys(self._overridden)))} count, as they may run the override."
            )
        if self._doubtful:
            uses = counted(len(self._doubtful), "doubtful use")
            notices.append(f"Left out {uses} of a name that many types share; `references` lists them.")
        return " ".join(notices)

    def __iter__(self) -> Iterator[list[Reach]]:
        while self._frontier:
            self._distance += 1
            last, self._frontier = self._frontier, {}
            if self._distance > self._depth:
                self._charge(last)
            found = [
                (referrer, definition.path, confirmed and referrer.confirmed)
                for definition, confirmed in last.items()
                for referrer in (*self._users(definition), *self._users_of_overridden(definition))
            ]
            found.sort(key=lambda entry: (entry[0].use.in_import, not entry[2], not entry[0].is_solid))
            yield list(self._reaches(found))

    def _charge(self, definitions: Iterable[Definition]) -> None:
        for definition in definitions:
            sought = self._stand_in(definition) or definition, *overridden(self._snapshot, definition).methods
            fresh = {path for each in sought for path in candidate_files(self._snapshot, each)} - self._read
            self._read |= fresh
            self._lines_left -= sum(self._snapshot.files[path].lines for path in fresh)
            if self._lines_left < 0:
                raise TooWideError

    def _reaches(self, found: Iterable[tuple[Referrer, str, bool]]) -> Iterator[Reach]:
        paths = {path for path, _ in self._listed}
        for (path, use, _, is_solid), via, confirmed in found:
            outline = outline_of(self._snapshot, path)
            unit = outline.unit_at(use.line)
            key = (path, unit.qualified_name if unit else "")
            is_own_member = unit and unit.kind in TYPE_KINDS and (path, f"{key[1]}.{use.name}") in self._listed
            if is_own_member or (use.in_import and path in paths):
                continue
            if key not in self._listed:
                self._listed.add(key)
                paths.add(path)
                yield _reach(*key, via, use, confirmed)
            if unit and is_solid and key not in self._followed and not _is_test_case(self._snapshot, path, unit):
                self._followed.add(key)
                self._frontier[outline.definition(unit)] = confirmed

    def _users(self, definition: Definition) -> list[Referrer]:
        sought = self._stand_in(definition) or definition
        found = self._without_a_flood(self._referrers(sought), sought)
        if self._distance == 1 and not found and (holder := self._holder(sought)):  # a framework may be what calls it
            self._uncalled.append(sought.symbol.qualified_name)
            return [each._replace(confirmed=False) for each in referrers(self._snapshot, holder, self._inference)]
        return found

    def _users_of_overridden(self, definition: Definition) -> Iterator[Referrer]:
        """Never confirmed: which override a call runs is decided at run time."""
        inherited = overridden(self._snapshot, definition)
        for method in inherited.methods:
            found = [each for each in self._referrers(method) if inherited.may_dispatch(self._snapshot, *each[:2])]
            if (found := self._without_a_flood(found, method)) and self._distance == 1:
                self._overridden.append(method.symbol.qualified_name)
            yield from (each._replace(confirmed=False) for each in found)

    def _referrers(self, definition: Definition) -> list[Referrer]:
        return referrers(self._snapshot, definition, self._inference, only_solid=self._distance > 1)

    def _without_a_flood(self, found: list[Referrer], sought: Definition) -> list[Referrer]:
        """The doubtful uses in tests go first, and the others only if they are still too many."""
        doubtful = {referrer for referrer in found if not referrer.is_solid}
        if not is_common(sought.symbol.name) or len(doubtful) <= _MOST_DOUBTFUL:
            return found
        in_tests = {referrer for referrer in doubtful if is_test(self._snapshot, referrer.path)}
        left_out = in_tests if len(doubtful - in_tests) <= _MOST_DOUBTFUL else doubtful
        self._doubtful.update((referrer.path, referrer.use) for referrer in left_out)
        return [referrer for referrer in found if referrer not in left_out]

    def _stand_in(self, definition: Definition) -> Definition | None:
        """A constructor is reached through its type, and so is a starting method that the language calls."""
        name = definition.symbol.name
        is_special = self._distance == 1 and name.startswith("__") and name.endswith("__")
        return self._holder(definition) if is_special or definition.symbol.kind == "constructor" else None

    def _holder(self, definition: Definition) -> Definition | None:
        outline = outline_of(self._snapshot, definition.path)
        holder = outline.named(definition.symbol.qualified_name.rpartition(".")[0]) if definition.owner else None
        return outline.definition(holder) if holder and holder.kind in TYPE_KINDS else None


def symbol_dependencies(
    snapshot: Snapshot, starts: Iterable[Definition], inference: Inference
) -> Iterator[list[Reach]]:
    """It does not go on from a type, of whose methods only those that are called matter."""
    frontier = dict.fromkeys(starts, True)
    listed = {(start.path, start.symbol.qualified_name) for start in frontier}
    while frontier:
        last, frontier, level = frontier, {}, []
        for (path, symbol, owner), was_confirmed in last.items():
            uses = [use for use in uses_in(snapshot, path) if symbol.start_line <= use.line <= symbol.end_line]
            for use, found, confirmed in referents(snapshot, path, uses, inference):
                is_field = found.symbol.kind == "property" and found.owner not in ("", owner)  # its type stands for it
                name = found.symbol.qualified_name
                key = (found.path, name.rpartition(".")[0] if is_field else name)
                is_part = found.path == path and symbol.start_line <= found.symbol.name_line <= symbol.end_line
                if key not in listed and not is_part:
                    listed.add(key)
                    level.append(_reach(*key, path, use, confirmed and was_confirmed))
                    if not is_field and found.symbol.kind not in TYPE_KINDS:
                        frontier[found] = confirmed and was_confirmed
        yield level


def _is_test_case(snapshot: Snapshot, path: str, symbol: Symbol) -> bool:
    """Nothing calls one, whereas a helper among the tests leads on to more of them."""
    is_named_so = symbol.name.lower().startswith(("test", "setup", "benchmark"))
    return symbol.kind == "test" or (is_named_so and is_test(snapshot, path, symbol.qualified_name))


def _reach(path: str, symbol: str, via: str, use: Reference, confirmed: bool) -> Reach:
    return Reach(path, symbol, via, use.line, use.column, len(use.name), confirmed)
