"""Record what a function reads of a snapshot, so that a later snapshot can be asked the same."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from repomap.index.links import links_of
from repomap.index.snapshot import Snapshot

Read = tuple[Any, ...]  # a function of a snapshot, and its other arguments

_RECORDED_METHODS = ("symbols", "strings", "definitions_named", "routes")


class FileKind(NamedTuple):
    language: str
    role: str


class Seen(NamedTuple):
    """What one read gave."""

    value: object
    paths: tuple[str, ...] | None  # the only files whose change can alter it; None for any

    def differs_from(self, other: "Seen") -> bool:
        return self.value is not other.value and self.value != other.value


class Recorder:
    """Stands in for a snapshot, and notes what is read of it."""

    def __init__(self, snapshot: Snapshot, kinds: Mapping[str, FileKind]) -> None:
        self._snapshot = snapshot
        self.files = kinds
        self.reads: dict[Read, Seen] = {}
        self.is_complete = True

    def __getattr__(self, name: str) -> Any:
        if name in _RECORDED_METHODS:
            return lambda *arguments: self._record((getattr(Snapshot, name), *arguments))
        self.is_complete = False
        return getattr(self._snapshot, name)

    def memo(self, *arguments: object) -> object:
        return self._record((Snapshot.memo, *arguments))

    def of_file(self, *arguments: object) -> object:
        return self._record((Snapshot.of_file, *arguments))

    def text(self, path: str) -> str:
        self._record((_digest, path))
        return self._snapshot.text(path)

    def lines(self, path: str) -> object:
        self._record((_digest, path))
        return self._snapshot.lines(path)

    def _record(self, read: Read) -> object:
        value = read[0](self._snapshot, *read[1:])
        self.reads[read] = _seen(read, value)
        return value


def repeated(snapshot: Snapshot, read: Read) -> Seen:
    """Return what a recorded read gives in this snapshot."""
    return _seen(read, read[0](snapshot, *read[1:]))


def _seen(read: Read, value: object) -> Seen:
    if type(value) is Seen:  # a tracked result, which knows its files
        return value
    is_of_one_file = read[0] in _OF_ONE_FILE or read[1:2] == (links_of,)
    return Seen(value, read[-1:] if is_of_one_file else None)


def _digest(snapshot: Snapshot, path: str) -> str:
    return snapshot.files[path].digest


_OF_ONE_FILE: frozenset[Callable[..., object]] = frozenset(
    {_digest, Snapshot.symbols, Snapshot.strings, Snapshot.of_file}
)
