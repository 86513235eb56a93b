"""Blank the lines that leave something open. One unclosed bracket can otherwise swallow the rest of a file."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from repomap.languages.grammar import Grammar
from repomap.languages.source import blank

_MAX_REPAIRS = 20
_BRACKET = re.compile(rb'[()\[\]{}"]')
_OPENING_OF = {b")": b"(", b"]": b"[", b"}": b"{"}
_CLOSES_BLOCK = re.compile(rb"\s*(?:[)\]}]+|end\b)[\s;,)]*$")
_OPENS_END_BLOCK = re.compile(rb"\s*(?:def|if|unless|while|for|begin|(?:local )?function)\b|.*\bdo(?: \|[^|]*\|)?\s*$")
_CONTINUES_END_BLOCK = re.compile(rb"\s*(?:(?:end|else|els?e?if|when|in|rescue|ensure|catch|after|then|do)\b|[)\]}])")


class _Opening(NamedTuple):
    bracket: bytes
    row: int
    indent: int


def without_broken_blocks(data: bytes, grammar: Grammar) -> bytes | None:
    """Return the source with its broken blocks blanked, or None if nothing looks broken. No byte moves."""
    code = code_lines(data, grammar)
    rows = set(_unbalanced_rows(code)) or (set(_rows_without_end(code)) if grammar.closes_with_end else set())
    if not rows or len(rows) > _MAX_REPAIRS:
        return None
    lines = data.split(b"\n")
    for row in rows:
        end = _after_block(code, row)
        if end < len(code) and code[end].strip() == b"{":
            end = _after_block(code, end)
        if end < len(code) and indent_of(code[end]) == indent_of(code[row]) and _CLOSES_BLOCK.match(code[end]):
            end += 1
        while end > row + 1 and not code[end - 1].strip():
            end -= 1
        lines[row:end] = map(blank, lines[row:end])
    return b"\n".join(lines)


def code_lines(data: bytes, grammar: Grammar) -> list[bytes]:
    """Return the lines with their comments and strings blanked."""
    literals = _literals(grammar.line_comment, grammar.has_lifetimes)
    return literals.sub(lambda match: blank(match[0]), data).split(b"\n")


@cache
def _literals(line_comment: bytes, has_lifetimes: bool) -> re.Pattern[bytes]:
    patterns = [
        re.escape(line_comment) + rb"[^\n]*",
        rb'""".*?(?:"""|\Z)',
        rb"'''.*?(?:'''|\Z)",
        rb'"(?:[^"\\\n]|\\.){0,2000}+"',
        rb"'(?:[^'\\\n]|\\.){1,4}'" if has_lifetimes else rb"'(?:[^'\\\n]|\\.){0,2000}+'",
    ]
    if line_comment == b"//":
        patterns += [rb"/\*.*?(?:\*/|\Z)", rb"`[^`]*`"]
    return re.compile(b"|".join(patterns), re.DOTALL)


def _unbalanced_rows(code: list[bytes]) -> Iterator[int]:
    """Yield the rows that leave a bracket or a string open.

    Indentation tells which bracket a closing one was meant for.
    """
    openings: list[_Opening] = []
    for row, line in enumerate(code):
        indent = indent_of(line)
        for found in _BRACKET.finditer(line):
            bracket = found[0]
            if bracket == b'"':
                yield row
            elif bracket not in _OPENING_OF:
                openings.append(_Opening(bracket, row, indent))
            else:
                near = [each for each in reversed(openings[-8:]) if each.bracket == _OPENING_OF[bracket]]
                aligned = [each for each in near if each.indent == indent] if found.start() == indent_of(line) else []
                if not near or (openings[-1] not in near and not aligned):
                    yield row if not openings or openings[-1].indent < indent else openings.pop().row
                    continue
                meant = (aligned or near)[0]
                while (opening := openings.pop()) is not meant:
                    yield opening.row
                indent = min(indent, meant.indent)
    yield from (opening.row for opening in openings)


def _rows_without_end(code: list[bytes]) -> Iterator[int]:
    for row, line in enumerate(code):
        if len(line) < 200 and _OPENS_END_BLOCK.match(line) and not re.search(rb"\b(?:end|do:)|,\s*$|\) =", line):
            end = _after_block(code, row)
            if end == len(code) or indent_of(code[end]) < indent_of(line) or not _CONTINUES_END_BLOCK.match(code[end]):
                yield row


def _after_block(code: list[bytes], row: int) -> int:
    """Return the next row with code that is indented no further."""
    indent = indent_of(code[row])
    later = range(row + 1, len(code))
    return next((each for each in later if code[each].strip() and indent_of(code[each]) <= indent), len(code))


def indent_of(line: bytes) -> int:
    return len(line) - len(line.lstrip())
