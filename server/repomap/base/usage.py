"""One use of a symbol, as both search and the graph report it."""

from dataclasses import dataclass

from repomap.base.wire import Location


@dataclass(frozen=True, slots=True)
class Usage:
    path: str
    line: int
    location: Location
    symbol: str  # the definition that holds the use, or ""
    text: str  # the line, stripped
    test: bool
    confirmed: bool  # False: matched by name only
