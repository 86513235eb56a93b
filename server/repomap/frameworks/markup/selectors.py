"""The part of CSS by which Angular's directives choose their elements."""

import re
from collections.abc import Iterator, Mapping

_NEGATION = re.compile(r":not\(([^()]*+)\)")
_PART = re.compile(
    r"""\[(?P<attribute>[^\]\[=]++)(?:=["']?(?P<value>[^\]\["']*+)["']?)?\]|(?P<dot>\.?)(?P<word>[\w-]++)"""
)


def keys_of(selector: str) -> Iterator[str]:
    """Yield for each alternative a name that the element must have: that of an attribute, or else its own."""
    for alternative in _NEGATION.sub("", selector).split(","):
        parts = list(_PART.finditer(alternative))
        names = [each["attribute"] for each in parts if each["attribute"]]
        yield from (names or ["class" if each["dot"] else each["word"] for each in parts])[:1]


def matches(selector: str, element: str, attributes: Mapping[str, str]) -> bool:
    def has_all(simple: str) -> bool:
        parts = list(_PART.finditer(simple))
        return bool(parts) and all(_has(each, element, attributes) for each in parts)

    return any(
        has_all(_NEGATION.sub("", each)) and not any(map(has_all, _NEGATION.findall(each)))
        for each in selector.split(",")
    )


def _has(part: re.Match[str], element: str, attributes: Mapping[str, str]) -> bool:
    if name := part["attribute"]:
        return name in attributes and part["value"] in (None, attributes[name])
    return part["word"] in attributes.get("class", "").split() if part["dot"] else part["word"] == element
