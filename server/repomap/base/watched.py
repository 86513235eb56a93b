"""A dictionary that notes what is read of it, so that what rests on it can outlive a change to other entries."""

from collections.abc import Iterator, Mapping
from typing import TypeVar, overload

K = TypeVar("K")
V = TypeVar("V")
D = TypeVar("D")


class Watched(Mapping[K, V]):
    __slots__ = ("_asked", "_entries", "_is_read_whole")

    def __init__(self, entries: Mapping[K, V]) -> None:
        self._entries = entries
        self._asked: set[K] = set()
        self._is_read_whole = False

    def __getitem__(self, key: K) -> V:
        self._asked.add(key)
        return self._entries[key]

    def __contains__(self, key: object) -> bool:
        self._asked.add(key)  # type: ignore[arg-type]
        return key in self._entries

    @overload
    def get(self, key: K, /) -> V | None: ...

    @overload
    def get(self, key: K, /, default: D) -> V | D: ...

    def get(self, key: K, /, default: object = None) -> object:
        self._asked.add(key)
        return self._entries.get(key, default)

    def __iter__(self) -> Iterator[K]:
        self._is_read_whole = True
        return iter(self._entries)

    def __len__(self) -> int:
        self._is_read_whole = True
        return len(self._entries)

    def passes_to(self, newer: "Watched[K, V]") -> bool:
        """Return whether all that was read here is the same in `newer`, where it now counts as read too."""
        newer._asked |= self._asked
        newer._is_read_whole |= self._is_read_whole
        old, new = self._entries, newer._entries
        return old == new or not (self._is_read_whole or any(old.get(key) != new.get(key) for key in self._asked))
