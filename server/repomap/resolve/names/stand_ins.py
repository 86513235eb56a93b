"""Go on from a name that only stands for a definition: an object's entry, a generated accessor, a store's string."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from repomap.languages.model import CALLABLE_KINDS
from repomap.languages.uses.facts import FUNCTION, MAPPED, VALUE, Expression
from repomap.resolve.names.store_handlers import handlers_named
from repomap.resolve.names.table import NameTable
from repomap.resolve.names.values import VALUE_KINDS, Found, Value, is_object

STAND_IN_TAGS = ("handler", "generated", "held", "label")  # of the expressions that declare nothing themselves


class _Evaluator(Protocol):
    def found(self, path: str, expression: Expression) -> Sequence[Found]: ...

    def values(self, path: str, expression: Expression) -> Sequence[Value]: ...


class StandIns:
    def __init__(self, table: NameTable, types: _Evaluator) -> None:
        self._table, self._types = table, types

    def meant_by(self, path: str, expression: Expression) -> list[Found]:
        """Return the definitions for an expression with one of STAND_IN_TAGS."""
        if expression[0] == "handler":
            return [Found(each) for each in handlers_named(self._table, path, *expression[1:])]
        if expression[0] == "generated":
            fields = self._table.file(path).entities.get(expression[1], ())
            return [Found(each) for each in fields if each.kind in VALUE_KINDS]
        if expression[0] == "label":
            _, callee, name = expression
            constructs = any(each.entity.kind in ("class", "constructor") for each in self._types.found(path, callee))
            members = self._types.found(path, ("member", ("call", callee), name, VALUE, "")) if constructs else ()
            return [Found(each.entity) for each in members if each.entity.kind == "property"]
        held = (each.entity for each in self._types.values(path, expression[1]) if each.kind == "definition")
        return [Found(each) for each in held if each and each.kind in CALLABLE_KINDS]

    def behind(self, path: str, expression: Expression, declared: Sequence[Found]) -> Iterator[Found]:
        """Yield the definitions for which those that are `declared` under a name or a member stand."""
        if not declared and expression[0] == "member" and expression[1][0] == "self":
            for mapped in self._table.file(path).types.get(f"{MAPPED}.{expression[2]}", ()):
                yield from (Found(each.entity) for each in self._types.found(path, mapped))
        for found in (each for each in declared if each.entity.kind in VALUE_KINDS):
            for value in self._followed(found, is_call=expression[3] >= FUNCTION):
                yield from (found._replace(entity=each.entity) for each in self._types.found(found.entity.path, value))

    def _followed(self, found: Found, *, is_call: bool) -> Iterator[Expression]:
        """Yield those of a variable's values that are the same thing by another way, not just its content."""
        entity = found.entity
        is_entry = found.owner is not None and is_object(found.owner)
        for value in self._table.file(entity.path).types.get(entity.qualified_name, ()):
            is_shorthand = value[:2] == ("name", entity.name)
            is_destructured = value[0] == "member" and value[2] == entity.name and entity.kind != "field"
            if value[0] == "generated" or (is_entry and (value[0] == "symbol" or is_shorthand)):
                yield value
            elif is_destructured or (is_entry and is_call):
                yield "held", value
