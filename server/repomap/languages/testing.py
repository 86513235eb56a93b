"""The one rule for what is a test."""

import re
from collections.abc import Sequence

from repomap.languages.model import CALLABLE_KINDS, Symbol, TestMark
from repomap.languages.rules import Rules


def is_test_code(role: str, symbol: Symbol | None) -> bool:
    """Return whether a definition, or for None the rest of a file with this role, serves only tests."""
    return role == "test" or (symbol is not None and symbol.test in ("case", "support"))


def is_test_case(role: str, symbol: Symbol) -> bool:
    """Return whether a test runner would run the definition, in a file with this role."""
    return symbol.test == "case" or (symbol.test == "named" and role == "test")


def with_test_marks(symbols: Sequence[Symbol], text: str, rules: Rules) -> tuple[Symbol, ...]:
    """Return the symbols with their `test` fields set."""
    has_marks = any(mark and mark.search(text) for mark in (rules.test_mark, rules.test_code_mark))
    lines = text.split("\n") if has_marks else []
    groups = {symbol.parent for symbol in symbols if symbol.kind == "test"}
    marked: list[Symbol] = []
    for at, symbol in enumerate(symbols):
        parent = marked[symbol.parent] if symbol.parent >= 0 else None
        if symbol.kind == "test":
            mark: TestMark = "support" if at in groups else "case"
        else:
            mark = _mark(symbol, parent, _before_name(symbol, lines) if lines else "", rules)
        marked.append(symbol._replace(test=mark) if mark else symbol)
    return tuple(marked)


def _mark(symbol: Symbol, parent: Symbol | None, attributes: str, rules: Rules) -> TestMark:
    can_run = symbol.kind in ("function", "method") and not (parent and parent.kind in CALLABLE_KINDS)
    if can_run and _holds(attributes, rules.test_mark):
        return "case"
    is_test_module = symbol.kind == "module" and symbol.name in rules.test_modules
    if is_test_module or is_test_code("", parent) or _holds(attributes, rules.test_code_mark):
        return "support"
    return "named" if can_run and rules.test_name and rules.test_name.match(symbol.name) else ""


def _before_name(symbol: Symbol, lines: Sequence[str]) -> str:
    """Return the attributes and comments of a definition, but no line comment: those hold examples."""
    above = (line for line in lines[symbol.lead_line - 1 : symbol.name_line - 1] if not line.lstrip().startswith("//"))
    on_its_line = lines[symbol.name_line - 1][max(0, symbol.name_column - 200) : symbol.name_column]
    return "\n".join([*above, on_its_line])


def _holds(text: str, pattern: re.Pattern[str] | None) -> bool:
    return pattern is not None and pattern.search(text) is not None
