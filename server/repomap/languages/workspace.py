"""What every resolver asks of a workspace, worked out once."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from repomap.languages.model import Link, Sources


class Workspace:
    def __init__(self, sources: Sources) -> None:
        self.paths = sources.paths
        self._sources = sources
        self._parsed = sources.facts
        self._facts: dict[str, dict[str, Any]] = {}

    def read(self, path: str) -> str:
        return (self._sources.read(path) or "").removeprefix("\ufeff") if path in self.paths else ""

    def language(self, path: str) -> str:
        return self._parsed.get(path, ("", ""))[0]

    def facts(self, path: str) -> dict[str, Any]:
        if path not in self._facts:
            self._facts[path] = json.loads(self._parsed.get(path, ("", ""))[1] or "{}")
        return self._facts[path]

    def parsed_as(self, *languages: str) -> list[str]:
        return sorted(path for path in self._parsed if self._parsed[path][0] in languages)

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def ending_with(self, tail: str) -> list[str]:
        """The files whose last path parts are `tail`."""
        return [path for path in self.named(name_of(tail)) if path == tail or path.endswith("/" + tail)]

    def files_in(self, folder: str) -> list[str]:
        return self._by_folder.get(folder, [])

    def first(self, candidates: Iterable[str | None]) -> str | None:
        return next((path for path in candidates if path in self.paths), None)

    def above(self, path: str, *names: str) -> str | None:
        """The nearest file of one of these names in the folders that hold `path`."""
        return self.first(join(folder, name) for folder in folders_above(path) for name in names)

    @cached_property
    def folders(self) -> frozenset[str]:
        found: set[str] = set()
        level = self.paths
        while level := frozenset(map(folder_of, level)) - found:
            found |= level
        return frozenset(found)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in sorted(self.paths):
            by_name[name_of(path)].append(path)
        return dict(by_name)

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        by_folder = defaultdict(list)
        for path in sorted(self.paths):
            by_folder[folder_of(path)].append(path)
        return dict(by_folder)


def internal(
    line: int, specifier: str, target: str, kind: str = "import", names: Iterable[str] = (), reexport: bool = False
) -> Link:
    return Link(line, specifier, "internal", target, kind, tuple(sorted(set(names))), reexport)


def missing(line: int, specifier: str, kind: str = "import", *, is_external: bool) -> Link:
    return Link(line, specifier, "external" if is_external else "unresolved", "", kind, (), False)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def folders_above(path: str) -> Iterator[str]:
    """Nearest first, ending with the root, which is ""."""
    while path:
        path = folder_of(path)
        yield path


def join(folder: str, *relatives: str) -> str:
    """Without "." and "..", except that a path out of the workspace starts with "..", and so matches no file."""
    parts = folder.split("/") if folder else []
    for part in "/".join(relatives).split("/"):
        if part == ".." and parts and parts[-1] != "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def is_within(path: str, folder: str) -> bool:
    return not folder or path.startswith(folder + "/")


def closest(path: str, candidates: Iterable[str]) -> list[str]:
    """The candidates that share the longest run of leading folders with `path`."""
    candidates = list(candidates)
    for folder in folders_above(path) if len(candidates) > 1 else ():
        if inside := [candidate for candidate in candidates if is_within(candidate, folder)]:
            return inside
    return candidates


def only_closest(path: str, candidates: Iterable[str]) -> str | None:
    """None on a tie: a wrong edge is worse than a missing one."""
    best = closest(path, candidates)
    return best[0] if len(best) == 1 else None


def use_links(found: Iterable[tuple[int, str, str]]) -> Iterator[Link]:
    """One link for each target, at its first use, from the line, the name and the target of every use."""
    uses = defaultdict(list)
    for line, name, target in sorted(found):
        uses[target].append((line, name))
    for target, each in uses.items():
        yield internal(*each[0], target, "use", (name for _, name in each))
