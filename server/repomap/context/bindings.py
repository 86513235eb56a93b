"""The tests that use a definition, each named as path::Class::test."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from repomap.context.ordering import varied
from repomap.context.requirements import Requirement, citations, key_of, requirements
from repomap.context.uses import Viewer, Words, is_spelled, used, viewers_of, words_in, words_of
from repomap.index.snapshot import Snapshot
from repomap.index.terms import parts, stem
from repomap.languages.model import Symbol

_TEST_NAME = re.compile(r"[Tt]est(?![a-z])|(?:Benchmark|Example|Fuzz)[A-Z_]")
_TEST_MARK = re.compile(r"@\w*Test\b|#\[(?:\w+::)*(?:rs)?test\b|\[(?:Fact|Theory|Test)\w*|@test\b")
_IN_SAME_FILE = ("rust",)  # languages whose unit tests stand beside the code


class Binding(NamedTuple):
    name: str  # as path::Class::test
    path: str
    test: Symbol
    used: frozenset[str]  # qualified names


def tests_in(snapshot: Snapshot, path: str) -> dict[Symbol, str]:
    """Each test of a file, with its full name."""
    file = snapshot.files[path]
    if file.role != "test" and file.language not in _IN_SAME_FILE:
        return {}
    symbols, lines = snapshot.symbols(path), snapshot.lines(path)
    groups = {symbol.parent for symbol in symbols if symbol.kind == "test"}
    has_blocks = file.language in ("javascript", "typescript", "tsx")  # where a function named test… is a helper

    def is_test(at: int, symbol: Symbol) -> bool:
        if symbol.kind not in ("function", "method"):
            return symbol.kind == "test" and at not in groups
        if symbol.parent >= 0 and symbols[symbol.parent].kind in ("function", "method", "test"):
            return False
        is_marked = any(map(_TEST_MARK.search, lines[symbol.lead_line - 1 : symbol.name_line]))
        return is_marked or (file.role == "test" and not has_blocks and bool(_TEST_NAME.match(symbol.name)))

    def name_of(symbol: Symbol) -> str:
        return f"{name_of(symbols[symbol.parent]) if symbol.parent >= 0 else path}::{symbol.name}"

    return {symbol: name_of(symbol) for at, symbol in enumerate(symbols) if is_test(at, symbol)}


def bindings_of(snapshot: Snapshot, path: str, wanted: Collection[Symbol] | None = None) -> list[Binding]:
    """The tests that use the `wanted` symbols of a file, or any of them; the most telling first."""
    found = list(_bindings(snapshot, path, wanted))
    popularity = Counter(name for binding in found for name in binding.used)

    def rank(binding: Binding) -> float:
        title = set(parts(binding.test.name))
        weights = (
            (1 + 3 * (set(parts(name.rpartition(".")[2])) <= title)) / popularity[name] ** 0.5
            for name in sorted(binding.used)
        )
        return -round(sum(weights), 6)

    ranked = varied(sorted(found, key=rank), lambda binding: binding.used)
    return sorted(ranked, key=lambda binding: not _parts_of_name(path) <= _parts_of_name(binding.path))


def namesakes_of(snapshot: Snapshot, path: str) -> list[str]:
    """Tests that reach a file without naming its symbols, as `test_session_expiry` reaches sessions.py."""
    subject = {stem(part) for part in _parts_of_name(path)}
    mentioning = set(snapshot.files_mentioning(" ".join(sorted(_parts_of_name(path)))))
    names = []
    for viewer in viewers_of(snapshot, path):
        if snapshot.files[viewer.path].role != "test":
            continue
        if viewer.is_direct or subject <= set(map(stem, _parts_of_name(viewer.path))):
            names.append(viewer.path)
        elif viewer.path in mentioning:
            tests = tests_in(snapshot, viewer.path).items()
            names += [name for test, name in tests if subject <= set(map(stem, parts(test.name)))]
    return names


def _parts_of_name(path: str) -> set[str]:
    return set(parts(path.rpartition("/")[2].partition(".")[0]))


def tests_citing(snapshot: Snapshot, rule: Requirement) -> list[str]:
    """A citation outside any one test stands for its file."""
    names = []
    for path, line in citations(snapshot).get(key_of(rule.id), ()):
        around = (name for test, name in tests_in(snapshot, path).items() if test.lead_line <= line <= test.end_line)
        names.append(next(around, path if snapshot.files[path].role == "test" else ""))
    return list(dict.fromkeys(filter(None, names)))


def untested_ids(snapshot: Snapshot) -> tuple[str, ...]:
    return tuple(rule.id for rule in requirements(snapshot).values() if not tests_citing(snapshot, rule))


class _Bodies(dict[str, list[tuple[Symbol, str, Words]]]):
    """For a file, each test with its full name and its words."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __missing__(self, path: str) -> list[tuple[Symbol, str, Words]]:
        lines = self._snapshot.lines(path)
        bodies = self[path] = [
            (test, name, words_in("\n".join(lines[test.start_line - 1 : test.end_line])))
            for test, name in tests_in(self._snapshot, path).items()
        ]
        return bodies


def _bindings(snapshot: Snapshot, path: str, wanted: Collection[Symbol] | None) -> Iterator[Binding]:
    symbols = snapshot.symbols(path)
    own_tests = tests_in(snapshot, path)
    targets = {
        at
        for at, symbol in enumerate(symbols)
        if (wanted is None or symbol in wanted) and not is_local(symbol, symbols) and symbol not in own_tests
    }
    viewers = [viewer for viewer in viewers_of(snapshot, path) if snapshot.files[viewer.path].role == "test"]
    if own_tests and snapshot.files[path].role != "test":
        viewers.append(Viewer(path, 1, True, False, None))
    for viewer in viewers:
        in_file = words_of(snapshot, viewer.path)
        in_use = [symbols[at] for at in used(symbols, viewer, in_file) if at in targets]
        for test, name, body in snapshot.memo(_Bodies)[viewer.path] if in_use else ():
            if names := {symbol.qualified_name for symbol in in_use if is_spelled(symbol, symbols, body)}:
                yield Binding(name, viewer.path, test, frozenset(names))


def is_local(symbol: Symbol, symbols: Sequence[Symbol]) -> bool:
    """Inside a function or a module of tests, where no other code can reach it."""
    while symbol.kind != "module" or symbol.name not in ("test", "tests"):
        if symbol.parent < 0:
            return False
        symbol = symbols[symbol.parent]
        if symbol.kind in ("function", "method", "constructor"):
            return True
    return True
