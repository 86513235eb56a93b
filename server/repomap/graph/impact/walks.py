"""What the walks from files and from definitions have in common."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from repomap.graph.names.guesses import Confidence


class Reach(NamedTuple):
    """A row before its line is read, which only those that are listed need."""

    path: str
    symbol: str
    via: str
    line: int
    column: int = 0
    length: int = 0
    confidence: Confidence = Confidence.CONFIRMED  # of the least sure step; an import is certain


class Walk(Protocol):
    @property
    def is_done(self) -> bool: ...

    def advance(self, *, is_probe: bool) -> Iterable[Reach]:
        """Return what lies at the next distance.

        A probe only asks whether anything does, and may stop reading at the first result.
        """
