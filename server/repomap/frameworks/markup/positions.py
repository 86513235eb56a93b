"""From an offset in a text to its line and column, and back."""

import bisect
import itertools


class Lines:
    def __init__(self, text: str) -> None:
        self._starts = list(itertools.accumulate((len(line) + 1 for line in text.split("\n")), initial=0))

    def line(self, offset: int) -> int:
        return bisect.bisect_right(self._starts, offset)

    def place(self, offset: int) -> tuple[int, int]:
        line = self.line(offset)
        return line, offset - self._starts[line - 1]

    def offset(self, line: int, column: int = 0) -> int:
        return self._starts[min(line, len(self._starts)) - 1] + column
