"""Blank the middle of long runs of comments. At each one the grammar scans all the rest, which is quadratic."""

import re

from repomap.languages.source import blank

_KEPT_LINES = 50  # at each end, where a run may describe the file or the next definition
# A line with triple quotes may end a string instead.
_LINE = rb"[ \t]*+(?:#(?:[^\n\"']++|\"(?!\"\")|'(?!''))*+)?+\n"
_RUN = re.compile(rb"^[ \t]*+(?=#)(?:%b)++" % _LINE, re.MULTILINE)


def mask(data: bytes) -> bytes:
    return _RUN.sub(_without_middle, data)


def _without_middle(run: re.Match[bytes]) -> bytes:
    lines = run[0].splitlines(keepends=True)
    lines[_KEPT_LINES:-_KEPT_LINES] = map(blank, lines[_KEPT_LINES:-_KEPT_LINES])
    return b"".join(lines)
