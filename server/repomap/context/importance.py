"""Which files and definitions matter most: personalised PageRank over imports and references."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from repomap.context.entry_points import product_starts
from repomap.context.file_usage import FileUsage, usages_by
from repomap.frameworks.stock import is_stock
from repomap.index.analysis import File
from repomap.index.snapshot import Snapshot
from repomap.languages import PROGRAMMING_LANGUAGES

_DAMPING = 0.85
_ROUNDS = 30
_BACKFLOW = 0.35  # without it all rank drains into leaf utilities, and none stays with the code that ties them together
_BACKGROUND = 0.02  # of the restarts land outside a focus
_ENTRY_LIFT = 6  # a file with entry points gets up to this many times its share of the restarts
_STOCK = 0.05  # what is left of the rank of generated code and of a UI kit
_BARE_IMPORT = 0.5  # the weight of an import whose names show nowhere; one used name weighs 1
_OUTSIDE_USE = 0.7  # a use in a test or an example, against one in an average file


def code_files(snapshot: Snapshot) -> list[File]:
    return [file for file in snapshot.files.values() if file.language in PROGRAMMING_LANGUAGES]


def source_files(snapshot: Snapshot) -> Collection[str]:
    """Return the implementation, or all code where there is nothing but tests and examples."""
    return snapshot.memo(_source_files)


def demand_of(usages: Iterable[FileUsage], weigh: Callable[[str], float] = lambda user: 1) -> dict[int, float]:
    demand: dict[int, float] = {}
    for usage in usages:
        for at in usage.symbols:
            demand[at] = demand.get(at, 0) + weigh(usage.user)
    return demand


class Importance:
    def __init__(self, snapshot: Snapshot, focus: Collection[str] = ()) -> None:
        sources = source_files(snapshot)
        self._snapshot = snapshot
        self._outside_weight = _OUTSIDE_USE * (_BACKGROUND if focus else 1) / max(1, len(sources))
        paths = dict.fromkeys([*sources, *focus])
        self.usages = snapshot.memo(source_usages) if len(paths) == len(sources) else _usages_among(snapshot, paths)
        restarts = {path: math.sqrt(snapshot.files[path].lines + 1) for path in paths}
        self._starts = product_starts(snapshot)
        if entered := [path for path in self._starts if path in restarts]:
            lift = min(_ENTRY_LIFT, 1 + sum(restarts.values()) / sum(restarts[path] for path in entered))
            restarts |= {path: restarts[path] * lift for path in entered}
        stock = snapshot.memo(_stock_files).difference(focus)
        restarts |= {path: restarts[path] * _STOCK for path in stock}
        if focus:
            lift = sum(restarts.values()) / _BACKGROUND / sum(restarts[path] for path in focus)
            restarts |= {path: restarts[path] * lift for path in focus}
        ranks = _page_rank(restarts, self._weights(bool(focus), stock))
        ranks |= {path: ranks[path] * _STOCK for path in stock}
        self.ranks = dict(sorted(ranks.items(), key=lambda entry: (-round(entry[1], 12), entry[0])))

    def demand(self, path: str) -> dict[int, float]:
        """Return how much each symbol of a file is used. Tests and examples move no rank, but show the way in."""
        usages = [*self.usages[path], *self._snapshot.memo(outside_usages).get(path, ())]
        demand = demand_of(usages, lambda user: self.ranks.get(user, self._outside_weight))
        handlers = {start.handler.symbol for start in self._starts.get(path, ())}
        most = max(demand.values(), default=1)  # the world outside uses a handler as much as anything is used
        symbols = self._snapshot.symbols(path) if handlers else ()
        return demand | {at: most for at, symbol in enumerate(symbols) if symbol in handlers}

    def _weights(self, is_focused: bool, stock: Collection[str]) -> Mapping[str, Mapping[str, float]]:
        weights: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        for path, usages in self.usages.items():
            for usage in usages:
                weight = math.sqrt(len(usage.symbols)) or _BARE_IMPORT
                weight *= _STOCK if path in stock or usage.user in stock else 1
                # What everyone imports says little about a focus.
                weights[usage.user][path] += weight / (math.sqrt(len(usages)) if is_focused else 1)
                weights[path][usage.user] += _BACKFLOW * weight / math.sqrt(len(usages))
        return weights


def _page_rank(restarts: Mapping[str, float], weights: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """Return the ranks. Sums run in a fixed order, so the result is the same on every run."""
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
    return {path: round(rank, 12) for path, rank in ranks.items()}


def _source_files(snapshot: Snapshot) -> dict[str, None]:
    code = code_files(snapshot)
    return dict.fromkeys([file.path for file in code if file.role == "code"] or [file.path for file in code])


def _stock_files(snapshot: Snapshot) -> set[str]:
    return {path for path in source_files(snapshot) if is_stock(path, snapshot.text)}


def source_usages(snapshot: Snapshot) -> dict[str, list[FileUsage]]:
    """Return how the implementation uses each of its files."""
    return _usages_among(snapshot, source_files(snapshot))


def outside_usages(snapshot: Snapshot) -> dict[str, list[FileUsage]]:
    """Return how tests and examples use each file."""
    files = [file for file in code_files(snapshot) if file.role in ("test", "example")]
    return usages_by(snapshot, [file.path for file in files if file.path not in source_files(snapshot)])


def _usages_among(snapshot: Snapshot, paths: Collection[str]) -> dict[str, list[FileUsage]]:
    usages = usages_by(snapshot, paths)
    return {path: usages.get(path, []) for path in paths}
