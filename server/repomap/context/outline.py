"""The most important files with their signatures, within a budget."""

import heapq
import json
from collections.abc import Iterator, Mapping, Sequence

from repomap.context.importance import Importance
from repomap.context.packing import Line, Page
from repomap.context.results import Outline
from repomap.context.signatures import signatures_of
from repomap.context.tokens import estimate_tokens
from repomap.context.wording import one_line
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol

LEAST_TOKENS = 120
MOST_TOKENS = 200_000

_DECAY = 0.35  # how fast a file's further definitions lose to the first ones of lesser files
_WITHOUT_DEFINITIONS = 0.1
_LARGE = 99_999


class Listing:
    """The lines of many files, each under its path, with the best of all first."""

    def __init__(
        self, snapshot: Snapshot, importance: Importance, place: tuple[int, ...] = (), needs: tuple[Line, ...] = ()
    ) -> None:
        self._snapshot, self._importance = snapshot, importance
        self.headings = {path: Line((*place, at), one_line(path), needs) for at, path in enumerate(importance.ranks)}
        self.signatures = {
            path: signatures_of(snapshot, path, importance.demand(path), line.place, (line,))
            for path, line in self.headings.items()
        }

    def best_first(self) -> Iterator[Line]:
        return (line for _, line in heapq.merge(*map(self._scored, self.headings), key=lambda entry: -entry[0]))

    def _scored(self, path: str) -> Iterator[tuple[float, Line]]:
        rank = self._importance.ranks[path]
        if not self.signatures[path]:
            yield rank * _WITHOUT_DEFINITIONS, self.headings[path]
        for at, signature in enumerate(self.signatures[path], 1):
            yield rank * signature.weight / at**_DECAY, signature.line


def outline_of(snapshot: Snapshot, budget: int, focus: Mapping[str, Sequence[Symbol]]) -> tuple[Outline, list[str]]:
    """Return the outline and the paths in it."""
    listing = Listing(snapshot, Importance(snapshot, focus))
    page = Page(_reserved())
    for path, meant in focus.items():
        page.fill((each.line for each in listing.signatures[path] if each.symbol in meant), budget)
    if len(focus) * LEAST_TOKENS < budget:
        page.fill((listing.headings[path] for path in focus), budget)
    page.fill(listing.best_first(), budget)

    shown = [path for path, heading in listing.headings.items() if heading in page]
    included = [each.line in page for signatures in listing.signatures.values() for each in signatures]
    files, symbols = len(listing.headings), len(included)
    left_files, left_symbols = files - len(shown), symbols - sum(included)
    text = page.text() if files else "The index holds no code.\n"
    if left_files or left_symbols:
        text += _footer(left_files, files, left_symbols, symbols)
    return Outline(text, estimate_tokens(text), len(shown), sum(included), left_files, left_symbols), shown


def _footer(left_files: int, files: int, left_symbols: int, symbols: int) -> str:
    return f"Left out: {left_files} of {files} files, {left_symbols} of {symbols} definitions.\n"


def _reserved() -> str:
    counts = dict.fromkeys(("tokens", "files", "symbols", "omittedFiles", "omittedSymbols"), 999)
    return json.dumps({"text": _footer(999, 999, _LARGE, _LARGE), **counts}, indent=2)
