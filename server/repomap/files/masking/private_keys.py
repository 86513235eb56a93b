"""Private keys in the forms of PEM, OpenSSH, PGP, OpenVPN and PuTTY, also where a program spells them out."""

import re
from collections.abc import Iterator

from repomap.files.masking.spans import Span

ANCHORS = ("--begin ", "-- begin ", "private-lines:")

_HEADER = re.compile(
    r"-- ?BEGIN (?:[A-Z0-9 ]{0,30}(?:PRIVATE|SECRET) KEY(?: BLOCK)?|OpenVPN [\w -]{1,30}?) ?-{2,5}|Private-Lines: \d+"
)
_FOOTER = r"-{2,5} ?END |Private-MAC"
_PLAIN_BODY = re.compile(rf"(?:[\s\w+/=]|\\+[nr/]){{1,2000}}+(?={_FOOTER})")
_PIECE = re.compile(rf"(?P<footer>{_FOOTER}|--BEGIN )|\\++[nrt]|(?P<data>(?:[A-Za-z0-9+/=]|\\/)++)")
_BEFORE_A_LINE = re.compile(r"""(?:\n[ \t#/*>+-]*|\\[nr]|["'`])\Z""")
_AFTER_A_LINE = re.compile(r"""[ \t]*(?:\n|\Z|-{2})|\\|["'`]""")
_LEAST_LINE_CHARS = 32
_LONGEST_GAP = 200  # between two lines: PGP's headers, or the code that joins strings


def key_at(text: str, start: int) -> Iterator[Span]:
    """Yield the lines of the key whose header is at `start`. Code that only mentions a header has none."""
    if not (header := _HEADER.match(text, start)):
        return
    is_plain = bool(_PLAIN_BODY.match(text, header.end()))
    at = last = header.end()
    short_lines: list[Span] = []
    while piece := _PIECE.search(text, at, last + _LONGEST_GAP):
        piece = _PIECE.match(text, piece.start()) or piece  # whole, where it runs past the gap
        at = piece.end()
        if piece["footer"]:
            if last > header.end():
                yield from short_lines
            return
        if piece["data"] and (is_plain or len(piece["data"]) >= _LEAST_LINE_CHARS):
            yield Span(*piece.span(), continues=last > header.end())
            last = at
        elif piece["data"] and last > header.end() and _fills_a_line(text, piece):
            short_lines.append(Span(*piece.span(), continues=True))


def _fills_a_line(text: str, piece: re.Match[str]) -> bool:
    before = text[max(0, piece.start() - 80) : piece.start()]
    starts_a_line = _BEFORE_A_LINE.search(before) or (before.endswith(" ") and text.startswith(" --", piece.end()))
    return len(piece[0]) > 2 and bool(starts_a_line and _AFTER_A_LINE.match(text, piece.end()))
