"""Facts for languages in which a name can be used without an import: what a file declares, and what it uses."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from repomap.languages.grammar import Reading
from repomap.languages.model import Symbol
from repomap.languages.source import line_of

TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "type"})
_SCOPE_KINDS = TYPE_KINDS | {"module", "impl"}
_DOTTED = re.compile(rb"[\w\x80-\xff]+(?:\.[A-Za-z_]\w*){0,12}")
_UP_TO_LAST_CAPITALISED = re.compile(r"(?:\w+\.)*[A-Z]\w*")

Uses = dict[str, dict[str, int]]  # for each enclosing scope, the first line of each dotted name


def dotted_names(reading: Reading, nodes: Iterable[Node]) -> Iterator[tuple[int, str]]:
    """Yield each `Type`, `Type.Member` or `package.Type` that starts at one of `nodes`, with its line."""
    data = reading.source.data
    for node in outside_imports(reading, nodes):
        start = node.start_byte
        if data[start - 1 : start] != b"." and (chain := _DOTTED.match(data, start)) and not chain[0].islower():
            name = _UP_TO_LAST_CAPITALISED.match(chain[0].decode("utf-8", "replace"))
            if name:
                yield line_of(node), name[0]


def outside_imports(reading: Reading, nodes: Iterable[Node]) -> Iterator[Node]:
    """Yield the `nodes`, which must be in source order, that lie outside imports and package clauses."""
    headers = sorted(
        (node.byte_range for name in ("import", "package") for node in reading.captures[name]), reverse=True
    )
    for node in nodes:
        while headers and headers[-1][1] <= node.start_byte:
            headers.pop()
        if not headers or node.start_byte < headers[-1][0]:
            yield node


def by_scope(names: Iterable[tuple[int, str]], symbols: list[Symbol]) -> Uses:
    uses: Uses = {}
    for line, name, scope in with_scopes(names, symbols):
        uses.setdefault(scope, {}).setdefault(name, line)
    return uses


def with_scopes(names: Iterable[tuple[int, str]], symbols: list[Symbol]) -> Iterator[tuple[int, str, str]]:
    """Add the qualified name of the type or module around each line."""
    ahead = [symbol for symbol in reversed(symbols) if symbol.kind in _SCOPE_KINDS]
    around: list[Symbol] = []
    for line, name in sorted(names):
        while ahead and ahead[-1].start_line <= line:
            around.append(ahead.pop())
        while around and around[-1].end_line < line:
            around.pop()
        yield line, name, around[-1].qualified_name if around else ""


def declared_types(symbols: list[Symbol]) -> list[str]:
    return sorted({symbol.qualified_name for symbol in symbols if symbol.kind in TYPE_KINDS})


def without_members(names: Iterable[tuple[int, str]], symbols: list[Symbol]) -> Iterator[tuple[int, str]]:
    """Yield the names that no property or enum's case of the file hides."""
    members = {symbol.name for symbol in symbols if symbol.kind in ("property", "constant", "method")}
    return ((line, name) for line, name in names if name.partition(".")[0] not in members)
