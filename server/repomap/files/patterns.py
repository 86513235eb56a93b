"""Gitignore patterns, matched as git matches them: against one entry, never against its parents.

pathspec also matches a pattern against parents, which differs from git after a negation such as `!*/`. Matching a
name at a time with fnmatch also keeps a hostile pattern from backtracking.
"""

import fnmatch
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_POSIX_CLASSES = {
    "[:alnum:]": "a-zA-Z0-9",
    "[:alpha:]": "a-zA-Z",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:space:]": " \t",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9a-fA-F",
}
_ANY_FOLDERS = None


@dataclass(frozen=True)
class _Pattern:
    steps: tuple[re.Pattern[str] | None, ...]
    negated: bool
    folders_only: bool

    def positions_after(self, names: Sequence[str]) -> set[int]:
        """Return which steps can come next once `names` are consumed."""
        positions = self._with_empty_matches({0})
        for name in names:
            ahead = set()
            for position in positions - {len(self.steps)}:
                step = self.steps[position]
                if step is _ANY_FOLDERS:
                    ahead.add(position)
                elif step.match(name):
                    ahead.add(position + 1)
            positions = self._with_empty_matches(ahead)
        return positions

    def _with_empty_matches(self, positions: set[int]) -> set[int]:
        return positions | {at + 1 for at in positions if at < len(self.steps) and self.steps[at] is _ANY_FOLDERS}


class Patterns:
    """The lines of one ignore file. Paths are relative to its folder, with "/"."""

    def __init__(self, lines: Iterable[str], *, ignore_case: bool = False) -> None:
        flags = re.IGNORECASE if ignore_case else re.NOFLAG
        self._patterns = [pattern for line in lines if (pattern := _parse(line, flags))][::-1]
        last_steps = [pattern.steps[-1] for pattern in self._patterns]
        self._any_last_step = re.compile("|".join(step.pattern for step in last_steps if step) or "(?!)", flags)

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Return whether the last pattern that matches selects the entry or is negated; None if none matches."""
        name = path.rpartition("/")[2]
        if not self._any_last_step.match(name):
            return None
        names = path.split("/")
        for pattern in self._patterns:
            last = pattern.steps[-1]
            plausible = last and last.match(name) and (is_folder or not pattern.folders_only)
            if plausible and len(pattern.steps) in pattern.positions_after(names):
                return not pattern.negated
        return None

    def covers(self, path: str) -> bool:
        """Return whether the file, or a folder above it, is selected."""
        names = path.split("/")
        return any(self.verdict("/".join(names[:end]), end < len(names)) for end in range(1, len(names) + 1))

    def reaches_into(self, folder: str) -> bool:
        """Return whether a pattern spells out a path through `folder`."""
        names = folder.split("/")
        return any(
            pattern.positions_after(names) - {len(pattern.steps)}
            for pattern in self._patterns
            if not pattern.negated and pattern.steps[0] is not _ANY_FOLDERS
        )


def _parse(line: str, flags: re.RegexFlag) -> _Pattern | None:
    stripped = line.rstrip(" ")
    line = stripped + " " if stripped.endswith("\\") and stripped != line else stripped
    negated = line.startswith("!")
    body = line.removeprefix("!").removesuffix("/")
    if not body or line.startswith("#"):
        return None
    names = body.removeprefix("/").split("/") if "/" in body else ["**", body]
    if names[-1] == "**":
        names.append("*")
    names = [name for at, name in enumerate(names) if name != "**" or at == 0 or names[at - 1] != "**"]
    try:
        steps = tuple(_ANY_FOLDERS if name == "**" else re.compile(_translate(name), flags) for name in names)
    except re.error:
        return None
    return _Pattern(steps, negated, line.endswith("/"))


def _translate(glob: str) -> str:
    for name, members in _POSIX_CLASSES.items():
        glob = glob.replace(name, members)
    glob = re.sub(r"\\(.)|\[\^", lambda m: "[!" if not m[1] else f"[{m[1]}]" if m[1] in "*?[" else m[1], glob)
    return fnmatch.translate(glob)
