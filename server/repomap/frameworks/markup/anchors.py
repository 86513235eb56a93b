"""Move an expression into the file that defines its first name, where the types of that name are known."""

from collections.abc import Callable

from repomap.frameworks.markup.model import Operand
from repomap.languages.uses.facts import UNKNOWN, Expression

# Given an expression, returns what stands in its place, with the home "" if it needs no file; None to look inside it.
Meaning = Callable[[Expression], Operand | None]

_OF_OWN_FILE = frozenset({"name", "symbol", "imported", "module", "self", "super"})


def anchored(expression: Expression, meaning: Meaning) -> Operand | None:
    """Return None if no part has a meaning in any file. Those of a second file become unknown."""
    home = ""

    def moved(part: Expression) -> Expression:
        nonlocal home
        if found := meaning(part):
            home = home or found.home
            return found.expression if found.home in ("", home) else UNKNOWN
        if part[0] in _OF_OWN_FILE:
            return UNKNOWN
        plain = 3 if part[0] == "builtin" else 1  # its fields are a tuple too
        return (*part[:plain], *(moved(each) if isinstance(each, tuple) else each for each in part[plain:]))

    result = moved(expression)
    return Operand(home, result) if home else None
