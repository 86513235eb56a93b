"""A symbol together with its file, and the symbols of a file by name and by line."""

import bisect
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from repomap.graph.names.dialects import dialect_of
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.model import Symbol

CALLABLE_KINDS = frozenset({"function", "method", "constructor", "test"})
TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "type", "impl"})
_INLINE_TEST = re.compile(r"(^|\.)tests?\.")


class Definition(NamedTuple):
    path: str
    symbol: Symbol
    owner: str  # the name of the type or function that it is a part of; "" if it can be imported by itself


class Outline:
    def __init__(self, path: str, symbols: Sequence[Symbol]) -> None:
        self.path = path
        self.symbols = symbols

    def definition(self, symbol: Symbol) -> Definition:
        if symbol.parent >= 0 and self.symbols[symbol.parent].kind == "module":
            prefix = self.symbols[symbol.parent].qualified_name
            return definition_of(self.path, symbol, prefix)
        return definition_of(self.path, symbol, "")

    @cached_property
    def importable(self) -> dict[str, Symbol]:
        named = (symbol for symbol in reversed(self.symbols) if symbol.kind not in ("impl", "test", "section"))
        return {symbol.name: symbol for symbol in named if not self.definition(symbol).owner}

    def named(self, qualified_name: str) -> Symbol | None:
        return self._by_qualified_name.get(qualified_name)

    def around(self, line: int) -> list[Symbol]:
        """The definitions that hold `line`, outermost first."""
        at = bisect.bisect_right(self.symbols, line, key=lambda symbol: symbol.start_line) - 1
        holders = []
        while at >= 0:
            symbol = self.symbols[at]
            holders += [symbol] if line <= symbol.end_line else []
            at = symbol.parent
        return holders[::-1]

    def unit_at(self, line: int) -> Symbol | None:
        """The innermost definition at `line` that other code could name, so never one inside a function."""
        unit = None
        for symbol in self.around(line):
            if unit and unit.kind in CALLABLE_KINDS and symbol.kind != "test":
                break
            unit = symbol
        return unit

    @cached_property
    def _by_qualified_name(self) -> dict[str, Symbol]:
        by_name: dict[str, Symbol] = {}
        for symbol in sorted(self.symbols, key=lambda symbol: symbol.kind == "impl"):
            by_name.setdefault(symbol.qualified_name, symbol)
        return by_name


def definition_of(path: str, symbol: Symbol, namespace: str) -> Definition:
    holders = symbol.qualified_name.removesuffix(symbol.name).removeprefix(namespace).strip(".")
    return Definition(path, symbol, holders.rpartition(".")[2])


@per_snapshot
def outline_of(snapshot: Snapshot, path: str) -> Outline:
    return Outline(path, snapshot.symbols(path))


def namesakes_for(snapshot: Snapshot, path: str, name: str) -> list[tuple[str, Symbol]]:
    """The symbols spelt exactly `name`, in the languages whose names `path` can use."""
    dialect = dialect_of(snapshot.files[path].language)
    return [
        (file, symbol)
        for file, symbol in snapshot.symbols_named(name)
        if symbol.name == name and dialect_of(snapshot.files[file].language) == dialect
    ]


def is_test(snapshot: Snapshot, path: str, qualified_name: str = "") -> bool:
    """Rust keeps its tests in a module inside the file."""
    file = snapshot.files[path]
    return file.role == "test" or (file.language == "rust" and bool(_INLINE_TEST.search(qualified_name)))
