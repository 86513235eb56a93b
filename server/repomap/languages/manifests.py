"""Read manifests, which may be malformed in any way: whatever is wrong reads as absent."""

import json
import re
import tomllib
from collections.abc import Collection
from typing import Any

_MAX_DOTS = 1_000  # tomllib takes quadratic time over a dotted key
# Strings come first, so that what looks like a comment inside one is kept.
_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*+[}\]])')


def read_json(text: str) -> dict[str, Any]:
    """Comments and trailing commas are allowed, as in tsconfig.json."""
    try:
        return table(json.loads(_TRAILING_COMMA.sub(r"\1", without_comments(text)), strict=False))
    except (ValueError, RecursionError):
        return {}


def read_toml(text: str) -> dict[str, Any]:
    if any(line.count(".") > _MAX_DOTS for line in text.split("\n")):
        return {}
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def without_comments(text: str) -> str:
    return _COMMENT.sub(r"\1", text)


def at(value: object, *keys: str) -> object:
    for key in keys:
        value = table(value).get(key)
    return value


def table(value: object, *keys: str) -> dict[str, Any]:
    value = at(value, *keys)
    return value if isinstance(value, dict) else {}


def items(value: object, *keys: str) -> list[Any]:
    """A list; a lone value reads as a list of one."""
    value = at(value, *keys)
    return value if isinstance(value, list) else [] if value is None else [value]


def strings(value: object, *keys: str) -> list[str]:
    return [item for item in items(value, *keys) if isinstance(item, str)]


def string(value: object, *keys: str) -> str:
    value = at(value, *keys)
    return value if isinstance(value, str) else ""


def match_star(patterns: Collection[str], text: str) -> tuple[str, str] | None:
    """The exact pattern, or the one with the longest start before its "*"; and what the "*" stands for."""
    if text in patterns:
        return text, ""
    matches = []
    for pattern in patterns:
        start, star, end = pattern.partition("*")
        if star and text.startswith(start) and text[len(start) :].endswith(end):
            matches.append((len(start), len(pattern), pattern, text[len(start) : len(text) - len(end)]))
    return max(matches)[2:] if matches else None
