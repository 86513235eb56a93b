"""Find where a bracket closes, in code with the strings of C's family."""

import re

_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|(?P<opens>[(\[])|(?P<closes>[)\]])""")


def end_of_brackets(text: str, start: int, end: int | None = None) -> int:
    """Return the offset after the bracket that closes the one at `start`, or else the end."""
    depth, end = 0, len(text) if end is None else end
    for token in _TOKEN.finditer(text, start, end):
        depth += bool(token["opens"]) - bool(token["closes"])
        if not depth:
            return token.end()
    return end
