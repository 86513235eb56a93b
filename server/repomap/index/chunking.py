"""Cut a file into the ranges that answers cite."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.languages.model import Symbol

WINDOW_LINES = 60
WINDOW_OVERLAP = 10
LONGEST_CHUNK = 40
_SHORT_DECLARATION = 4
_CALLABLES = frozenset({"function", "method", "constructor", "test"})
_DECLARATIONS = frozenset({"property", "constant", "variable", "macro", "type"})
_SUBSTANCE = re.compile(r"\b(?!end\b)\w")


class Span(NamedTuple):
    start_line: int
    end_line: int
    symbol: int  # index of the definition that the lines belong to, or -1


def windows(lines: Sequence[str]) -> list[Span]:
    starts = range(0, max(1, len(lines) - WINDOW_OVERLAP), WINDOW_LINES - WINDOW_OVERLAP)
    spans = [Span(start + 1, min(start + WINDOW_LINES, len(lines)), -1) for start in starts]
    return [span for span in spans if any(line.strip() for line in lines[span.start_line - 1 : span.end_line])]


def along_definitions(lines: Sequence[str], symbols: Sequence[Symbol]) -> list[Span]:
    """Return each definition with its doc comment, and the stretches between, in pieces of at most LONGEST_CHUNK."""
    owners = [-1] * len(lines)
    for at, symbol in enumerate(symbols):
        if _stands_alone(symbol, symbols):
            first, last = symbol.lead_line - 1, min(symbol.end_line, len(lines))
            owners[first:last] = [at] * (last - first)

    spans = []
    start = 0
    for owner, run in itertools.groupby(owners):
        end = start + len(list(run))
        spans += [Span(first + 1, last, owner) for first, last in _pieces(lines, start, end)]
        start = end
    return spans


def _stands_alone(symbol: Symbol, symbols: Sequence[Symbol]) -> bool:
    if symbol.parent >= 0:
        parent = symbols[symbol.parent]
        if parent.kind in _CALLABLES and parent.end_line - parent.start_line < LONGEST_CHUNK:
            return False
        if parent.start_line == symbol.start_line and parent.end_line == symbol.end_line:
            return False
    return symbol.kind not in _DECLARATIONS or symbol.end_line - symbol.lead_line >= _SHORT_DECLARATION


def _pieces(lines: Sequence[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        if not lines[start].strip():
            start += 1
            continue
        cut = end if end - start <= LONGEST_CHUNK else _best_cut(lines, start, end)
        last = cut
        while not lines[last - 1].strip():
            last -= 1
        if any(map(_SUBSTANCE.search, lines[start:last])):
            yield start, last
        start = cut


def _best_cut(lines: Sequence[str], start: int, end: int) -> int:
    """Return the line to cut at: near an even share, where a paragraph of little indentation begins."""
    even = start + (end - start) // math.ceil((end - start) / LONGEST_CHUNK)

    def cost(at: int) -> float:
        text = lines[at].expandtabs(4)
        code = text.lstrip()
        opens_paragraph = not lines[at - 1].strip()
        continues = not code or code.startswith(("}", ")", "]", "end", "else", "elif"))
        return len(text) - len(code) + 12 * (not opens_paragraph) + 24 * continues + abs(at - even) / 2

    return min(range(even - 10, min(even + 10, start + LONGEST_CHUNK, end - 5) + 1), key=cost)
