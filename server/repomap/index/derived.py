"""Derived data that outlives a snapshot for as long as the files that it rests on stay the same."""

import threading
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from repomap.base.cancellation import holding
from repomap.index.analysis import File
from repomap.index.strings_store import StringsStore
from repomap.index.uses_store import UsesStore

if TYPE_CHECKING:
    from repomap.index.snapshot import Snapshot

State = TypeVar("State", bound="Incremental")


class Incremental:
    """A base for tables over many files, which `Snapshot.incremental` passes from one snapshot to the next.

    A new one is made whenever files come or go. It must keep no reference to a snapshot, which would hold a read
    transaction open: `snapshot` is set only while a caller holds the tables.
    """

    snapshot: "Snapshot"

    def update(self, changed: Set[str]) -> bool:
        """Forget what rests on the `changed` files. Return False to be replaced by empty tables instead."""
        raise NotImplementedError


class _Held(NamedTuple):
    state: Incremental
    files: Mapping[str, File]
    skipped: Mapping[str, str]


class DerivedData:
    """What the snapshots of one index share. Thread-safe."""

    def __init__(self, uses: UsesStore, strings: StringsStore) -> None:
        self.uses, self.strings = uses, strings
        self.lines: dict[str, list[str]] = {}  # of some recently read texts, by digest
        self._by_file: dict[str, tuple[File, dict[object, Any]]] = {}
        self._states: dict[type, _Held] = {}
        self._compared: tuple[object, object, Set[str] | None] = None, None, None
        self._lock = threading.RLock()  # whoever holds it must not wait for a memo whose build needs it

    @cached_property
    def sibling(self) -> "DerivedData":
        """For snapshots with another set of files: it has its own tables, and shares what rests on one file."""
        sibling = DerivedData(self.uses, self.strings)
        sibling._by_file = self._by_file
        return sibling

    def values_of(self, file: File) -> dict[object, Any]:
        """Return the place for what is derived from one file, which is emptied when that file changes."""
        entry = self._by_file.get(file.path)
        if entry is None or (entry[0] is not file and entry[0] != file):
            entry = self._by_file[file.path] = (file, {})
        return entry[1]

    @contextmanager
    def hold(self, kind: type[State], snapshot: "Snapshot") -> Iterator[State]:
        """Yield the tables of this kind, brought in line with `snapshot`, to one thread at a time."""
        files, skipped = snapshot.files, snapshot.skipped
        with holding(self._lock):
            held = self._states.get(kind)
            state = held.state if held else kind()
            is_nested = hasattr(state, "snapshot")
            state.snapshot = snapshot
            try:
                if held is None or held.files is not files:
                    if held and not self._updated(held, files, skipped):
                        vars(state).clear()  # the old tables refer to themselves, and would stay until a collection
                        state = kind()
                        state.snapshot = snapshot
                    self._states[kind] = _Held(state, files, skipped)
                assert isinstance(state, kind)
                yield state
            except BaseException:  # such as a cancellation, which may leave a table half filled
                self._states.pop(kind, None)
                raise
            finally:
                if not is_nested:
                    del state.snapshot

    def _updated(self, held: _Held, files: Mapping[str, File], skipped: Mapping[str, str]) -> bool:
        changed = self._changed(held.files, files)
        return changed is not None and held.skipped == skipped and held.state.update(changed)

    def _changed(self, old: Mapping[str, File], new: Mapping[str, File]) -> Set[str] | None:
        """Return the files that differ, or None if any came or went. Each kind of table asks this in turn."""
        if self._compared[0] is not old or self._compared[1] is not new:
            changed = {path for path in new if old[path] != new[path]} if old.keys() == new.keys() else None
            for path in old.keys() - new.keys() if changed is None else ():
                self._by_file.pop(path, None)
            self._compared = old, new, changed
        return self._compared[2]
