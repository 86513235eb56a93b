"""A template's code, put together as a program of its language, so that the language's own reader finds the uses."""

import bisect
from collections.abc import Iterator

from repomap import languages
from repomap.frameworks.markup.positions import Lines
from repomap.languages.uses.facts import Declarations, Use


class Script:
    def __init__(self, template: str) -> None:
        self._template = template
        self._parts: list[tuple[str, int | None]] = []  # each with its offset in the template, unless it is made up

    def write(self, code: str) -> None:
        self._parts.append((code, None))

    def copy(self, start: int, end: int, before: str = "", after: str = "") -> None:
        self._parts += [(before, None), (self._template[start:end], start), (after, None)]

    def extend(self, other: "Script") -> None:
        self._parts += other._parts

    def read(self, language: str) -> tuple[list[tuple[int, Use]], Declarations]:
        """Return the uses, each with its offset in the template, and what the code declares."""
        text = "".join(code for code, _ in self._parts)
        uses, lines, starts = languages.uses_in(language, text), Lines(text), list(self._starts())
        found = []
        for use in uses.in_order():
            offset = lines.offset(use.line, use.column)
            at = bisect.bisect_right(starts, offset) - 1
            if (origin := self._parts[at][1]) is not None:
                found.append((origin + offset - starts[at], use))
        return found, uses.declarations

    def _starts(self) -> Iterator[int]:
        start = 0
        for code, _ in self._parts:
            yield start
            start += len(code)
