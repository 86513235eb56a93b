"""What every resolver asks of a workspace, worked out once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from repomap.languages.model import WHOLE, Binding, Link, Sources


class Workspace:
    def __init__(self, sources: Sources) -> None:
        self.paths, self.facts = sources.paths, sources.facts
        self._sources, self._languages = sources, sources.languages

    def read(self, path: str) -> str:
        return (self._sources.read(path) or "").removeprefix("\ufeff") if path in self.paths else ""

    def language(self, path: str) -> str:
        return self._languages.get(path, "")

    def parsed_as(self, *languages: str) -> list[str]:
        return sorted(path for path, language in self._languages.items() if language in languages)

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def ending_with(self, tail: str) -> list[str]:
        """Return the files whose last path parts are `tail`."""
        return [path for path in self.named(name_of(tail)) if path == tail or path.endswith("/" + tail)]

    def files_in(self, folder: str) -> list[str]:
        return self._by_folder.get(folder, [])

    def first(self, candidates: Iterable[str | None]) -> str | None:
        return next((path for path in candidates if path in self.paths), None)

    def above(self, path: str, *names: str) -> str | None:
        """Return the nearest file of one of these names in the folders that hold `path`."""
        return self.first(join(folder, name) for folder in folders_above(path) for name in names)

    @cached_property
    def folders(self) -> frozenset[str]:
        found: set[str] = set()
        level = frozenset(self.paths)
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
    line: int,
    specifier: str,
    target: str,
    kind: str = "import",
    names: Iterable[str] = (),
    reexport: bool = False,
    bound: Iterable[Sequence[str]] | None = None,
) -> Link:
    """Return a link into the workspace.

    `bound` pairs each local name with its name in the target. By default `names` keep theirs, and a link without
    names opens the whole target.
    """
    names = tuple(sorted(set(names)))
    pairs = [(name, name) for name in names or [WHOLE]] if bound is None else bound
    bindings = tuple(sorted({Binding(local, target, original) for local, original in pairs}))
    return Link(line, specifier, "internal", target, kind, () if WHOLE in names else names, reexport, bindings)


def missing(line: int, specifier: str, kind: str = "import", *, is_external: bool) -> Link:
    return Link(line, specifier, "external" if is_external else "unresolved", "", kind, (), False)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def folders_above(path: str) -> Iterator[str]:
    """Yield the folders that hold a path, the nearest first and the root, which is "", last."""
    while path:
        path = folder_of(path)
        yield path


def join(folder: str, *relatives: str) -> str:
    """Return the joined path without "." and "..".

    One out of the workspace starts with "..", and so matches no file.
    """
    relative = "/".join(relatives)
    if relative and relative[0] not in "./" and relative[-1] != "/" and "/." not in relative and "//" not in relative:
        return f"{folder}/{relative}" if folder else relative  # there is nothing to take out
    parts = folder.split("/") if folder else []
    for part in relative.split("/"):
        if part == ".." and parts and parts[-1] != "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def is_within(path: str, folder: str) -> bool:
    return not folder or path.startswith(folder + "/")


def closest(path: str, candidates: Iterable[str]) -> list[str]:
    """Return the candidates that share the longest run of leading folders with `path`."""
    candidates = list(candidates)
    for folder in folders_above(path) if len(candidates) > 1 else ():
        if inside := [candidate for candidate in candidates if is_within(candidate, folder)]:
            return inside
    return candidates


def only_closest(path: str, candidates: Iterable[str]) -> str | None:
    """Return the one closest candidate, or None on a tie: a wrong edge is worse than a missing one."""
    best = closest(path, candidates)
    return best[0] if len(best) == 1 else None


class NameUse(NamedTuple):
    """A name that leads to another file without an import."""

    line: int
    name: str  # at the top of the target
    target: str
    written: str = ""  # the dotted name in the code, if that is not `name`
    original: str = ""  # the dotted name in the target, if that is not `name`

    @property
    def bound(self) -> tuple[str, str]:
        return self.written or self.name, self.original or self.name


def use_links(found: Iterable[NameUse]) -> Iterator[Link]:
    """Yield one link for each target, at its first use."""
    by_target = defaultdict(list)
    for use in sorted(found):
        by_target[use.target].append(use)
    for target, uses in by_target.items():
        names, bound = (use.name for use in uses), (use.bound for use in uses)
        yield internal(uses[0].line, uses[0].name, target, "use", names, bound=bound)
