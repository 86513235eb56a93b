"""Results as JSON: the one form that the protocol, `--json` and MCP all print."""

import dataclasses
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

Encoding = Literal["utf-8", "utf-16", "utf-32"]


@dataclass(frozen=True, slots=True)
class Location:
    """Where a cursor should land. `line` counts from 1; `column`, from 0, and `length` count code points."""

    path: str
    line: int = 1
    column: int = 0
    length: int = 0
    line_text: str = field(default="", repr=False, compare=False)  # to count columns in an editor's encoding


def to_wire(value: Any, root: Path, encoding: Encoding = "utf-16") -> Any:
    """Return a result as JSON values. Fields become camelCase keys, and `from_` becomes `from`."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Location):
        return _location(value, root, encoding)
    if isinstance(value, tuple | list):
        return [to_wire(item, root, encoding) for item in value]
    if isinstance(value, Mapping):
        return {key: to_wire(item, root, encoding) for key, item in value.items()}
    return {key: to_wire(getattr(value, name), root, encoding) for name, key in _keys(value.__class__)}


def code_points(line: str, units: int, encoding: Encoding) -> int:
    """Return an editor's column as an index into `line`."""
    if line.isascii() or encoding == "utf-32":
        return min(units, len(line))
    codec, width = ("utf-8", 1) if encoding == "utf-8" else ("utf-16-le", 2)
    return len(line.encode(codec)[: units * width].decode(codec, errors="ignore"))


@functools.cache
def _keys(kind: Any) -> list[tuple[str, str]]:
    def camel(name: str) -> str:
        first, *rest = name.split("_")
        return first + "".join(word.title() for word in rest)

    return [(item.name, camel(item.name)) for item in dataclasses.fields(kind)]


@functools.lru_cache(maxsize=4096)
def _uri(root: Path, path: str) -> str:
    return (root / path).as_uri()


def _location(location: Location, root: Path, encoding: Encoding) -> dict[str, Any]:
    def position(column: int) -> dict[str, int]:
        before = location.line_text[:column]
        if not before.isascii() and encoding != "utf-32":
            column = len(before.encode()) if encoding == "utf-8" else len(before.encode("utf-16-le")) // 2
        return {"line": location.line - 1, "character": column}

    span = {"start": position(location.column), "end": position(location.column + location.length)}
    return {"uri": _uri(root, location.path), "range": span}
