"""Hide the credentials in a text, and leave every other character at its line and column."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from repomap.files.masking import formats, key_names, private_keys, structures
from repomap.files.masking.dialects import PROSE, Dialect, dialect_of
from repomap.files.masking.keyed_values import KeyedValues
from repomap.files.masking.spans import Span

# One pass finds the words at which a credential can start, and the patterns are tried only there.
_ANCHORS = (*key_names.ANCHORS, *private_keys.ANCHORS, *formats.ANCHORS)
_FINDER = AhoCorasick(_ANCHORS, implementation=Implementation.DFA)
_LINE_CONTENT = re.compile(r"\S(?:[^\n]*\S)?")
_FILLER_BY_UTF8_BYTES = " *·•🞄"  # editors count columns in bytes, in UTF-16 or in characters


class Masked(NamedTuple):
    text: str
    values: tuple[str, ...]  # what was hidden


def mask_file(path: str, text: str) -> Masked:
    return _mask(text, dialect_of(path, text))


def mask_prose(text: str) -> str:
    """Return a text that is no file, such as a commit's message, with its credentials masked."""
    return _mask(text, PROSE).text


def _mask(text: str, dialect: Dialect) -> Masked:
    values: list[list[str]] = []
    pieces, end = [], 0
    for span in _merged(_credentials(text, dialect)):
        value = text[span.start : span.end]
        if not (span.continues and values):
            values.append([])
        values[-1].append(value)
        pieces += [text[end : span.start], _hidden(value, span.quote)]
        end = span.end
    return Masked("".join([*pieces, text[end:]]), tuple(map("".join, values)))


def _credentials(text: str, dialect: Dialect) -> Iterator[Span]:
    yield from structures.credentials_in(text, dialect)
    keyed_values = KeyedValues(text, dialect)
    lower = text.encode(errors="replace").lower().decode()  # str.lower() can change the length
    read_to: dict[str, int] = {}  # no stretch is read twice for one anchor, which keeps the time linear
    for number, start, _ in _FINDER.find_matches_as_indexes(lower, overlapping=True):
        anchor = _ANCHORS[number]
        if number < len(key_names.ANCHORS):
            yield from keyed_values.around(start)
        elif start >= read_to.get(anchor, 0):
            is_key = anchor in private_keys.ANCHORS
            for span in private_keys.key_at(text, start) if is_key else formats.credential_at(text, start, anchor):
                read_to[anchor] = span.end
                yield span


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, not span.quote)):
        if not merged or span.start >= merged[-1].end:
            merged.append(span)
        elif span.end > merged[-1].end:
            merged[-1] = merged[-1]._replace(end=span.end, quote="")
    return merged


def _hidden(value: str, quote: str) -> str:
    hidden = _LINE_CONTENT.sub(lambda line: _filler(line[0], is_last=line.end() == len(value)), value)
    return f"{quote}{hidden[1:-1]}{quote}" if quote and len(hidden) > 1 else hidden


def _filler(line: str, *, is_last: bool) -> str:
    filler = "".join(_FILLER_BY_UTF8_BYTES[len(character.encode(errors="replace"))] for character in line)
    return filler[:-1] + "\\" if line.endswith("\\") and not is_last else filler
