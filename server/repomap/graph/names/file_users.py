"""The uses of all of one file's definitions, without reading the whole workspace for a member named `name`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from repomap.graph.importers import importers_of
from repomap.graph.names.definitions import Definition, outline_of
from repomap.graph.names.guesses import Confidence
from repomap.graph.names.referrers import Referrer, candidate_files, names_of, referrers_among
from repomap.index.snapshot import Snapshot, per_snapshot

READING_BUDGET = 100_000  # lines, of the files that one answer reads without having been asked to


class Affordable(NamedTuple):
    definitions: list[Definition]
    paths: set[str]  # their candidates
    lines: int  # of those


def definitions_in(snapshot: Snapshot, path: str) -> list[Definition]:
    """Return the file's definitions that code can name. The first of overloads stands for all."""
    outline = outline_of(snapshot, path)
    named = {(s.qualified_name, s.kind): s for s in reversed(outline.symbols) if s.kind not in ("test", "section")}
    return [outline.definition(symbol) for symbol in reversed(named.values()) if symbol.kind != "impl"]


def affordable(snapshot: Snapshot, definitions: Iterable[Definition]) -> Affordable:
    """Return as many of the definitions as can be looked for within READING_BUDGET, those with rare names first."""
    by_name: dict[tuple[str, str], list[Definition]] = {}
    for definition in definitions:
        by_name.setdefault((definition.path, definition.symbol.name), []).append(definition)
    groups = sorted(
        ((candidate_files(snapshot, group[0]), group) for group in by_name.values()), key=lambda e: len(e[0])
    )
    chosen, paths, lines = list[Definition](), set[str](), 0
    for candidates, group in groups:
        fresh = set(candidates) - paths
        cost = sum(snapshot.files[path].lines for path in fresh)
        if lines + cost <= READING_BUDGET:
            chosen += group
            paths |= fresh
            lines += cost
    return Affordable(chosen, paths, lines)


@per_snapshot
def uses_of_file(snapshot: Snapshot, path: str) -> Sequence[tuple[Definition, Referrer]]:
    """Return the likely and sure uses of a file's definitions: in itself, its importers, and all that is affordable."""
    definitions = definitions_in(snapshot, path)
    paths = {path, *(importer.path for importer in importers_of(snapshot, path))}
    paths |= affordable(snapshot, definitions).paths
    snapshot.prepare_uses(paths)
    names = {name for definition in definitions for name in names_of(snapshot, definition)}
    found = referrers_among(snapshot, sorted(paths), names, definitions)
    return [(definition, each) for definition, each in found if each.confidence >= Confidence.LIKELY]
