"""The tests that use a definition or cite a rule, each named as path::Class::test."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from repomap.context.file_usage import uses_of_file
from repomap.context.ordering import varied
from repomap.context.requirements import Requirement, citations, key_of, requirements
from repomap.graph.importers import importers_of
from repomap.index.outline import outline_of
from repomap.index.snapshot import Snapshot
from repomap.index.terms import parts, stem
from repomap.index.test_cases import tests_in
from repomap.languages.model import Symbol
from repomap.languages.visibility import is_local
from repomap.resolve.nodes import name_of_node


class RelatedTest(NamedTuple):
    name: str  # as path::Class::test
    path: str
    test: Symbol
    used: frozenset[str]  # qualified names


def tests_using(snapshot: Snapshot, path: str, wanted: Collection[Symbol] | None = None) -> list[RelatedTest]:
    """Return the tests that use the `wanted` symbols of a file, or any of them; the most telling first."""
    found = _tests_using(snapshot, path, wanted)
    popularity = Counter(name for each in found for name in each.used)

    def rank(related: RelatedTest) -> float:
        title = set(parts(related.test.name))
        weights = (
            (1 + 3 * (set(parts(name.rpartition(".")[2])) <= title)) / popularity[name] ** 0.5
            for name in sorted(related.used)
        )
        return -round(sum(weights), 6)

    ranked = varied(sorted(found, key=rank), lambda related: related.used)
    is_named_after = {each.path: _parts_of_name(path) <= _parts_of_name(each.path) for each in ranked}
    return sorted(ranked, key=lambda related: not is_named_after[related.path])


def tests_named_after(snapshot: Snapshot, path: str) -> list[str]:
    """Return the tests that reach a file without using its symbols, as `test_session_expiry` reaches sessions.py."""
    subject = {stem(part) for part in _parts_of_name(path)}
    mentioning = set(snapshot.files_mentioning(" ".join(sorted(_parts_of_name(path)))))
    names = []
    for importer in importers_of(snapshot, path):
        if snapshot.files[importer.path].role != "test":
            continue
        if importer.is_direct or subject <= set(map(stem, _parts_of_name(importer.path))):
            names.append(importer.path)
        elif importer.path in mentioning:
            tests = tests_in(snapshot, importer.path).items()
            names += [name for test, name in tests if subject <= set(map(stem, parts(test.name)))]
    return names


def tests_citing(snapshot: Snapshot, rule: Requirement) -> list[str]:
    """Return the tests that cite a rule. A citation outside any one test stands for its file."""
    names = []
    for path, line in citations(snapshot).get(key_of(rule.id), ()):
        around = (name for test, name in tests_in(snapshot, path).items() if test.lead_line <= line <= test.end_line)
        names.append(next(around, path if snapshot.files[path].role == "test" else ""))
    return list(dict.fromkeys(filter(None, names)))


def untested_ids(snapshot: Snapshot) -> tuple[str, ...]:
    return tuple(rule.id for rule in requirements(snapshot).values() if not tests_citing(snapshot, rule))


def _tests_using(snapshot: Snapshot, path: str, wanted: Collection[Symbol] | None) -> list[RelatedTest]:
    symbols = outline_of(snapshot, path).symbols
    names = {s.qualified_name for s in (symbols if wanted is None else wanted) if not is_local(s, symbols)}
    used: dict[tuple[str, Symbol], set[str]] = {}
    for edge in uses_of_file(snapshot, path):
        is_own_helper = edge.path == path and snapshot.files[path].role == "test"
        if (name := name_of_node(edge.target)) in names and not is_own_helper and tests_in(snapshot, edge.path):
            units = (outline_of(snapshot, edge.path).unit_at(at.line) for at in edge.positions())
            for unit in (each for each in units if each and each in tests_in(snapshot, edge.path)):
                used.setdefault((edge.path, unit), set()).add(name)
    in_order = sorted(used, key=lambda key: (key[0], key[1].start_line))
    return [
        RelatedTest(tests_in(snapshot, file)[test], file, test, frozenset(used[file, test])) for file, test in in_order
    ]


def _parts_of_name(path: str) -> set[str]:
    return set(parts(path.rpartition("/")[2].partition(".")[0]))
