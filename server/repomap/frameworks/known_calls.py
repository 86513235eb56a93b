"""What the calls of standard libraries give: sums, imports, formats, joined paths and the entries of a map."""

import re
from typing import TYPE_CHECKING

from repomap.frameworks.model import UNKNOWN_PART
from repomap.frameworks.values import Application, Attribute, Record, Router, Value, last_name, spelling

if TYPE_CHECKING:
    from repomap.frameworks.evaluation import Evaluator

_LONGEST_TEXT = 2_000  # a string can double with each line
_WITH_DEFAULT = frozenset({"getenv", "env", "get", "fetch", "getProperty"})
_FORMATTERS = frozenset({"Sprintf", "sprintf", "format"})
_PLACEHOLDER = re.compile(r"%[sdv]|\{\d*\}")
_PATH_JOINERS = frozenset({"path.Join", "url.JoinPath", "path.posix.join", "posixpath.join"})
_DEPLOYMENT_PREFIX = re.compile(r"(?i)(?:base|context|root|sub)_?(?:path|url)|script_?name")


def known_result(evaluator: "Evaluator", call: Application) -> Value:
    """Return a call's result, or None if it is none of these."""
    items, name, text = call.arguments.items, last_name(call.callee), evaluator.text
    owner = call.callee.owner if isinstance(call.callee, Attribute) else None
    if call.callee is None:
        parts = [evaluator.forced(item) for item in items]
        is_list = any(isinstance(part, Record | Router) for part in parts)
        return evaluator.sum_of(parts if is_list else [text(part) for part in parts], call.scope)
    if name in ("require", "import") and items and isinstance(items[0], str):
        return evaluator.lookup.required(call.scope.path, items[0])
    if name in _WITH_DEFAULT and len(items) == 2 and all(isinstance(item, str) for item in items):
        return items[1]
    if name in ("concat", "join") and isinstance(owner, Record) and any(isinstance(each, str) for each in owner.items):
        return shortened("".join(map(text, items[:1])).join(map(text, owner.items)))
    if name in _FORMATTERS:
        template, *rest = [owner, *items] if isinstance(owner, str) or not items else items
        fillers = iter(rest)
        return shortened(_PLACEHOLDER.sub(lambda _: text(next(fillers, None)), text(template)))
    if items and spelling(call.callee) in _PATH_JOINERS:
        steps = [_first_step(evaluator, items[0]), *map(text, items[1:])]
        return shortened(re.sub("/+", "/", "/".join(steps)))
    if name in ("lower", "toLowerCase", "upper", "toUpperCase") and isinstance(word := evaluator.forced(owner), str):
        return word.lower() if "lower" in name.lower() else word.upper()
    if name == "getattr" and len(items) == 2 and isinstance(key := evaluator.forced(items[1]), str):
        return Attribute(items[0], key, call.scope.path)
    if name in ("items", "entries") and isinstance(table := evaluator.forced(items[0] if items else owner), Record):
        return Record([Record(list(pair)) for pair in table.fields.items()]) if table.fields else None
    return None


def shortened(text: str) -> str:
    """Mark the end of a very long string as unknown, so that a route with this path counts as unresolved."""
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + UNKNOWN_PART


def _first_step(evaluator: "Evaluator", value: Value) -> str:
    """Return the start of a path. A setting that moves the whole application below a proxy is empty by default."""
    text = evaluator.text(value)
    is_setting = isinstance(value, Attribute) and value.owner is not None and _DEPLOYMENT_PREFIX.fullmatch(value.name)
    return "" if is_setting and text == UNKNOWN_PART else text
