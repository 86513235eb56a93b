"""Which files and definitions matter most: personalised PageRank over imports and references."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from repomap.context.uses import Viewer, Words, used, viewers_of, words_of
from repomap.index.analysis import File
from repomap.index.snapshot import Snapshot
from repomap.languages import PROGRAMMING_LANGUAGES

_DAMPING = 0.85
_ROUNDS = 30
_BACKFLOW = 0.35  # without it all rank drains into leaf utilities, and none stays with the code that ties them together
_BACKGROUND = 0.02  # of the restarts land outside a focus
_BARE_IMPORT = 0.5  # the weight of an import whose names show nowhere; one used name weighs 1
_OUTSIDE_USE = 0.7  # a use in a test or an example, against one in an average file
_MOST_OUTSIDE_LINES = 150_000
_MOST_FILES_READ = 4_000  # in a larger workspace, only the names that imports spell out count


class Use(NamedTuple):
    viewer: Viewer
    symbols: tuple[int, ...]  # positions in the used file


def code_files(snapshot: Snapshot) -> list[File]:
    return [file for file in snapshot.files.values() if file.language in PROGRAMMING_LANGUAGES]


def source_files(snapshot: Snapshot) -> Collection[str]:
    """The implementation, or all code where there is nothing but tests and examples."""
    return snapshot.memo(_source_files)


def uses_of(snapshot: Snapshot, path: str, users: Collection[str]) -> list[Use]:
    symbols = snapshot.symbols(path)
    reads = len(source_files(snapshot)) <= _MOST_FILES_READ
    uses = []
    for viewer in viewers_of(snapshot, path):
        if viewer.path in users:
            words = words_of(snapshot, viewer.path) if reads else Words(viewer.names or frozenset(), frozenset())
            if (positions := tuple(used(symbols, viewer, words))) or viewer.is_direct:
                uses.append(Use(viewer, positions))
    return uses


def demand_of(uses: Iterable[Use], weigh: Callable[[str], float] = lambda user: 1) -> dict[int, float]:
    demand: dict[int, float] = {}
    for use in uses:
        for at in use.symbols:
            demand[at] = demand.get(at, 0) + weigh(use.viewer.path)
    return demand


class Importance:
    def __init__(self, snapshot: Snapshot, focus: Collection[str] = ()) -> None:
        sources = source_files(snapshot)
        self._snapshot = snapshot
        self._outside_weight = _OUTSIDE_USE * (_BACKGROUND if focus else 1) / max(1, len(sources))
        paths = dict.fromkeys([*sources, *focus])
        self.uses = snapshot.memo(source_uses) if len(paths) == len(sources) else _uses_among(snapshot, paths)
        restarts = {path: math.sqrt(snapshot.files[path].lines + 1) for path in paths}
        if focus:
            lift = sum(restarts.values()) / _BACKGROUND / sum(restarts[path] for path in focus)
            restarts |= {path: restarts[path] * lift for path in focus}
        self.ranks = _page_rank(restarts, self._weights(bool(focus)))

    def demand(self, path: str) -> dict[int, float]:
        """For the symbols of a file. Tests and examples move no rank, but show which symbols are the way in."""
        uses = [*self.uses[path], *uses_of(self._snapshot, path, self._snapshot.memo(outside_users))]
        demand = demand_of(uses, lambda user: self.ranks.get(user, self._outside_weight))
        # A method that is inherited, or called on a fixture, is used where its type is never named.
        calls = self._snapshot.memo(_outside_calls)
        for at, symbol in enumerate(self._snapshot.symbols(path) if demand and calls else ()):
            if symbol.kind == "method" and symbol.parent in demand:
                demand[at] = max(demand.get(at, 0), calls.get(symbol.name, 0) * self._outside_weight)
        return demand

    def _weights(self, is_focused: bool) -> Mapping[str, Mapping[str, float]]:
        weights: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        for path, uses in self.uses.items():
            for use in uses:
                weight = math.sqrt(len(use.symbols)) or _BARE_IMPORT
                # What everyone imports says little about a focus.
                weights[use.viewer.path][path] += weight / (math.sqrt(len(uses)) if is_focused else 1)
                weights[path][use.viewer.path] += _BACKFLOW * weight / math.sqrt(len(uses))
        return weights


def _page_rank(restarts: Mapping[str, float], weights: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """Best first. Sums run in a fixed order, so the result is the same on every run."""
    total = sum(restarts.values()) or 1
    # A file with only faint links passes on less than all its rank.
    outflow = {path: max(1.0, sum(targets.values())) for path, targets in weights.items()}
    ranks = {path: share / total for path, share in restarts.items()}
    for _ in range(_ROUNDS):
        following = dict.fromkeys(ranks, 0.0)
        for path, targets in weights.items():
            flow = _DAMPING * ranks[path] / outflow[path]
            for target, weight in targets.items():
                following[target] += flow * weight
        rest = (1 - sum(following.values())) / total
        ranks = {path: rank + rest * restarts[path] for path, rank in following.items()}
    return dict(sorted(((path, round(rank, 12)) for path, rank in ranks.items()), key=lambda e: (-e[1], e[0])))


def _source_files(snapshot: Snapshot) -> dict[str, None]:
    code = code_files(snapshot)
    return dict.fromkeys([file.path for file in code if file.role == "code"] or [file.path for file in code])


def outside_users(snapshot: Snapshot) -> set[str]:
    """Tests and examples, unless they are too long to read for a ranking."""
    files = [file for file in snapshot.files.values() if file.role in ("test", "example")]
    is_short = sum(file.lines for file in files) <= _MOST_OUTSIDE_LINES
    return {file.path for file in files if is_short and file.path not in source_files(snapshot)}


def _outside_calls(snapshot: Snapshot) -> dict[str, float]:
    """How many tests and examples use each method's name, shared among the definitions of that name."""
    users = Counter(name for path in snapshot.memo(outside_users) for name in words_of(snapshot, path).members)
    sources = source_files(snapshot) if users else ()
    definitions = Counter(symbol.name for path in sources for symbol in snapshot.symbols(path))
    return {name: users[name] / count for name, count in definitions.items() if name in users}


def source_uses(snapshot: Snapshot) -> dict[str, list[Use]]:
    return _uses_among(snapshot, source_files(snapshot))


def _uses_among(snapshot: Snapshot, paths: Collection[str]) -> dict[str, list[Use]]:
    return {path: uses_of(snapshot, path, paths) for path in paths}
