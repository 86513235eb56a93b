"""One use of a symbol, as both search and the graph report it."""

from dataclasses import dataclass
from typing import Literal, get_args

from repomap.base.wire import Location

# How sure a use is, the least first. Two are guesses: by its name; by name, with more evidence. Two are known: through
# scopes, imports and declared types; as an import, or by jedi.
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
    confidence: ConfidenceName


def guess_mark(confidence: ConfidenceName) -> str:
    """Return the word that marks a guess wherever one shows; "" for what is known."""
    return confidence if confidence in ("possible", "likely") else ""
