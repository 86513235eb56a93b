"""Find a name in a file without parsing it. Some of what this finds is in comments and strings."""

import re
from collections.abc import Iterator

from repomap.languages.model import Reference

_RECEIVER = re.compile(r"(?:(?<![\w$@.>:])([\w$@]+))?[?!&]?(?:\.|::|->)\s*\Z")
_LUA_RECEIVER = re.compile(r"(?:(?<![\w.:])(\w+))?[.:]\Z")
_LONGEST_RECEIVER = 60


def sightings(text: str, name: str, dialect: str) -> Iterator[tuple[Reference, str, int]]:
    """Each with its line's text, and the offset at which that starts."""
    at, number, start = -1, 1, 0
    while name and (at := text.find(name, at + 1)) >= 0:
        following = text[at + len(name) : at + len(name) + 1]
        if _is_word_part(text[at - 1 : at]) or _is_word_part(following):
            continue
        number += text.count("\n", start, at)
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
        before = text[max(start, at - _LONGEST_RECEIVER) : at]
        is_access = before.rstrip().endswith((".", ":", ">")) and not before.endswith("..")
        access = (_LUA_RECEIVER if dialect == "lua" else _RECEIVER).search(before) if is_access else None
        use = Reference(name, number, at - start, (access[1] or "?") if access else "", following == "(", False)
        yield use, text[start : end if end >= 0 else None], start


def _is_word_part(character: str) -> bool:
    return character.isalnum() or character in ("_", "$")
