"""One use of a symbol, as both search and the graph report it."""

from dataclasses import dataclass
from typing import Literal, get_args

from repomap.base.wire import Location

# How sure a use is, the least first: matched by its name; by name, with more evidence; through scopes, imports and
# declared types; by jedi.
ConfidenceName = Literal["possible", "likely", "resolved", "confirmed"]
CONFIDENCES: tuple[ConfidenceName, ...] = get_args(ConfidenceName)


@dataclass(frozen=True, slots=True)
class Usage:
    path: str
    line: int
    location: Location
    symbol: str  # the definition that holds the use, or ""
    text: str  # the line, stripped
    test: bool
    confirmed: bool  # by jedi
    confidence: ConfidenceName = "likely"
