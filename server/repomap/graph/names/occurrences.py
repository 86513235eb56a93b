"""Where a name is used, and what each use of it may mean."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.graph.names.definitions import SymbolKey
from repomap.graph.names.resolver import Meaning, UseResolver
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.index.tracking import tracked
from repomap.languages.rules import rules_of
from repomap.languages.uses.facts import Expression

_NAMES_AT_ONCE = 100  # other requests wait for the resolver meanwhile
_LEAST_LOOKUPS = 200
_FILES_PER_LOOKUP = 20


class Site(NamedTuple):
    """The places in one file that hold the same expression."""

    path: str
    name: str
    expression: Expression
    meaning: Meaning | None


class Occurrences(NamedTuple):
    """What is known of all uses of one name."""

    by_target: dict[SymbolKey, list[Site]]
    open: list[Site]  # on receivers of unknown type


class Exclusions:
    """Files whose uses one walk no longer needs, and that are therefore not resolved. Files are only ever added."""

    def __init__(self) -> None:
        self.paths: set[str] = set()
        self.occurrences: dict[tuple[str, str], Occurrences] = {}


def occurrences_of(snapshot: Snapshot, name: str, family: str, without: Exclusions | None = None) -> Occurrences:
    """Return a name's uses. They may or may not include those in the excluded files."""
    if not (without and without.paths):
        return _occurrences(snapshot, name, family)
    if (name, family) not in without.occurrences:
        without.occurrences[name, family] = _resolved_occurrences(snapshot, name, family, without.paths)
    return without.occurrences[name, family]


@per_snapshot
def _occurrences(snapshot: Snapshot, name: str, family: str) -> Occurrences:
    return _resolved_occurrences(snapshot, name, family, frozenset())


def _resolved_occurrences(snapshot: Snapshot, name: str, family: str, excluded: Set[str]) -> Occurrences:
    paths = snapshot.memo(_FilesByName, family).using(snapshot, name, excluded) if family else ()
    occurrences = Occurrences({}, [])
    for site in resolved_sites(snapshot, [(path, name) for path in paths]):
        if site.meaning:
            occurrences.by_target.setdefault(site.meaning.key, []).append(site)
        else:
            occurrences.open.append(site)
    return occurrences


def resolved_sites(snapshot: Snapshot, names: Sequence[tuple[str, str]]) -> Iterator[Site]:
    """Yield a site for each meaning of each use of a name in a file, and one without a meaning for each open use."""
    for start in range(0, len(names), _NAMES_AT_ONCE):
        with snapshot.incremental(UseResolver) as resolver:
            batch = [
                (path, name, resolver.resolutions(path, name)) for path, name in names[start : start + _NAMES_AT_ONCE]
            ]
        for path, name, resolutions in batch:
            for expression, (meanings, is_open) in resolutions.items():
                for meaning in (*meanings, None) if is_open else meanings:
                    yield Site(path, name, expression, meaning)


@per_snapshot
def files_with_name(snapshot: Snapshot, name: str, family: str) -> list[str]:
    """Return the files of one family of languages that may use `name`, in order of path."""
    members = _family_members(snapshot, family)
    return [path for path in snapshot.files_with_identifier(name) if path in members]


@tracked
def _family_members(snapshot: Snapshot, family: str) -> dict[str, None]:
    return {path: None for path, file in snapshot.files.items() if rules_of(file.language).family == family}


class _FilesByName:
    """Finds the files that use a name: by the index's words, or once very many are asked for, by all files' uses."""

    def __init__(self, snapshot: Snapshot, family: str) -> None:
        self._family = family
        self._lookups_left = max(_LEAST_LOOKUPS, len(snapshot.files) // _FILES_PER_LOOKUP)

    def using(self, snapshot: Snapshot, name: str, excluded: Set[str]) -> Sequence[str]:
        self._lookups_left -= 1
        if self._lookups_left < 0:
            return [path for path in snapshot.memo(_files_by_name, self._family).get(name, ()) if path not in excluded]
        paths = [path for path in files_with_name(snapshot, name, self._family) if path not in excluded]
        snapshot.prepare_uses(paths)
        return [path for path in paths if name in snapshot.uses(path).by_name]


def _files_by_name(snapshot: Snapshot, family: str) -> dict[str, list[str]]:
    paths = _family_members(snapshot, family)
    snapshot.prepare_uses(paths)
    by_name: dict[str, list[str]] = {}
    for path in paths:
        check_cancelled()
        for name in snapshot.uses(path).by_name:
            by_name.setdefault(name, []).append(path)
    return by_name
