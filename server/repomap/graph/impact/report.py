"""Run the walks from the starting places, as far as was asked or as stays readable."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from repomap.graph.file_graph import DOCUMENT_LINK, file_graph
from repomap.graph.impact.file_walks import FileDependencies, FileDependents
from repomap.graph.impact.results import Impact, ImpactRow, Reach
from repomap.graph.impact.symbol_walks import SymbolDependents, TooWideError, symbol_dependencies
from repomap.graph.names.definitions import Definition, is_test, outline_of
from repomap.graph.names.dialects import dialect_of, is_header
from repomap.graph.names.inference import Inference
from repomap.graph.targets import Place, Target
from repomap.graph.wording import counted, excerpt
from repomap.index.snapshot import Snapshot


class _Limits(NamedTuple):
    """How far a walk goes when no depth is given, in rows."""

    enough: int  # with this many it takes no further distance
    most: int  # nor one that would end above this


_WEIGHT_OF_A_TEST = 0.2
_MOST_TESTS_OF_A_FILE = 3
_DEPENDENTS = _Limits(40, 150)
_DEPENDENCIES = _Limits(15, 40)


class _Listing(NamedTuple):
    levels: list[list[Reach]]
    is_complete: bool


def impact_of(
    snapshot: Snapshot,
    target: Target,
    starts: Sequence[Place],
    depth: int | None,
    inference: Inference,
    gone: Set[Place] = frozenset(),
) -> Impact:
    """`gone` are those of `starts` that have been deleted: they have dependents, but no lines to cite."""
    files = sorted({place.path for place in starts if place.symbol is None})
    definitions = {place: outline_of(snapshot, place.path).definition(place.symbol) for place in starts if place.symbol}
    detached = [definition for path in files for definition in _detached(snapshot, path)]
    deleted = {place.path for place in gone if place.symbol is None}

    users = SymbolDependents(snapshot, definitions.values(), inference, depth or 1)
    upward = _merged(
        FileDependents(snapshot, files),
        users,
        _by_file(snapshot, iter(SymbolDependents(snapshot, detached, inference, 1)), files),
    )
    remaining = [definition for place, definition in definitions.items() if place not in gone]
    downward = _merged(
        FileDependencies(snapshot, set(files) - deleted), symbol_dependencies(snapshot, remaining, inference)
    )
    upward, downward = _begun(upward), _begun(downward)  # so that jedi's time goes to the nearest of both first
    reached = _taken(snapshot, upward, set(files), depth, _DEPENDENTS)
    needed = _taken(snapshot, downward, set(files), depth, _DEPENDENCIES)

    rows = [_row(snapshot, reach, distance, reach.path) for distance, reach in _numbered(reached)]
    graph = file_graph(snapshot)
    links = [edge for path in files for edge in graph.incoming.get(path, ()) if edge.kind == DOCUMENT_LINK]
    return Impact(
        target,
        dependents=tuple(row for row in rows if not row.test),
        dependencies=tuple(
            _row(snapshot, reach, at, reach.via) for at, reach in _numbered(needed) if reach.via not in deleted
        ),
        tests=tuple(row for row in rows if row.test),
        coverage=graph.coverage,
        notice=" ".join(filter(None, (_limit_notice(reached, needed), users.notice, inference.notice))),
        complete=reached.is_complete,
        documents=tuple(
            _row(snapshot, Reach(edge.from_, "", edge.to, edge.line), 1, edge.from_)
            for edge in links
            if edge.from_ not in deleted
        ),
    )


def _detached(snapshot: Snapshot, path: str) -> list[Definition]:
    """What callers reach without importing the file: C's functions, and the methods of Go, Rust and Swift."""
    dialect, outline = dialect_of(snapshot.files[path].language), outline_of(snapshot, path)
    if dialect == "c" and not is_header(path):
        symbols = [
            s for s in outline.symbols if s.kind in ("function", "method") and not s.signature.startswith("static ")
        ]
    elif dialect in ("go", "rust", "swift") and not is_test(snapshot, path):
        symbols = [symbol for symbol in outline.symbols if symbol.kind == "method"]
    else:
        return []
    return [found for found in map(outline.definition, symbols) if found.owner not in outline.importable]


