"""The expressions of Angular's templates: JavaScript's, with pipes and the microsyntax of structural directives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from repomap.frameworks.markup.model import CodeUse, Operand
from repomap.languages.uses.facts import FUNCTION, LITERAL, UNKNOWN, VALUE, Expression

_TOKEN = re.compile(
    r"""(?P<literal>'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|`[^`]*+`?|\d[\w.]*+|//.*)"""
    r"""|(?P<name>[A-Za-z_$][\w$]*+)(?:(?=\s*+(?:\?\.)?(?P<next>[(:]|=>|as\b)))?|\?\.(?!\d)|\.\.\.|\|\||!==?|\S"""
)
_OPERATORS = frozenset({"typeof", "void", "in", "instanceof"})
_CONSTANTS = frozenset({"true", "false", "null", "undefined"})
_LONGEST_CHAIN = 20


class Pipe(NamedTuple):
    offset: int
    name: str


class Variables:
    """A template's own variables, which hide the component's members."""

    def __init__(self) -> None:
        self._values: dict[str, list[Operand]] = {}
        self._declared: list[str] = []

    def __len__(self) -> int:
        return len(self._declared)

    def get(self, name: str) -> Operand | None:
        return values[-1] if (values := self._values.get(name)) else None

    def declare(self, name: str, value: Operand) -> None:
        self._values.setdefault(name, []).append(value)
        self._declared.append(name)

    def keep_first(self, count: int) -> None:
        while len(self._declared) > count:
            self._values[self._declared.pop()].pop()


@dataclass
class _Bracket:
    opener: str = ""
    before: Operand | None = None  # what it calls or indexes
    value: Operand | None = None  # the operand that has just ended
    piped: Operand | None = None


class CodeReader:
    """Reads the expressions of one template, and gathers what they name."""

    def __init__(self, text: str, component: Operand) -> None:
        self._text, self._component = text, component
        self.unknown = Operand(component.home, UNKNOWN)
        self.variables = Variables()
        self.uses: list[CodeUse] = []
        self.pipes: list[Pipe] = []

    def read(self, start: int, end: int) -> Operand:
        """Return the value of an expression or of the last of some statements."""
        return self._expression(list(_TOKEN.finditer(self._text, start, end)))

    def read_clauses(self, start: int, end: int, *, starts_with_variable: bool = False) -> None:
        """Read `let row of rows; trackBy: byId; index as at`, or a block's `row of rows; track row.id`."""
        clauses = self._clauses(start, end, starts_with_variable)
        implicit, value = "", self.unknown
        for key, tokens in clauses:
            if key in ("let", "as") and tokens:
                implicit = implicit or tokens[0][0] * (key == "let" and len(tokens) == 1)
                self.variables.declare(tokens[0][0], value if key == "as" else self.unknown)
            else:
                value = self._expression(tokens)
                if key == "of" and implicit:
                    self.variables.declare(implicit, _wrapped("element", value))

    def _clauses(self, start: int, end: int, starts_with_variable: bool) -> Iterator[tuple[str, list[re.Match[str]]]]:
        """Yield each key with its tokens. A key is a name that follows a separator or a whole operand."""
        key, tokens = "let" * starts_with_variable, list[re.Match[str]]()
        depth, expects_key = 0, False
        for token in _TOKEN.finditer(self._text, start, end):
            word = token[0]
            if token["name"] and not depth and word not in _OPERATORS and (expects_key or word == "let"):
                yield key, tokens
                key, tokens, expects_key = word, [], token["next"] == "as" and word != "let"
                continue
            depth = max(0, depth + (word in "([{") - (word in ")]}"))
            is_operand = token["literal"] or (token["name"] and word not in _OPERATORS)
            expects_key = bool(is_operand) or word in ")]};," or (word == "!" and expects_key)
            if depth or not (word in ";," or (word == ":" and not tokens)):
                tokens.append(token)
        yield key, tokens

    def _expression(self, tokens: list[re.Match[str]]) -> Operand:
        brackets, previous, declared = [_Bracket()], "", len(self.variables)
        for token in tokens:
            word, top = token[0], brackets[-1]
            if token["name"]:
                top.value = self._name(token, previous, top)
            elif token["literal"]:
                top.value = Operand(self._component.home, LITERAL)
            elif word in "([{":
                brackets.append(_Bracket(word, top.value))
            elif word in ")]}" and len(brackets) > 1:
                closed = brackets.pop()
                brackets[-1].value = self._result(closed)
            elif word not in (".", "?.", "!", "|"):
                top.value = None
            previous = word
        self.variables.keep_first(declared)
        return brackets[0].piped or brackets[0].value or self.unknown

    def _name(self, token: re.Match[str], previous: str, top: _Bracket) -> Operand | None:
        name = token[0]
        if previous in (".", "?."):
            return self._member(top.value or self.unknown, token)
        if previous == "|":
            self.pipes.append(Pipe(token.start(), name))
            given = top.piped or top.value or self.unknown
            top.piped = {"async": _wrapped("element", given), "slice": given}.get(name, self.unknown)
            return None
        if token["next"] == "=>":
            self.variables.declare(name, self.unknown)
        if name in _OPERATORS or (top.opener == "{" and previous in "{," and token["next"] == ":"):
            return None
        if name in _CONSTANTS or name in ("$event", "$any"):
            return self.unknown
        if name == "this":
            return self._component
        return self.variables.get(name) or self._member(self._component, token)

    def _member(self, owner: Operand, token: re.Match[str]) -> Operand:
        is_call = token["next"] == "("
        member = _wrapped("member", owner, token[0], FUNCTION if is_call else VALUE, "")
        self.uses.append(CodeUse(token.start(), len(token[0]), member, is_call))
        return member

    def _result(self, closed: _Bracket) -> Operand:
        if closed.before and closed.opener != "{":
            return _wrapped("call" if closed.opener == "(" else "element", closed.before)
        return (closed.opener == "(" and (closed.piped or closed.value)) or self.unknown


def _wrapped(tag: str, inner: Operand, *rest: object) -> Operand:
    return Operand(inner.home, (tag, UNKNOWN if _is_too_long(inner.expression) else inner.expression, *rest))


def _is_too_long(expression: Expression) -> bool:
    for _ in range(_LONGEST_CHAIN):
        if expression[0] not in ("member", "call", "element"):
            return False
        expression = expression[1]
    return True
