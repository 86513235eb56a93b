"""How a stored message is found from a text that holds it: by one pair of its neighbouring words, its anchor."""

import itertools
import re
import zlib
from collections.abc import Sequence

from repomap.languages.messages import GAP

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
TOKEN = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")
# A word that touches a value, as in "%dms" or "file%s", reads otherwise once that is filled in.
_GAP_WITH_WORDS = re.compile(f"(?<![A-Za-z0-9])[A-Za-z0-9]*+{GAP}[A-Za-z0-9{GAP}]*+")


def fixed_runs(template: str) -> list[list[str]]:
    """Return the runs of words that every filled-in form of a message holds, in order."""
    pieces = _GAP_WITH_WORDS.split(template) if GAP in template else (template,)
    return [run for piece in pieces if (run := TOKEN.findall(piece.lower()))]


def anchor_of(template: str) -> int | None:
    """Return the hash of the message's longest pair of words, likely its rarest, or else of its longest word."""
    runs = fixed_runs(template)
    phrases = [f"{first} {second}" for run in runs for first, second in itertools.pairwise(run)]
    return _hash(max(phrases or [run[0] for run in runs], key=len)) if runs else None


def anchors_in(words: Sequence[str]) -> set[int]:
    """Return the anchor of every message that a text with these lower-case words could hold."""
    return {_hash(phrase) for phrase in {*words, *(f"{first} {second}" for first, second in itertools.pairwise(words))}}


def _hash(phrase: str) -> int:
    return zlib.crc32(phrase.encode(errors="replace")) >> 1
