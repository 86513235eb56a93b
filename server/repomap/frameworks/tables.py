"""The rows over which a loop runs, so that routes in a list or a map are read one by one."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from repomap.frameworks.values import Record, Reference, Scope, Value, last_name

if TYPE_CHECKING:
    from repomap.frameworks.evaluation import Evaluator

_MAKES_TABLE = re.compile(r"(?i)route|endpoint|handler|^(?:items|entries)$")


def table_in(evaluator: "Evaluator", value: Value, scope: Scope) -> Value:
    """Return what a loop runs over. It is looked up only if that may lead to routes, since it may read files."""
    if not evaluator.frameworks_of(scope.path):
        return value
    return evaluator.forced(value) if isinstance(value, Reference) or _MAKES_TABLE.search(last_name(value)) else value


def known_rows(evaluator: "Evaluator", table: Value) -> Iterator[tuple[Value, Value]]:
    """Yield each key, if there are keys, with its item while the budget lasts; or else one unknown row."""
    rows: list[tuple[Value, Value]] = [(None, table)] if isinstance(table, str) else []  # one variadic argument
    if isinstance(table, Record):
        rows = [(None, _with_field_names(evaluator, each, table.type)) for each in table.items] or list(
            table.fields.items()
        )
    first, *rest = rows or [(None, None)]
    yield first
    yield from takewhile(lambda _: evaluator.budget.has_steps(), rest)


def _with_field_names(evaluator: "Evaluator", row: Value, type_: Value) -> Value:
    if isinstance(row, Record) and row.items and not row.fields and (row.type or type_):  # `[]Route{{"/a", show}}`
        row.fields = dict(zip(evaluator.lookup.field_names(row.type or type_), row.items, strict=False))
    return row
