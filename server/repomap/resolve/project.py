"""A snapshot as the rules of the frameworks see it. All that they read of it is noted."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar, TypeVarTuple

from repomap.frameworks.markup.model import Exposed, Group
from repomap.frameworks.model import FileFixtures, Project
from repomap.frameworks.templates import template_stem
from repomap.index.analysis import File
from repomap.index.outline import outline_of
from repomap.index.snapshot import Snapshot, per_file
from repomap.languages.model import Link, Symbol
from repomap.languages.neutral.nodes import Node
from repomap.languages.parsing import neutral_tree
from repomap.resolve.lookups import ALL_PATHS, EXISTENCE, FIXTURES, LINKS, OUTLINE, TEXT, Lookups, group_key
from repomap.resolve.stages.exposures import EXPOSURES
from repomap.resolve.stages.facts import FACTS
from repomap.resolve.stages.imports import IMPORTS
from repomap.resolve.stages.versions import tails_of, versions_of
from repomap.resolve.steps import Stage, Steps

T = TypeVar("T")
Key = TypeVarTuple("Key")


class SnapshotProject:
    """For one thread. With `keeps_lines`, a result may hold the lines of other files' symbols, and so rests on them."""

    def __init__(self, snapshot: Snapshot, steps: Steps, *, keeps_lines: bool = True) -> None:
        self.snapshot, self._steps = snapshot, steps
        self.lookups = Lookups()
        self.files = _NotedFiles(snapshot.files, self.lookups)
        self._symbols_key = TEXT if keeps_lines else OUTLINE
        self._results: dict[tuple[str, str], Any] = {}

    def result(self, stage: Stage[T], path: str) -> T | None:
        """Return what an earlier stage has made of a file. The caller notes what it reads of that."""
        if (stage.name, path) not in self._results:
            self._results[stage.name, path] = self._steps.value(stage, path)
        value: T | None = self._results[stage.name, path]
        return value

    def text(self, path: str) -> str:
        self.lookups.noted.add((path, TEXT))
        return self.snapshot.text(path)

    def tree(self, path: str) -> Node:
        self.lookups.noted.add((path, TEXT))
        return _tree(self.snapshot, path)

    def symbols(self, path: str) -> Sequence[Symbol]:
        self.lookups.noted.add((path, self._symbols_key))
        return outline_of(self.snapshot, path).symbols

    def links(self, path: str) -> Sequence[Link]:
        self.lookups.noted.add((path, LINKS))
        return self.result(IMPORTS, path) or ()

    def fixtures(self, path: str) -> FileFixtures:
        self.lookups.noted.add((path, FIXTURES))
        return facts.fixtures if (facts := self.result(FACTS, path)) else FileFixtures([], {})

    def definitions_named(self, name: str) -> Sequence[tuple[str, str, str]]:
        self.lookups.noted.add(("", name))
        return self.snapshot.definitions_named(name)

    def ending_with(self, tail: str, *, with_skipped: bool = False) -> Sequence[str]:
        last_two = "/".join(tail.split("/")[-2:])
        self.lookups.noted.add(group_key("tail", last_two))
        paths = (path for path in self._by_tail.get(last_two, ()) if with_skipped or path in self.snapshot.files)
        return [path for path in paths if tail == last_two or f"/{path}".endswith(f"/{tail}")]

    def templates(self, stem: str) -> Sequence[str]:
        self.lookups.noted.add(group_key("template", stem))
        return self._templates_by_stem.get(stem, ()) if stem else ()

    def exposed(self, group: Group, name: str) -> Sequence[Exposed]:
        self.lookups.noted.add(group_key(f"exposed {group}", name))
        return self._exposed.get((group, name), ())

    def derived(self, compute: Callable[[Project, *Key], T], *key: *Key) -> T:
        return self.lookups.shared(compute, self, *key)

    @cached_property
    def _exposed(self) -> dict[tuple[Group, str], list[Exposed]]:
        by_name = defaultdict(list)
        for exposed in self._steps.values(EXPOSURES).values():
            for each in exposed:
                by_name[each.group, each.name].append(each)
        return by_name

    @cached_property
    def _by_tail(self) -> dict[str, list[str]]:
        by_tail = defaultdict(list)
        for path in versions_of(self.snapshot):
            for tail in tails_of(path):
                by_tail[tail].append(path)
        return by_tail

    @cached_property
    def _templates_by_stem(self) -> dict[str, list[str]]:
        by_stem = defaultdict(list)
        for path in self.snapshot.files:
            by_stem[template_stem(path)].append(path)
        return by_stem


class _NotedFiles(Mapping[str, File]):
    def __init__(self, files: Mapping[str, File], lookups: Lookups) -> None:
        self._files, self._lookups = files, lookups

    def __getitem__(self, path: str) -> File:
        self._lookups.noted.add((path, EXISTENCE))
        return self._files[path]

    def __iter__(self) -> Iterator[str]:
        self._lookups.noted.add(ALL_PATHS)
        return iter(self._files)

    def __len__(self) -> int:
        self._lookups.noted.add(ALL_PATHS)
        return len(self._files)


@per_file
def _tree(snapshot: Snapshot, path: str) -> Node:
    return neutral_tree(snapshot.files[path].language, snapshot.text(path))
