"""Each file's resolved imports, worked out when they are asked for and kept until what they rest on changes."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, TypeVar

from repomap.files import ignores, skips
from repomap.index.derived import Incremental
from repomap.index.snapshot import Snapshot
from repomap.languages import Resolver
from repomap.languages.model import Link

T = TypeVar("T")

_UNSEEN = (skips.EXCLUDED, ignores.IGNORED, ignores.IGNORED_BY_USER)  # what is ignored differs between machines
_SINGLE_LOADS = 200  # whoever wants the facts of more files than this will want them all


def links_of(snapshot: Snapshot, path: str) -> Sequence[Link]:
    """Return a file's links by line. A target may be a file whose content is skipped, and so not in `files`."""
    with snapshot.incremental(LinkTable) as table:
        return table.links(path)


def of_links(snapshot: Snapshot, build: Callable[[Sequence[Link]], T], path: str) -> T:
    """Return `build` of a file's links, which is kept for as long as they are. The caller must hold no tables.

    `tracked` would give the same, but checks each file's result again after every keystroke.
    """
    identity, kept = snapshot.memo(_identity), snapshot.of_file(_kept_with_links, path)
    if (entry := kept.get(build)) is None or entry[0] is not identity:
        entry = kept[build] = identity, build(links_of(snapshot, path))
    value: T = entry[1]
    return value


def _identity(snapshot: Snapshot) -> object:
    with snapshot.incremental(LinkTable) as table:
        return table.identity


def _kept_with_links(snapshot: Snapshot, path: str) -> dict[object, tuple[object, Any]]:
    return {}


class LinkTable(Incremental):
    def __init__(self) -> None:
        self._links: dict[str, Sequence[Link]] = {}
        self.identity = object()  # tables that rest on this one keep it, to tell when this one has been replaced

    def links(self, path: str) -> Sequence[Link]:
        if path not in self._links:
            self._links[path] = self._resolver.links(path) if self.snapshot.files[path].language else ()
        return self._links[path]

    def update(self, changed: Set[str]) -> bool:
        for path in changed:
            self._links.pop(path, None)
        self._sources.facts.forget(changed)
        return self._resolver.update(changed)

    @cached_property
    def _sources(self) -> "_Sources":
        return _Sources(self)

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self._sources)


class _Sources:
    def __init__(self, table: LinkTable) -> None:
        self._table, snapshot = table, table.snapshot
        unread = (path for path, reason in snapshot.skipped.items() if reason not in _UNSEEN and path[-1] != "/")
        self.paths = frozenset(snapshot.files).union(unread)
        self.facts = _Facts(table)

    def language(self, path: str) -> str:
        file = self._table.snapshot.files.get(path)
        return file.language if file else ""

    def read(self, path: str) -> str | None:
        snapshot = self._table.snapshot
        return snapshot.text(path) if path in snapshot.files else None


class _Facts(Mapping[str, str]):
    def __init__(self, table: LinkTable) -> None:
        self._table = table
        self._loads = 0
        self._all: dict[str, str] = {}

    def forget(self, paths: Set[str]) -> None:
        for path in paths:
            self._all.pop(path, None)

    def __getitem__(self, path: str) -> str:
        snapshot = self._table.snapshot
        if not snapshot.files[path].language:
            raise KeyError(path)
        self._loads += 1
        if self._loads == _SINGLE_LOADS:
            self._all = snapshot.all_facts()
        return self._all[path] if path in self._all else snapshot.facts(path)

    def __iter__(self) -> Iterator[str]:
        return (path for path, file in self._table.snapshot.files.items() if file.language)

    def __len__(self) -> int:
        return sum(1 for _ in self)
