"""Filters by path and language."""

import difflib
from dataclasses import dataclass

from repomap import languages
from repomap.base.errors import InvalidRequestError
from repomap.files.patterns import Patterns
from repomap.index.snapshot import Snapshot
from repomap.languages.catalog import ALIASES, VARIANTS


@dataclass(frozen=True)
class Scope:
    """The files that a search may cite; `paths` is None for all."""

    paths: frozenset[str] | None = None

    def __contains__(self, path: str) -> bool:
        return self.paths is None or path in self.paths


def scope_of(snapshot: Snapshot, patterns: tuple[str, ...], language_names: tuple[str, ...]) -> Scope:
    """Return the files in the languages that match a folder, file or gitignore-style glob; "!" leaves files out."""
    if not patterns and not language_names:
        return Scope()
    wanted_languages = {language for name in language_names for language in _languages_called(name)}
    paths = [path for path, file in snapshot.files.items() if not language_names or file.language in wanted_languages]
    if wanted := [pattern for pattern in patterns if not pattern.startswith("!")]:
        paths = _matching(paths, wanted)
    unwanted = _matching(paths, [pattern[1:] for pattern in patterns if pattern.startswith("!")])
    return Scope(frozenset(paths).difference(unwanted))


def _matching(paths: list[str], patterns: list[str]) -> list[str]:
    plain = [pattern.replace("\\", "/").removeprefix("./").strip("/") for pattern in patterns]
    if "" in plain or "." in plain:
        return paths
    folders = tuple(f"{pattern}/" for pattern in plain)  # taken literally first, for names such as app/[id]
    globs = Patterns(pattern for pattern in plain if "/" not in pattern or set(pattern) & set("*?["))
    return [path for path in paths if f"{path}/".startswith(folders) or (globs and globs.covers(path))]


def _languages_called(name: str) -> tuple[str, ...]:
    name = ALIASES.get(name.lower(), name.lower())
    known = (*languages.LANGUAGES, "text")
    if name not in known:
        nearest = difflib.get_close_matches(name, known, n=1)
        hint = f"Did you mean {nearest[0]}?" if nearest else f"Choose from {', '.join(sorted(known))}."
        raise InvalidRequestError(f"`language`: {name!r} is not a language that repomap knows. {hint}")
    return ("",) if name == "text" else (name, *VARIANTS.get(name, ()))
