"""The third stage: the files to which each file's imports lead."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from repomap.index.snapshot import Snapshot
from repomap.languages import Resolver
from repomap.languages.model import Link
from repomap.languages.workspace import name_of
from repomap.resolve.lookups import ALL_PATHS, LINKS, Key, group_key
from repomap.resolve.stages.outlines import offered_anywhere
from repomap.resolve.stages.versions import versions_of
from repomap.resolve.steps import Offers, Stage


class ImportResolver:
    """The languages' resolvers build tables over all files, so each file counts as making all lookups so far."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._sources = _NotedSources(snapshot)
        self._resolver = Resolver(self._sources)

    def links(self, path: str) -> tuple[list[Link], set[Key]]:
        if not self._sources.languages.get(path):
            return [], set()
        return self._resolver.links(path, self._sources.own_facts(path)), self._sources.noted


class _NotedSources:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._facts: dict[str, _NotedFacts] = {}
        self.noted = {ALL_PATHS}
        self.paths = versions_of(snapshot).keys()
        self.languages = {path: file.language for path, file in snapshot.files.items() if file.language}

    def own_facts(self, path: str) -> dict[str, Any]:
        facts: dict[str, Any] = json.loads(self._snapshot.facts(path) or "{}") if path in self.languages else {}
        return facts

    def facts(self, path: str) -> Mapping[str, Any]:
        if path not in self._facts:
            self._facts[path] = _NotedFacts(self.own_facts(path), self.noted)
        return self._facts[path]

    def read(self, path: str) -> str | None:
        self.noted.add(group_key("text", name_of(path)))
        return self._snapshot.text(path) if path in self._snapshot.files else None


class _NotedFacts(Mapping[str, Any]):
    def __init__(self, facts: dict[str, Any], noted: set[Key]) -> None:
        self._facts, self._noted = facts, noted

    def __getitem__(self, part: str) -> Any:
        self._noted.add(group_key("import fact", part))
        return self._facts[part]

    def __iter__(self) -> Iterator[str]:
        return iter(self._facts)

    def __len__(self) -> int:
        return len(self._facts)


def _offers(path: str, links: Sequence[Link]) -> Offers:
    for binding, is_passed_on in ((each, link.reexport) for link in links for each in link.bindings):
        yield from ((key, (binding, is_passed_on)) for key in ((path, binding.local), offered_anywhere(binding.local)))
    yield (path, LINKS), [link[1:] for link in links]


IMPORTS = Stage("imports", _offers)
