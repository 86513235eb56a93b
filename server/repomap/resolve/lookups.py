"""What resolving a file has looked up in other files, found or not. A change to any of it has it resolved again."""

import zlib
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar, TypeVarTuple, overload

T = TypeVar("T")
V = TypeVar("V")
Arguments = TypeVarTuple("Arguments")

Key = tuple[str, str]  # a path, or "" for the whole workspace, and a name

# Names for more than one entry of a file. No identifier starts with "/".
EXISTENCE, TEXT, OUTLINE, DECLARATIONS, LINKS, FIXTURES = "/is", "/text", "/outline", "/types", "/links", "/fixtures"
EFFECTS = "/effects"
ALL_PATHS: Key = ("", "/paths")


def group_key(group: str, name: str) -> Key:
    """Return the key for all that any file has in a group under one name, such as the templates with one stem."""
    return "", f"/{group} {name}"


@lru_cache(200_000)
def hashed(key: Key) -> int:
    """Return a key as it is stored. Two keys with one hash only cost some needless resolving."""
    return zlib.crc32(f"{key[0]}//{key[1]}".encode())


class Lookups:
    """The keys that have been noted for the file at hand."""

    def __init__(self) -> None:
        self.noted: set[Key] = set()
        self._shared: dict[Hashable, tuple[Any, set[Key]]] = {}

    def take(self) -> set[Key]:
        """Return the keys, and start on the next file."""
        noted, self.noted = self.noted, set()
        return noted

    def shared(self, compute: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Return `compute(*arguments)`, computed once for all files. Each of them counts as making its lookups."""
        key = (compute, *arguments)
        if (entry := self._shared.get(key)) is None:
            outer = self.take()
            entry = self._shared[key] = compute(*arguments), self.noted
            self.noted = outer
        self.noted |= entry[1]
        value: T = entry[0]
        return value


class NotedEntries(Mapping[str, V]):
    """One file's entries by name. Reading one notes its name, and going through them notes `whole`."""

    __slots__ = ("_entries", "_lookups", "_path", "_whole")

    def __init__(self, lookups: Lookups, path: str, whole: str, entries: Mapping[str, V]) -> None:
        self._lookups, self._path, self._whole, self._entries = lookups, path, whole, entries

    def __getitem__(self, name: str) -> V:
        self._lookups.noted.add((self._path, name))
        return self._entries[name]

    def __contains__(self, name: Any) -> bool:
        self._lookups.noted.add((self._path, name))
        return name in self._entries

    @overload
    def get(self, name: str, /) -> V | None: ...

    @overload
    def get(self, name: str, /, default: T) -> V | T: ...

    def get(self, name: str, /, default: object = None) -> object:
        self._lookups.noted.add((self._path, name))
        return self._entries.get(name, default)

    def __iter__(self) -> Iterator[str]:
        self._lookups.noted.add((self._path, self._whole))
        return iter(self._entries)

    def __len__(self) -> int:
        self._lookups.noted.add((self._path, self._whole))
        return len(self._entries)
