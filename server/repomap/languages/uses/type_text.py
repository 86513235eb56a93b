"""Read a type from its text. Types look much alike in every language, and Python's may stand in strings."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

_LONGEST_TYPE = 600
_DEEPEST_TYPE = 12
_NAME = r"(?:[^\W\d]|[$\\])[\w$\\]*"
_TOKEN = re.compile(rf"//.*|/\*[\s\S]*?\*/|({_NAME}(?:(?:\.|::){_NAME})*|\.\.\.|[-=]>|<-|[^\s\"'\w])|(\n)")
_LIFETIME_OR_TAG = re.compile(r"'\w+\b(?:\s*,)?|`[^`]*`")
_SEPARATOR = re.compile(r"\.|::")
_QUALIFIERS = frozenset(
    "const mut dyn impl readonly struct class enum union ref in out some inout extends super typeof final volatile "  # noqa: SIM905
    "unsigned typename params * & ? ... <- : @ ~ ^".split()
)
_CLOSING = {"<": ">", "[": "]", "(": ")", "{": "}"}
_NULLS = frozenset({"None", "null", "undefined", "nil", "void", "never", "false"})
_ANY = frozenset(
    {"any", "Any", "unknown", "dynamic", "mixed", "interface", "object", "keyof", "ReturnType", "InstanceType"}
)
_INFERRED = frozenset({"var", "auto", "_"})


class TypeText(NamedTuple):
    kind: str  # "named", "list", "map", "tuple", "record", "function", "union", "any" or "none"
    name: tuple[str, ...] = ()  # the parts of a named type; the fields of a record
    arguments: tuple["TypeText", ...] = ()  # for a function: its parameters, then its result


_ANY_TYPE, _NO_TYPE = TypeText("any"), TypeText("none")


@dataclass(frozen=True, eq=False)
class TypeSyntax:
    wrappers: Set[str] = frozenset()  # generic types whose values have the members of their first argument
    unions: Set[str] = frozenset()  # generic types whose values have one of their arguments' types
    has_lifetimes: bool = False
    square_arguments: bool = False  # `Box[T]` is a generic type; elsewhere it looks a type up
    name_first: bool = False  # as in `(count int)`, with `[]T`, `map[K]V` and `func(A) R`


@lru_cache(20_000)
def parse_type(text: str, syntax: TypeSyntax) -> TypeText:
    """Return the type that `text` starts with. One that is left to inference, such as `var`, is of kind "none"."""
    text = text[:_LONGEST_TYPE]
    if syntax.has_lifetimes or syntax.name_first:
        text = _LIFETIME_OR_TAG.sub("", text)
    tokens = [token or ";" for token, line_end in _TOKEN.findall(text) if token or (line_end and syntax.name_first)]
    return _Parser(tokens, syntax).union(0)


class _Parser:
    def __init__(self, tokens: list[str], syntax: TypeSyntax) -> None:
        self._tokens, self._syntax = tokens[::-1], syntax

    def union(self, depth: int) -> TypeText:
        if depth > _DEEPEST_TYPE:
            self._tokens.clear()
            return _ANY_TYPE
        self._skip("|")
        options = [self._with_suffixes(depth)]
        while self._skip("|", "&", "+", "with") and self._is_at_type():
            options.append(self._with_suffixes(depth))
        if self._skip("extends"):  # `A extends B ? C : D`
            self._with_suffixes(depth + 1)
            options = [self.union(depth + 1), self.union(depth + 1)]
        return _union(options)

    def _with_suffixes(self, depth: int) -> TypeText:
        found = self._primary(depth + 1)
        for _ in range(_DEEPEST_TYPE):
            if self._next() == "[" and self._next(1) in ("]", ",") and not self._syntax.name_first:
                self._items(depth)
                found = TypeText("list", (), (found,))
            elif self._next() == "[" and not self._syntax.square_arguments:
                self._items(depth)
                found = _ANY_TYPE
            elif self._next() in ("<", "[") and found.kind == "named" and not found.arguments:
                found = self._applied(found, tuple(each for _, each in self._items(depth)))
            elif self._skip("..."):
                found = TypeText("list", (), (found,))
            elif not self._skip("?", "*", "!", "const"):
                break
        return found

    def _applied(self, generic: TypeText, arguments: tuple[TypeText, ...]) -> TypeText:
        if arguments and generic.name[-1] in self._syntax.wrappers:
            return arguments[0]
        if generic.name[-1] in self._syntax.unions:
            return _union(list(arguments))
        return generic._replace(arguments=arguments)

    def _primary(self, depth: int) -> TypeText:
        while self._next() in _QUALIFIERS:
            self._tokens.pop()
        token = self._next()
        if token == "(":
            return self._tuple_or_function(depth)
        if token == "[":
            return self._bracketed(depth)
        if token == "{":
            fields = [(label, each) for label, each in self._items(depth) if label]
            return TypeText("record", tuple(label for label, _ in fields), tuple(each for _, each in fields))
        if not _is_name(token):
            return _ANY_TYPE
        self._tokens.pop()
        if token in ("func", "fn", "Fn", "FnMut", "FnOnce") and self._next() == "(":
            return self._tuple_or_function(depth, is_function=True)
        if self._syntax.name_first and token in ("map", "chan"):
            keys = tuple(each for _, each in self._items(depth)) if self._next() == "[" else ()
            return TypeText("map" if keys else "list", (), (*keys, self.union(depth)))
        if token in _NULLS or token in _INFERRED:
            return _NO_TYPE
        return _ANY_TYPE if token in _ANY else TypeText("named", tuple(_SEPARATOR.split(token)))

    def _tuple_or_function(self, depth: int, *, is_function: bool = False) -> TypeText:
        items = tuple(each for _, each in self._items(depth))
        if self._skip("=>", "->") or is_function:
            return TypeText("function", (), (*items, self.union(depth) if self._is_at_type() else _NO_TYPE))
        return items[0] if len(items) == 1 else TypeText("tuple", (), items)

    def _bracketed(self, depth: int) -> TypeText:
        items = self._items(depth)
        if self._syntax.name_first:
            return TypeText("list", (), (self.union(depth),))
        types = tuple(each for _, each in items)
        return TypeText("list", (), types[:1]) if len(items) == 1 else TypeText("tuple", (), types)

    def _items(self, depth: int) -> list[tuple[str, TypeText]]:
        """Return the types between the brackets that come next, each with its label or ""."""
        closing = _CLOSING[self._tokens.pop()]
        items = []
        while self._tokens and not self._skip(closing):
            if self._is_at_type():
                items.append((self._label(), self.union(depth + 1)))
                self._skip_rest_of_item(closing)
            else:
                self._tokens.pop()
        return items

    def _label(self) -> str:
        self._skip("readonly")
        label, after = self._next(), self._next(1)
        if not _is_name(label):
            return ""
        if after == ":" or (after == "?" and self._next(2) == ":"):
            self._tokens.pop()
            return label
        is_labelled = self._syntax.name_first and label not in ("map", "func", "chan", "struct", "interface")
        if is_labelled and (_is_name(after) or after in ("*", "...") or (after == "[" and self._next(2) == "]")):
            return self._tokens.pop()
        return ""

    def _skip_rest_of_item(self, closing: str) -> None:
        depth = 0
        while self._tokens and (depth or self._next() not in (",", ";", closing)):
            token = self._tokens.pop()
            depth = max(0, depth + (token in _CLOSING) - (token in _CLOSING.values()))

    def _is_at_type(self) -> bool:
        token = self._next()
        return _is_name(token) or token in ("(", "[", "{") or token in _QUALIFIERS

    def _next(self, ahead: int = 0) -> str:
        return self._tokens[-1 - ahead] if ahead < len(self._tokens) else ""

    def _skip(self, *tokens: str) -> bool:
        return self._next() in tokens and bool(self._tokens.pop())


def _is_name(token: str) -> bool:
    return bool(token) and (token[0].isalpha() or token[0] in "_$\\")


def _union(options: list[TypeText]) -> TypeText:
    options = [option for option in options if option.kind != "none"] or [_NO_TYPE]
    return options[0] if len(options) == 1 else TypeText("union", (), tuple(options))
