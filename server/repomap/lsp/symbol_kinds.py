"""Keep to the symbol kinds that a client understands."""

from collections.abc import Set
from typing import Any

from lsprotocol.types import ClientCapabilities, SymbolKind

_ORIGINAL_KINDS = frozenset(range(SymbolKind.File, SymbolKind.Array + 1))
_NEAREST_ORIGINAL = {SymbolKind.EnumMember: SymbolKind.Constant, SymbolKind.Operator: SymbolKind.Function}


def known_kinds(capabilities: ClientCapabilities) -> Set[int]:
    """Return the kinds of the protocol's first version, and those that the client lists."""
    symbol = capabilities.workspace and capabilities.workspace.symbol
    listed = symbol and symbol.symbol_kind and symbol.symbol_kind.value_set
    return _ORIGINAL_KINDS | set(map(int, listed or ()))


def with_known_kind(symbol: dict[str, Any], known: Set[int]) -> dict[str, Any]:
    kind = symbol["kind"]
    return symbol if kind in known else symbol | {"kind": int(_NEAREST_ORIGINAL.get(kind, SymbolKind.Class))}
