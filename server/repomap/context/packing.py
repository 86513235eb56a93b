"""Fit the most useful lines into a budget of tokens."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from repomap.context.tokens import hundredths

_USABLE_PERCENT = 88  # the rest absorbs the estimate's error
_MISSES = 8  # lines in a row that do not fit, after which none is tried


@dataclass(frozen=True, slots=True)
class Line:
    place: tuple[int, ...]  # orders the lines of a page, and tells them apart
    text: str
    needs: tuple["Line", ...] = ()  # what must come with it, such as its heading


class Page:
    """Lines are priced as they stand in a JSON string, their dearer form, so that a ceiling holds for both."""

    def __init__(self, reserved: str) -> None:
        """Start an empty page. `reserved` stands for all that is printed besides the lines."""
        self._spent = hundredths(reserved)
        self._lines: dict[tuple[int, ...], str] = {}

    def __contains__(self, line: Line) -> bool:
        return line.place in self._lines

    def add(self, line: Line, ceiling: int) -> bool:
        new = self._missing(line)
        cost = sum(hundredths(json.dumps(f"{text}\n")[1:-1]) for text in new.values())
        if new and self._spent + cost > ceiling * _USABLE_PERCENT:
            return False
        self._spent += cost
        self._lines |= new
        return True

    def fill(self, lines: Iterable[Line], ceiling: int) -> None:
        """Add as many of the `lines`, which come best first, as fit."""
        misses = 0
        for line in lines:
            if line not in self:
                misses = 0 if self.add(line, ceiling) else misses + 1
            if misses == _MISSES:
                return

    def text(self) -> str:
        return "".join(f"{self._lines[place]}\n" for place in sorted(self._lines))

    def _missing(self, line: Line) -> dict[tuple[int, ...], str]:
        if line in self:
            return {}
        missing = {line.place: line.text}
        for needed in line.needs:
            missing |= self._missing(needed)
        return missing
