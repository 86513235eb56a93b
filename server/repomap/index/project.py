"""A snapshot as the rules of the frameworks see it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from repomap.index.links import links_of
from repomap.index.snapshot import Snapshot, per_file
from repomap.languages.model import Link, Symbol
from repomap.languages.neutral.nodes import Node
from repomap.languages.parsing import neutral_tree
from repomap.languages.workspace import name_of


class SnapshotProject:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.files, self.text, self.definitions_named = snapshot.files, snapshot.text, snapshot.definitions_named

    def symbols(self, path: str) -> Sequence[Symbol]:
        return self._snapshot.of_file(Snapshot.symbols, path)

    def links(self, path: str) -> Sequence[Link]:
        return links_of(self._snapshot, path)

    def tree(self, path: str) -> Node:
        return _tree(self._snapshot, path)

    def ending_with(self, tail: str) -> Sequence[str]:
        return [path for path in self._by_name.get(name_of(tail), ()) if f"/{path}".endswith(f"/{tail}")]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self.files:
            by_name[name_of(path)].append(path)
        return by_name


@per_file
def _tree(snapshot: Snapshot, path: str) -> Node:
    return neutral_tree(snapshot.files[path].language, snapshot.text(path))
