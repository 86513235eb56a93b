"""What the walks from files and from definitions have in common."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from repomap.base.usage import CONFIDENCES
from repomap.graph.impact.results import ImpactRow
from repomap.graph.names.definitions import is_test
from repomap.graph.names.guesses import Confidence
from repomap.graph.wording import excerpt
from repomap.index.snapshot import Snapshot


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


def is_in_tests(snapshot: Snapshot, reach: Reach) -> bool:
    return reach.path in snapshot.files and is_test(snapshot, reach.path, reach.symbol)


def row_of(snapshot: Snapshot, reach: Reach, distance: int, shown_in: str) -> ImpactRow:
    location = snapshot.location(shown_in, reach.line, reach.column, reach.length)
    return ImpactRow(
        reach.path,
        reach.line,
        location,
        excerpt(location.line_text),
        reach.symbol,
        distance,
        reach.via,
        test=is_in_tests(snapshot, reach),
        confirmed=reach.confidence == Confidence.CONFIRMED,
        confidence=CONFIDENCES[reach.confidence - 1],
    )
