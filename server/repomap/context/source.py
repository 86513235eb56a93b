"""The text of a definition, a file or a range of lines, as the index holds it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from repomap.base.checks import checked_count
from repomap.base.errors import InvalidRequestError
from repomap.graph.targets import places_named
from repomap.index.snapshot import Snapshot

_RANGE = re.compile(r"(.+):([0-9]{1,9})-([0-9]{1,9})")


@dataclass(frozen=True, slots=True)
class Source:
    path: str
    symbol: str
    start_line: int
    end_line: int
    text: str


def source_of(snapshot: Snapshot, name: str, relative: Callable[[str], str]) -> Source:
    """Return the lines of FILE:FIRST-LAST, or of any other target, a definition with its comments and decorators."""
    span = _RANGE.fullmatch(name)
    path, symbol = places_named(snapshot, span[1] if span else name, relative)[0]
    if (folder := relative(name)) == "." or path.startswith(f"{folder}/"):
        raise InvalidRequestError(f"{name} is a folder. Name a file or a symbol.")
    lines = snapshot.lines(path)
    if span:
        first = checked_count("the first line", int(span[2]), max(1, len(lines)))
        last = min(checked_count("the last line", int(span[3]), 10**9, first), len(lines))
    else:
        first, last = (symbol.lead_line, symbol.end_line) if symbol else (1, len(lines))
    return Source(path, symbol.qualified_name if symbol else "", first, last, "\n".join(lines[first - 1 : last]))
