"""A schema's text without its comments and strings, with its lines and brackets."""

import re
from bisect import bisect_right

from repomap.languages.schemas.formats import Format

_BRACKET = re.compile(r"[(\[{}\])]")
_OPENING_OF = {")": "(", "]": "[", "}": "{"}
_VISIBLE = re.compile(r"[^\n]")


class Layout:
    def __init__(self, text: str, format_: Format) -> None:
        self.code = re.sub(format_.not_code, _blanked, text, flags=format_.flags)
        self.first_unmatched: int | None = None
        self._flags = format_.flags
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._closing: dict[int, int] = {}
        self._pair_brackets()
        steps = sorted(
            [(at + 1, 1) for at in self._closing] + [(at, -1) for at in self._closing.values()], key=_in_order
        )
        self._offsets, self._depths = [0], [0]
        for offset, step in steps:
            self._offsets.append(offset)
            self._depths.append(self._depths[-1] + step)

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line, from 1, and the column."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1]

    def depth(self, offset: int) -> int:
        """Return how many pairs of brackets lie around the character."""
        return self._depths[bisect_right(self._offsets, offset) - 1]

    def end_of(self, start: int, ending: str) -> int:
        """Return the offset of the first `ending` outside brackets, or of the bracket that closes around `start`."""
        stops = re.compile(f"(?P<end>{ending})|{_BRACKET.pattern}", self._flags)
        while stop := stops.search(self.code, start):
            if stop["end"] is not None or stop.start() not in self._closing:
                return stop.start()
            start = self._closing[stop.start()] + 1
        return len(self.code)

    def _pair_brackets(self) -> None:
        opened: list[int] = []
        stray = []
        for found in _BRACKET.finditer(self.code):
            if found[0] not in _OPENING_OF:
                opened.append(found.start())
            elif opened and self.code[opened[-1]] == _OPENING_OF[found[0]]:
                self._closing[opened.pop()] = found.start()
            else:
                stray.append(found.start())
        self.first_unmatched = min(opened + stray, default=None)


def _in_order(step: tuple[int, int]) -> tuple[int, int]:
    return step[0], -step[1]


def _blanked(found: re.Match[str]) -> str:
    return found[0] if found.lastgroup == "code" else _VISIBLE.sub(" ", found[0])
