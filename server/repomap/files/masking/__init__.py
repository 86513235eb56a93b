"""Hide the credentials in a text, and leave every other character at its line and column."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from repomap.files.masking.dialects import PROSE, Dialect, dialect_of
from repomap.files.masking.spans import Span
from repomap.files.roles import DESCRIPTIONS_FILE

_UP_TO_CODE_HASH = re.compile(r"[^\t]+\t[^\t]*\t[0-9a-f]{8}(?:\+[0-9]+)?\t")
_LINE_CONTENT = re.compile(r"\S(?:[^\n]*\S)?")
_FILLER_BY_UTF8_BYTES = " *·•🞄"  # editors count columns in bytes, in UTF-16 or in characters


class Masked(NamedTuple):
    text: str
    values: tuple[str, ...]  # what was hidden


def mask_file(path: str, text: str) -> Masked:
    return _mask_sentences(text) if path == DESCRIPTIONS_FILE else _mask(text, dialect_of(path, text))


def mask_prose(text: str) -> str:
    """Return a text that is no file, such as a commit's message, with its credentials masked."""
    return _mask(text, PROSE).text


def _mask_sentences(text: str) -> Masked:
    """Mask what follows each row's code hash, which would itself pass for the value of a definition named `token`."""
    heads = [head[0] if (head := _UP_TO_CODE_HASH.match(line)) else "" for line in text.split("\n")]
    shown, hidden = _mask("\n".join(map(str.removeprefix, text.split("\n"), heads)), PROSE)
    return Masked("\n".join(map(str.__add__, heads, shown.split("\n"))), hidden)


def _mask(text: str, dialect: Dialect) -> Masked:
    # Its patterns take 15 ms to compile, and most commands read no file.
    from repomap.files.masking.scanning import credentials_in

    values: list[list[str]] = []
    pieces, end = [], 0
    for span in _merged(credentials_in(text, dialect)):
        value = text[span.start : span.end]
        if not (span.continues and values):
            values.append([])
        values[-1].append(value)
        pieces += [text[end : span.start], _hidden(value, span.quote)]
        end = span.end
    return Masked("".join([*pieces, text[end:]]), tuple(map("".join, values)))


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
