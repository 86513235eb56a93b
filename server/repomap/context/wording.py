"""Small pieces of text that the map, the outline and the slices share."""

import re

_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?](?= +[^a-z])")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    """Return the text on one line.

    A file's name or a comment can hold anything; it must not start a line of its own.
    """
    return _CONTROL.sub(" ", text)


def clipped(text: str, limit: int) -> str:
    text = one_line(text).rstrip()
    if len(text) <= limit:
        return text
    end = text.rfind(" ", limit // 2, limit - 2)
    return text[: end if end > 0 else limit - 3].rstrip(" ,;:.") + "..."


def first_sentence(text: str, limit: int) -> str:
    end = _SENTENCE_END.search(text, 12)
    return clipped(text[: end.end()] if end else text, limit)