def _by_file(snapshot: Snapshot, walk: Iterator[list[Reach]], starts: Sequence[str]) -> Iterator[list[Reach]]:
    """The files of a walk's first distance, and then whatever imports them."""
    first = [reach._replace(symbol="") for reach in next(walk, []) if reach.path not in starts]
    yield first
    for level in FileDependents(snapshot, (reach.path for reach in first)):
        yield [reach._replace(confirmed=False) for reach in level]


def _merged(*walks: Iterable[list[Reach]]) -> Iterator[list[Reach]]:
    for levels in itertools.zip_longest(*walks):
        yield [reach for level in levels for reach in level or ()]


def _begun(walk: Iterator[list[Reach]]) -> Iterator[list[Reach]]:
    return itertools.chain([next(walk, [])], walk)


def _taken(
    snapshot: Snapshot, walk: Iterable[list[Reach]], starts: Set[str], depth: int | None, limits: _Limits
) -> _Listing:
    levels: list[list[Reach]] = []
    seen: set[tuple[str, str]] = set()
    count = 0.0
    with contextlib.suppress(TooWideError):
        for found in walk:
            level = list(_fresh(snapshot, _with_tests_gathered(snapshot, found) if levels else found, starts, seen))
            is_full = len(levels) == depth or (depth is None and count >= limits.enough)
            count += sum(_WEIGHT_OF_A_TEST if _is_in_tests(snapshot, reach) else 1 for reach in level)
            if level and (is_full or (depth is None and levels and count > limits.most)):
                break
            if not is_full:
                levels.append(level)
        else:
            return _Listing(levels, True)
    return _Listing(levels, False)


def _fresh(snapshot: Snapshot, found: Iterable[Reach], starts: Set[str], seen: set[tuple[str, str]]) -> Iterator[Reach]:
    for reach in found:
        is_covered = (reach.path, reach.symbol) in seen or ((reach.path, "") in seen and _is_in_tests(snapshot, reach))
        if reach.path not in starts and not is_covered:
            seen.add((reach.path, reach.symbol))
            yield reach


def _with_tests_gathered(snapshot: Snapshot, level: Sequence[Reach]) -> Iterator[Reach]:
    """Where a shared helper leads to many tests of one file, the file stands for them."""
    counts = Counter(reach.path for reach in level if _is_in_tests(snapshot, reach))
    for reach in level:
        is_one_of_many = counts[reach.path] > _MOST_TESTS_OF_A_FILE and _is_in_tests(snapshot, reach)
        yield reach._replace(symbol="") if is_one_of_many and snapshot.files[reach.path].role == "test" else reach


def _is_in_tests(snapshot: Snapshot, reach: Reach) -> bool:
    return reach.path in snapshot.files and is_test(snapshot, reach.path, reach.symbol)


def _numbered(listing: _Listing) -> Iterator[tuple[int, Reach]]:
    for distance, level in enumerate(listing.levels, 1):
        yield from ((distance, reach) for reach in sorted(level, key=lambda r: (not r.confirmed, r.path, r.line)))


def _row(snapshot: Snapshot, reach: Reach, distance: int, shown_in: str) -> ImpactRow:
    location = snapshot.location(shown_in, reach.line, reach.column, reach.length)
    test = _is_in_tests(snapshot, reach)
    text = excerpt(location.line_text)
    return ImpactRow(reach.path, reach.line, location, text, reach.symbol, distance, reach.via, test, reach.confirmed)


def _limit_notice(dependents: _Listing, dependencies: _Listing) -> str:
    cut = [
        f"{noun} beyond {counted(len(listing.levels), 'step')}"
        for noun, listing in (("dependents and tests", dependents), ("dependencies", dependencies))
        if not listing.is_complete
    ]
    return f"A greater depth may show {', and '.join(cut)}." if cut else ""
