"""Read the tags of a template. Each pattern takes what it has scanned, closed or not, so the time is linear."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

COMMENT = r"<!--(?s:.*?)(?:-->|\Z)"
RAW_ELEMENT = r"<(?P<raw>script|style)(?=[\s>])(?s:.*?)(?:</(?P=raw)|\Z)"
INTERPOLATION = r"\{\{(?P<interpolated>(?s:.*?))(?:\}\}|\Z)"
TAG = r"""<(?P<closes>/?)(?P<tag>[A-Za-z][\w.:-]*+)(?P<attributes>(?:=\s*+(?:"[^"]*+"?|'[^']*+'?)|[=-]>|[^<>])*+)>?"""

_TOKEN = re.compile(f"{COMMENT}|{RAW_ELEMENT}|{INTERPOLATION}|{TAG}")
_ATTRIBUTE = re.compile(r"""([^\s="'/][^\s="']*+)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")


class Attribute(NamedTuple):
    name: str
    offset: int
    value: str
    value_offset: int


class Tag(NamedTuple):
    name: str
    offset: int  # of the name
    end: int
    attributes: list[Attribute]
    is_closing: bool
    is_empty: bool  # no closing tag follows


class OpenElements(Generic[T]):
    """The elements around a place, each with a value. A closing tag also ends those inside that were left open."""

    def __init__(self) -> None:
        self.stack: list[tuple[str, T]] = []
        self._counts = Counter[str]()

    def open(self, name: str, value: T) -> None:
        self.stack.append((name, value))
        self._counts[name] += 1

    def close(self, name: str) -> list[T]:
        """Return the values of the elements that end, the innermost first."""
        ended, remaining = [], self._counts[name] - 1
        while self._counts[name] > remaining >= 0:
            last, value = self.stack.pop()
            self._counts[last] -= 1
            ended.append(value)
        return ended


def tags_in(text: str, start: int = 0, end: int | None = None) -> Iterator[Tag]:
    return (tag_of(each) for each in _TOKEN.finditer(text, start, len(text) if end is None else end) if each["tag"])


def tag_of(found: re.Match[str]) -> Tag:
    """Return the tag for a match of TAG."""
    attributes = []
    for each in _ATTRIBUTE.finditer(found.string, *found.span("attributes")):
        last = each.lastindex or 1
        attributes.append(Attribute(each[1].rstrip("/"), each.start(), each[last] * (last > 1), each.start(last)))
    is_empty = found["attributes"].endswith("/") or is_void(found["tag"])
    return Tag(found["tag"], found.start("tag"), found.end(), attributes, bool(found["closes"]), is_empty)


def is_void(name: str) -> bool:
    return bool(_VOID.fullmatch(name))
