"""The most important files with their signatures, within a budget."""

import heapq
import json
from collections.abc import Iterator, Mapping, Sequence

from repomap.context.entry_points import path_prefixes, product_starts
from repomap.context.importance import Importance
from repomap.context.packing import Line, Page
from repomap.context.results import Outline
from repomap.context.signatures import signatures_of
from repomap.context.tokens import estimate_tokens
from repomap.context.wording import one_line
from repomap.graph.wording import listed
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol

LEAST_TOKENS = 120
MOST_TOKENS = 200_000

_DECAY = 0.35  # how fast a file's further definitions lose to the first ones of lesser files
_WITHOUT_DEFINITIONS = 0.1
_LARGE = 99_999
_ENTRY_TITLES = {"main": "Starts in", "route": "Serves", "command": "Commands", "job": "Jobs", "task": "Tasks"}
_MOST_ENTRY_NAMES = 4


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
    if not focus:
        page.fill(_entry_lines(snapshot, list(listing.headings)), budget // 2)
    page.fill(listing.best_first(), budget)

    shown = [path for path, heading in listing.headings.items() if heading in page]
    included = [each.line in page for signatures in listing.signatures.values() for each in signatures]
    files, symbols = len(listing.headings), len(included)
    left_files, left_symbols = files - len(shown), symbols - sum(included)
    text = page.text() if files else "The index holds no code.\n"
    if left_files or left_symbols:
        text += _footer(left_files, files, left_symbols, symbols)
    return Outline(text, estimate_tokens(text), len(shown), sum(included), left_files, left_symbols), shown


def _entry_lines(snapshot: Snapshot, ranked: Sequence[str]) -> Iterator[Line]:
    """Yield a line for each kind of entry point, which names those of the most important files."""
    starts = [start for path in ranked for start in product_starts(snapshot).get(path, ())]
    for at, (kind, title) in enumerate(_ENTRY_TITLES.items()):
        if own := [start for start in starts if start.kind == kind]:
            routes = [start.route for start in own if start.route]
            names = path_prefixes(routes) if routes else list(dict.fromkeys(start.name for start in own))
            yield Line((-1, at), one_line(f"{title}: {listed(names, _MOST_ENTRY_NAMES)}"))


def _footer(left_files: int, files: int, left_symbols: int, symbols: int) -> str:
    return f"Left out: {left_files} of {files} files, {left_symbols} of {symbols} definitions.\n"


def _reserved() -> str:
    counts = dict.fromkeys(("tokens", "files", "symbols", "omittedFiles", "omittedSymbols"), 999)
    return json.dumps({"text": _footer(999, 999, _LARGE, _LARGE), **counts}, indent=2)
