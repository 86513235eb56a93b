"""Results that pass to later snapshots for as long as all that was read to compute them is the same."""

from collections.abc import Callable, Mapping, Set
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar, TypeVarTuple, cast

from repomap.index.derived import Incremental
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

    def reused_or_new(snapshot: Snapshot, /, *key: *Key) -> T:
        kinds, results = snapshot.memo(_tables)
        earlier = results.get((compute, *key))
        if earlier and all(_is_same(read(snapshot, *rest), old) for (read, *rest), old in earlier.reads.items()):
            return cast(T, earlier.value)
        recorder = _Recorder(snapshot, kinds)
        value = compute(cast(Snapshot, recorder), *key)
        if recorder.is_complete:
            results[(compute, *key)] = _Result(value, recorder.reads)
        return value

    @wraps(compute)
    def memoized(snapshot: Snapshot, /, *key: *Key) -> T:
        return snapshot.memo(reused_or_new, *key)

    return memoized


class _Kind(NamedTuple):
    language: str
    role: str


class _Result(NamedTuple):
    value: object
    reads: dict[_Read, object]  # in order, so that none is checked that `compute` would no longer reach


class _Results(Incremental):
    def __init__(self) -> None:
        self.results: dict[_Read, _Result] = {}

    @cached_property
    def kinds(self) -> dict[str, _Kind]:
        return {path: _Kind(file.language, file.role) for path, file in self.snapshot.files.items()}

    def update(self, changed: Set[str]) -> bool:
        files = self.snapshot.files
        return all(self.kinds[path] == (files[path].language, files[path].role) for path in changed)


class _Recorder:
    """Stands in for a snapshot, and notes what is read of it."""

    def __init__(self, snapshot: Snapshot, kinds: Mapping[str, _Kind]) -> None:
        self._snapshot = snapshot
        self.files = kinds
        self.reads: dict[_Read, object] = {}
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

    def _record(self, read: Callable[..., object], *arguments: object) -> object:
        value = self.reads[(read, *arguments)] = read(self._snapshot, *arguments)
        return value


def _tables(snapshot: Snapshot) -> tuple[dict[str, _Kind], dict[_Read, _Result]]:
    with snapshot.incremental(_Results) as table:
        return table.kinds, table.results


def _digest(snapshot: Snapshot, path: str) -> str:
    return snapshot.files[path].digest


def _is_same(new: object, old: object) -> bool:
    return new is old or new == old
