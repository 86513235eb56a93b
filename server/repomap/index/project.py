"""A snapshot as the rules of the frameworks see it."""

import weakref
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar, TypeVarTuple

from repomap.frameworks.model import Project
from repomap.index.links import links_of
from repomap.index.snapshot import Snapshot, per_file
from repomap.index.tracking import tracked, tracked_per_file
from repomap.languages.model import Link, Symbol
from repomap.languages.neutral.nodes import Node
from repomap.languages.parsing import neutral_tree

T = TypeVar("T")
Key = TypeVarTuple("Key")


class SnapshotProject:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot: Snapshot = weakref.proxy(snapshot)  # a cycle would keep its read transaction open
        self.files = snapshot.files
        self._derived: dict[tuple[object, ...], Any] = {}  # the rules ask for one table once for each string

    def text(self, path: str) -> str:
        return self._snapshot.text(path)

    def definitions_named(self, name: str) -> Sequence[tuple[str, str, str]]:
        return self._snapshot.definitions_named(name)

    def symbols(self, path: str) -> Sequence[Symbol]:
        return self._snapshot.of_file(Snapshot.symbols, path)

    def links(self, path: str) -> Sequence[Link]:
        return self._snapshot.memo(links_of, path)

    def tree(self, path: str) -> Node:
        return _tree(self._snapshot, path)

    def ending_with(self, tail: str) -> Sequence[str]:
        parts = tuple(tail.split("/"))
        paths = self._by_last_parts.get(parts[-2:], ())
        return paths if len(parts) <= 2 else [path for path in paths if f"/{path}".endswith(f"/{tail}")]

    def derived(self, compute: Callable[[Project, *Key], T], *key: *Key) -> T:
        if (compute, *key) not in self._derived:
            self._derived[(compute, *key)] = _derived(self._snapshot, compute, *key)
        value: T = self._derived[(compute, *key)]
        return value

    def by_file(self, compute: Callable[[Project, str], T]) -> Mapping[str, T]:
        return _by_file(self._snapshot, compute)

    @cached_property
    def _by_last_parts(self) -> dict[tuple[str, ...], list[str]]:
        return _by_last_parts(self._snapshot)


@tracked
def _derived(snapshot: Snapshot, compute: Callable[[Project, *Key], T], *key: *Key) -> T:
    return compute(SnapshotProject(snapshot), *key)


@tracked_per_file
def _by_file(snapshot: Snapshot, path: str, compute: Callable[[Project, str], Any]) -> Any:
    return compute(SnapshotProject(snapshot), path)


@tracked
def _by_last_parts(snapshot: Snapshot) -> dict[tuple[str, ...], list[str]]:
    """Return the paths by their name, and by their folder's with it: hundreds of files may have one name."""
    by_parts = defaultdict(list)
    for path in snapshot.files:
        parts = tuple(path.split("/")[-2:])
        for key in {parts, parts[-1:]}:
            by_parts[key].append(path)
    return by_parts


@per_file
def _tree(snapshot: Snapshot, path: str) -> Node:
    return neutral_tree(snapshot.files[path].language, snapshot.text(path))
