"""The tests of a file, each named as path::Class::test."""

from collections.abc import Mapping

from repomap.files.roles import is_named_like_tests
from repomap.frameworks.fixtures import shared_below
from repomap.index.outline import outline_of
from repomap.index.snapshot import Snapshot, per_file
from repomap.languages.model import Symbol
from repomap.languages.testing import is_test_case
from repomap.languages.workspace import name_of


@per_file
def tests_in(snapshot: Snapshot, path: str) -> Mapping[Symbol, str]:
    """Return each test of a file, with its full name."""
    symbols, role = outline_of(snapshot, path).symbols, snapshot.files[path].role

    def full_name(symbol: Symbol) -> str:
        return f"{full_name(symbols[symbol.parent]) if symbol.parent >= 0 else path}::{symbol.name}"

    return {symbol: full_name(symbol) for symbol in symbols if is_test_case(role, symbol)}


@per_file
def test_names(snapshot: Snapshot, path: str) -> Mapping[str, str]:
    """Return the full name of each test of a file, by its qualified name."""
    return {symbol.qualified_name: name for symbol, name in tests_in(snapshot, path).items()}


@per_file
def holds_tests(snapshot: Snapshot, path: str) -> bool:
    """Return whether a runner would find tests in a file: its own, or by its name inherited or generated ones."""
    is_named_so = snapshot.files[path].role == "test" and is_named_like_tests(path)
    is_spec = any(mark in name_of(path) for mark in (".test.", ".spec.", "_spec."))
    has_classes = any(symbol.kind == "class" for symbol in outline_of(snapshot, path).symbols)
    return shared_below(path) is None and (bool(tests_in(snapshot, path)) or (is_named_so and (is_spec or has_classes)))
