"""Conditions under which code is compiled, such as Go's build constraints and Rust's `cfg`."""

import ast
import itertools
import platform
import re
from collections.abc import Callable, Iterator, Sequence

SYSTEM = platform.system().lower()  # "linux", "darwin" or "windows"
IS_ARM = platform.machine().lower() in ("arm64", "aarch64")

_TOKEN = re.compile(r'&&|\|\||!|\b(?:all|any|not)\s*\(|[\w.]+(?:\s*=\s*"[^"]*")?')
_OPERATORS = {"&&": " and ", "||": " or ", "!": " not ", "all(": "all(", "any(": "any(", "not(": "none("}
_MOST_CHOICES = 4_096

Truth = Callable[[str], bool | None]  # of a name such as `linux` or `feature=json`; None if it cannot be known


class Condition:
    """Written with `&&`, `||` and `!`, or with `all(…)`, `any(…)` and `not(…)`."""

    def __init__(self, text: str) -> None:
        def as_python(token: re.Match[str]) -> str:
            word = re.sub(r'[\s"]', "", token[0])
            return _OPERATORS.get(word, repr(word))

        try:
            self._tree = ast.parse(f"({_TOKEN.sub(as_python, text)})", mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            self._tree = ast.Tuple([])
        constants = (node.value for node in ast.walk(self._tree) if isinstance(node, ast.Constant))
        self.names = list(dict.fromkeys(map(str, constants)))

    def may_hold(self, truth: Truth) -> bool:
        try:
            return _value(self._tree, truth) is not False
        except RecursionError:
            return True


def subsets(names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Yield choices among the names, the smallest first."""
    every = (each for size in range(len(names)) for each in itertools.combinations(names, size))
    yield from itertools.islice(every, _MOST_CHOICES)
    yield tuple(names)


def _value(node: ast.expr, truth: Truth) -> bool | None:
    match node:
        case ast.Constant(str(name)):
            return truth(name)
        case ast.UnaryOp(operand=inner) | ast.Call(ast.Name("none"), [inner]):
            value = _value(inner, truth)
            return None if value is None else not value
        case ast.BoolOp(ast.And(), parts) | ast.Call(ast.Name("all"), parts):
            values = {_value(each, truth) for each in parts}
            return False if False in values else None if None in values else True
        case ast.BoolOp(ast.Or(), parts) | ast.Call(ast.Name("any"), parts):
            values = {_value(each, truth) for each in parts}
            return True if True in values else None if None in values else False
    return None
