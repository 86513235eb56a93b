"""Results that pass to later snapshots for as long as all that was read to compute them is the same."""

from collections.abc import Callable, Mapping, Set
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar, TypeVarTuple, cast

from repomap.index.derived import Incremental
from repomap.index.links import LinkTable, links_of
from repomap.index.snapshot import Snapshot

T = TypeVar("T")
Key = TypeVarTuple("Key")

_Read = tuple[Any, ...]  # a function of a snapshot, and its other arguments
_RECORDED_METHODS = ("symbols", "strings", "prepare_strings", "of_file", "memo", "definitions_named", "routes")


def tracked(compute: Callable[[Snapshot, *Key], T]) -> Callable[[Snapshot, *Key], T]:
    """Memoise `compute` for a snapshot, and for later ones in which all that it read is the same.

    `compute` sees only the language and role of each file. If it reads anything but those, texts, lines and
    `_RECORDED_METHODS`, its result is not passed on. So keep what it reads narrow: a result that rests on
    `of_file(has_routes, path)` survives most edits to that file, and one that rests on its text survives none.
    """

    def reused_or_new(snapshot: Snapshot, /, *key: *Key) -> _Result:
        view = snapshot.memo(_view)
        earlier = view.results.get((compute, *key))
        if (result := earlier and _revalidated(snapshot, view, earlier)) is None:
            recorder = _Recorder(snapshot, view.kinds)
            value = compute(cast(Snapshot, recorder), *key)
            if not recorder.is_complete:
                return _Result(value, None, [], {}, view.revision)
            result = _result(value, recorder.reads, view.revision)
        view.results[(compute, *key)] = result
        return result

    @wraps(compute)
    def memoized(snapshot: Snapshot, /, *key: *Key) -> T:
        return cast(T, snapshot.memo(reused_or_new, *key).value)

    return memoized


class _Kind(NamedTuple):
    language: str
    role: str


class _Seen(NamedTuple):
    """What one read gave."""

    value: object
    paths: tuple[str, ...] | None  # the only files whose change can alter it; None for any


class _Result(NamedTuple):
    value: object
    paths: tuple[str, ...] | None  # of all its reads
    reads: list[tuple[_Read, _Seen]]  # in order, so that none is checked that `compute` would no longer reach
    resting_on: dict[str | None, list[int]]  # the positions of the reads, by each of their `paths`
    revision: int  # at which they were last checked


class _View(NamedTuple):
    """One snapshot's access to `_Results`, which other threads go on changing."""

    kinds: Mapping[str, _Kind]
    results: dict[_Read, _Result]
    changed_at: dict[str, int]
    revision: int


class _Results(Incremental):
    def __init__(self) -> None:
        self.results: dict[_Read, _Result] = {}
        self.changed_at: dict[str, int] = {}  # the latest revision that changed each file, or its links
        self.revision = 0
        self._links_identity: object = None

    @cached_property
    def kinds(self) -> dict[str, _Kind]:
        return {path: _Kind(file.language, file.role) for path, file in self.snapshot.files.items()}

    def view(self) -> _View:
        with self.snapshot.incremental(LinkTable) as links:
            if self._links_identity not in (None, links.identity):
                self._advance(self.kinds.keys())
            self._links_identity = links.identity
        return _View(self.kinds, self.results, self.changed_at, self.revision)

    def update(self, changed: Set[str]) -> bool:
        self._advance(changed)
        files = self.snapshot.files
        return all(self.kinds[path] == (files[path].language, files[path].role) for path in changed)

    def _advance(self, changed: Set[str]) -> None:
        self.revision += 1
        self.changed_at.update(dict.fromkeys(changed, self.revision))


class _Recorder:
    """Stands in for a snapshot, and notes what is read of it."""

    def __init__(self, snapshot: Snapshot, kinds: Mapping[str, _Kind]) -> None:
        self._snapshot = snapshot
        self.files = kinds
        self.reads: dict[_Read, _Seen] = {}
        self.is_complete = True

    def __getattr__(self, name: str) -> Any:
        if name in _RECORDED_METHODS:
            return lambda *arguments: self._record(getattr(Snapshot, name), *arguments)
        self.is_complete = False
        return getattr(self._snapshot, name)

    def text(self, path: str) -> str:
        self._record(_digest, path)
        return self._snapshot.text(path)

    def lines(self, path: str) -> object:
        self._record(_digest, path)
        return self._snapshot.lines(path)

    def _record(self, function: Callable[..., object], *arguments: object) -> object:
        value = function(self._snapshot, *arguments)
        self.reads[(function, *arguments)] = _seen(value, function, arguments)
        return value


def _view(snapshot: Snapshot) -> _View:
    with snapshot.incremental(_Results) as table:
        return table.view()


def _revalidated(snapshot: Snapshot, view: _View, earlier: _Result) -> _Result | None:
    """Return the result as of this snapshot, or None if a read that a changed file bears on now gives another value."""
    since = min(earlier.revision, view.revision)  # a thread with a later snapshot may have stored it
    affected = (path for path in earlier.resting_on if path is None or view.changed_at.get(path, 0) > since)
    moved = {}
    for at in sorted({at for path in affected for at in earlier.resting_on[path]}):
        read, old = earlier.reads[at]
        new = _seen(read[0](snapshot, *read[1:]), read[0], read[1:])
        if new.value is not old.value and new.value != old.value:
            return None
        if new.paths != old.paths:
            moved[read] = new
    if moved:
        return _result(earlier.value, dict(earlier.reads) | moved, view.revision)
    return earlier._replace(revision=view.revision)


def _result(value: object, reads: dict[_Read, _Seen], revision: int) -> _Result:
    resting_on: dict[str | None, list[int]] = {}
    for at, seen in enumerate(reads.values()):
        for path in (None,) if seen.paths is None else seen.paths:
            resting_on.setdefault(path, []).append(at)
    paths = None if None in resting_on else tuple(filter(None, resting_on))
    return _Result(value, paths, list(reads.items()), resting_on, revision)


def _seen(value: object, function: Callable[..., object], arguments: tuple[Any, ...]) -> _Seen:
    if isinstance(value, _Result):
        return _Seen(value.value, value.paths)
    if function is Snapshot.prepare_strings:  # it only saves time
        return _Seen(value, ())
    is_of_one_file = function in (_digest, Snapshot.symbols, Snapshot.strings, Snapshot.of_file)
    return _Seen(value, arguments[-1:] if is_of_one_file or arguments[:1] == (links_of,) else None)


def _digest(snapshot: Snapshot, path: str) -> str:
    return snapshot.files[path].digest
