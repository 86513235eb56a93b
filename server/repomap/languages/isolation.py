"""Blank the statements that a grammar cannot read. One of them can otherwise turn a whole file into an error.

Statements are told apart by braces and indentation. Each is parsed alone, inside the first and last lines of the blocks
around it, and one that fails is searched for the smallest statements inside it that do.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from repomap.languages.grammar import Grammar
from repomap.languages.repair import code_lines, indent_of
from repomap.languages.source import blank
from repomap.languages.trees import Deadline, parse_tree

_PARSES_OF_THE_FILE = 8  # the budget, in bytes, so that the result does not depend on the machine
_SPARE_BYTES = 50_000
_BYTES_PER_PARSE = 100
_MAX_DEPTH = 30
_CONTINUES = re.compile(
    rb"\s*+(?:[)\]{}.,:?&|+=>]|(?:end|els?e?if|else|fi|done|esac|catch|finally|except|rescue|ensure|then|where)\b)"
)
_IS_CONTINUED = re.compile(rb"\s*+(?:(?:@|#?\[|template\b)(?!.*[;}]\s*$)|.*[,=(\\&|+]\s*$)")
_ENDS_STATEMENT = re.compile(rb"\s*+(?:#|<\?|.*[;}]\s*$)")


def has_wide_error(root: Node) -> bool:
    """Return whether an error spans lines or leaves a block open, and so may have swallowed definitions."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        if (node.is_error and node.end_point[0] > node.start_point[0]) or (
            node.is_missing and node.type in ("}", "end")
        ):
            return True
        pending += (child for child in node.children if child.has_error)
    return False


def without_unreadable_statements(data: bytes, grammar: Grammar, deadline: Deadline) -> tuple[bytes, int]:
    """Return `data` with those statements blanked, and the first row that changed. No byte moves."""
    lines = _Search(data, grammar, deadline).run()
    changed = (row for row, (old, new) in enumerate(zip(data.split(b"\n"), lines, strict=True)) if old != new)
    return b"\n".join(lines), next(changed, 0)


class _Search:
    def __init__(self, data: bytes, grammar: Grammar, deadline: Deadline) -> None:
        self._grammar = grammar
        self._deadline = deadline
        self._budget = _PARSES_OF_THE_FILE * len(data) + _SPARE_BYTES
        self._lines = data.split(b"\n")
        self._code = code_lines(data, grammar)
        self._levels = _levels(self._code)
        self._has_semicolons = 5 * sum(line.endswith(b";") for line in self._code) > len(self._levels)

    def run(self) -> list[bytes]:
        opening = b""
        for rows in self._statements(range(len(self._lines))):
            self._mend(rows, opening, b"", 0)
            if rows.start == 0 and not self._body(rows):  # such as `<?php`, without which the rest means something else
                opening = self._text(rows)
        return self._lines

    def _mend(self, rows: range, before: bytes, after: bytes, depth: int) -> None:
        if self._parses(before + self._text(rows) + after):
            return
        if depth < _MAX_DEPTH and (body := self._body(rows)):
            head, foot = range(rows.start, body.start), self._text(range(body.stop, rows.stop)) + after
            if not self._parses(
                before + self._text(head) + foot
            ):  # the fault may be in a parameter or an earlier branch
                outer = min(self._levels[row] for row in head if row in self._levels)
                self._blank(row for row in head if self._levels.get(row, outer) > outer)
            for inner in self._statements(body):
                self._mend(inner, before + self._text(head), foot, depth + 1)
            if self._parses(before + self._text(rows) + after):
                return
        self._blank(iter(rows))

    def _statements(self, rows: range) -> Iterator[range]:
        start, last = rows.start, -1
        level = None
        for row in filter(self._levels.__contains__, rows):
            if level is None:
                level = self._levels[row]
            elif self._levels[row] <= level and not _CONTINUES.match(self._code[row]) and self._is_complete(last):
                yield range(start, row)
                start, level = row, self._levels[row]
            last = row
        yield range(start, rows.stop)

    def _is_complete(self, row: int) -> bool:
        line = self._code[row][-200:]
        return bool(_ENDS_STATEMENT.match(line)) if self._has_semicolons else not _IS_CONTINUED.match(line)

    def _body(self, rows: range) -> range:
        """Return the last run of lines that lie deeper than the statement's first."""
        filled = [row for row in rows if row in self._levels]
        deeper = [self._levels[row] > self._levels[filled[0]] for row in filled]
        if not any(deeper):
            return range(0)
        first = last = len(deeper) - 1 - deeper[::-1].index(True)
        while deeper[first - 1]:
            first -= 1
        return range(filled[first], filled[last + 1] if filled[last + 1 :] else rows.stop)

    def _parses(self, text: bytes) -> bool:
        self._budget -= len(text) + _BYTES_PER_PARSE
        return self._budget < 0 or not parse_tree(self._grammar.language, text, self._deadline).has_error

    def _text(self, rows: range) -> bytes:
        return b"".join(line + b"\n" for line in self._lines[rows.start : rows.stop]) if self._budget >= 0 else b""

    def _blank(self, rows: Iterator[int]) -> None:
        for row in rows:
            self._lines[row] = blank(self._lines[row])


def _levels(code: list[bytes]) -> dict[int, tuple[int, int]]:
    """Return the depth of braces and the indentation of each line with code. Braces count only if they balance."""
    levels, depth = {}, 0
    for row, line in enumerate(code):
        if stripped := line.lstrip():
            levels[row] = depth - stripped.startswith(b"}"), indent_of(line)
            depth += line.count(b"{") - line.count(b"}")
    return {row: (0, indent) for row, (_, indent) in levels.items()} if depth else levels
