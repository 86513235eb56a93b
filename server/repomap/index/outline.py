"""A symbol together with its file, and the symbols of a file by name and by line."""

import bisect
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from repomap.index.snapshot import Snapshot, per_file
from repomap.languages.model import CALLABLE_KINDS, Symbol
from repomap.languages.rules import Rules, rules_of
from repomap.languages.testing import is_test_code


class Definition(NamedTuple):
    path: str
    symbol: Symbol
    owner: str  # the name of the type or function that it is a part of; "" if it can be imported by itself


class Outline:
    def __init__(self, path: str, symbols: Sequence[Symbol]) -> None:
        self.path = path
        self.symbols = symbols

    def definition(self, symbol: Symbol) -> Definition:
        return Definition(self.path, symbol, owner_of(symbol, self.symbols))

    @cached_property
    def importable(self) -> dict[str, Symbol]:
        """By name, the definitions at the top of the file or of one of its inner modules."""
        named = (symbol for symbol in reversed(self.symbols) if symbol.kind not in ("impl", "test", "section"))
        return {symbol.name: symbol for symbol in named if not owner_of(symbol, self.symbols)}

    def named(self, qualified_name: str) -> Symbol | None:
        return self.symbols[at] if (at := self.positions.get(qualified_name)) is not None else None

    def around(self, line: int) -> list[Symbol]:
        """Return the definitions that hold `line`, outermost first."""
        at = bisect.bisect_right(self._start_lines, line) - 1
        holders = []
        while at >= 0:
            symbol = self.symbols[at]
            if line <= symbol.end_line:
                holders.append(symbol)
            at = symbol.parent
        return holders[::-1]

    def unit_at(self, line: int) -> Symbol | None:
        """Return the innermost definition at `line` that other code could name, so never one inside a function."""
        unit = None
        for symbol in self.around(line):
            if unit and unit.kind in CALLABLE_KINDS and symbol.kind != "test":
                break
            unit = symbol
        return unit

    @cached_property
    def positions(self) -> dict[str, int]:
        """For each qualified name, the first symbol that has it; a type comes before its `impl` blocks."""
        positions: dict[str, int] = {}
        for at, symbol in sorted(enumerate(self.symbols), key=lambda entry: entry[1].kind == "impl"):
            positions.setdefault(symbol.qualified_name, at)
        return positions

    @cached_property
    def _start_lines(self) -> list[int]:
        return [symbol.start_line for symbol in self.symbols]


@per_file
def outline_of(snapshot: Snapshot, path: str) -> Outline:
    return Outline(path, snapshot.symbols(path))


def owner_of(symbol: Symbol, symbols: Sequence[Symbol]) -> str:
    """Return the name of the type or function that the symbol is a part of, or "" if it can be imported by itself."""
    holders = symbol.qualified_name.removesuffix(symbol.name)
    if symbol.parent >= 0 and symbols[symbol.parent].kind == "module":
        holders = holders.removeprefix(symbols[symbol.parent].qualified_name)
    return holders.strip(".").rpartition(".")[2]


def rules_for(snapshot: Snapshot, path: str) -> Rules:
    return rules_of(snapshot.files[path].language)


def is_declaration_file(snapshot: Snapshot, path: str) -> bool:
    """Return whether the file only declares what another defines, as a header or a stub does."""
    return path.endswith(rules_for(snapshot, path).declaration_files)


def is_test(snapshot: Snapshot, path: str, qualified_name: str = "") -> bool:
    """Return whether a file, or the definition of this name in it, serves only tests."""
    role = snapshot.files[path].role
    return is_test_code(role, outline_of(snapshot, path).named(qualified_name) if qualified_name else None)
