"""Which of a file's definitions are meant for other files."""

import re
from collections.abc import Sequence

from repomap.languages.model import CALLABLE_KINDS, Symbol
from repomap.languages.rules import Rules, modifiers

_LABEL = re.compile(r"\s*(private|protected|public):?\s*")


def public_flags(symbols: Sequence[Symbol], lines: Sequence[str], rules: Rules) -> list[bool]:
    """Return for each symbol whether it is public. A member of a private definition is private."""
    keyword = rules.export_keyword
    needs_keyword = bool(keyword) and any(symbol.signature.startswith(keyword) for symbol in symbols)
    labelled = _labelled_private(symbols, lines) if rules.visibility_labels else set()
    flags: list[bool] = []
    for at, symbol in enumerate(symbols):
        parent = symbols[symbol.parent] if symbol.parent >= 0 else None
        if symbol.kind in ("impl", "module", "section"):
            is_public = True
        elif symbol.name.startswith(("_", "#")):
            is_public = symbol.name.endswith("__") and parent is not None
        elif needs_keyword and parent is None:
            is_public = modifiers(symbol).startswith(keyword)
        else:
            is_public = rules.is_public(symbol, parent)
        flags.append(is_public and at not in labelled and (parent is None or flags[symbol.parent]))
    return flags


def is_local(symbol: Symbol, symbols: Sequence[Symbol]) -> bool:
    """Return whether a definition lies inside a function or a module of tests, where no other code reaches it."""
    while symbol.kind != "module" or symbol.test != "support":
        if symbol.parent < 0:
            return False
        symbol = symbols[symbol.parent]
        if symbol.kind in CALLABLE_KINDS and symbol.kind != "test":
            return True
    return True


def _labelled_private(symbols: Sequence[Symbol], lines: Sequence[str]) -> set[int]:
    """Return the positions of the members below a `private` or `private:` that stands on its own line."""
    hidden = set()
    read_to: dict[int, int] = {}  # for each parent, the last line that has been looked at
    labels: dict[int, str] = {}
    for at, symbol in enumerate(symbols):
        if (parent := symbol.parent) >= 0:
            for line in lines[read_to.get(parent, symbols[parent].name_line) : symbol.start_line - 1]:
                if label := _LABEL.fullmatch(line):
                    labels[parent] = label[1]
            read_to[parent] = symbol.end_line
            if labels.get(parent) == "private":
                hidden.add(at)
    return hidden
