"""Fuzzy matching of a typed abbreviation against many names."""

import functools
import operator
import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice

from repomap.index.terms import fold, parts

_BUCKETS = "abcdefghijklmnopqrstuvwxyz0123456789"


class NameTable:
    """Names, shortest first.

    One string of them all is searched for the query as it stands. For its letters apart, each letter has a big integer
    with a byte for each name that holds it, and a few ANDs rule most names out.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._names = sorted(sorted(set(names)), key=len)
        self._folded = [fold(name) for name in self._names]
        self._joined = "".join(f"{folded}\0" for folded in self._folded).encode(errors="replace")
        sizes = (len(folded.encode(errors="replace")) + 1 for folded in self._folded)
        self._ends = array("L", accumulate(sizes))
        self._holders: dict[str, int] = {}

    def prepare(self) -> None:
        for letter in _BUCKETS:
            self._holding(letter)

    def best(self, query: str, limit: int) -> dict[str, float]:
        """Names with their scores, best first. Short names are looked at first, and only so many."""
        needle, most = fold(query), max(limit + 20, 60)
        whole = list(islice(self._unbroken(needle), most))
        looked_at = [*whole, *(islice(self._scattered(needle), most) if len(whole) < limit else ())]
        scores = [(self._names[at], _score(query, needle, self._names[at], self._folded[at])) for at in looked_at]
        return dict(sorted(scores, key=lambda pair: -pair[1])[:limit])

    def _unbroken(self, needle: str) -> Iterator[int]:
        wanted, start = needle.encode(errors="replace"), 0
        while 0 <= (offset := self._joined.find(wanted, start)) < len(self._joined):
            at = bisect_right(self._ends, offset)
            start = self._ends[at]
            if needle in self._folded[at]:
                yield at

    def _scattered(self, needle: str) -> Iterator[int]:
        in_order = re.compile("".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, needle))).match
        mask, at = self._with_letters(needle), -1
        while (at := mask.find(1, at + 1)) >= 0:
            if in_order(folded := self._folded[at]) and needle not in folded:
                yield at

    def _holding(self, letter: str) -> int:
        if letter not in self._holders:
            self._holders[letter] = int.from_bytes(bytes([letter in folded for folded in self._folded]))
        return self._holders[letter]

    def _with_letters(self, needle: str) -> bytes:
        count = len(self._names)
        masks = [self._holding(letter) for letter in set(needle) & set(_BUCKETS)]
        return functools.reduce(operator.and_, masks).to_bytes(count) if masks else b"\1" * count


def _score(query: str, needle: str, name: str, folded: str) -> float:
    """Return 1 for the name itself, and down towards 0 for a name that holds the query's letters in order."""
    share = len(needle) / max(1, len(folded))
    if needle == folded:
        return 1.0 if query == name else 0.95 if query.lower() == name.lower() else 0.9
    if folded.startswith(needle):
        return 0.7 + 0.1 * share
    words = parts(name)
    if needle in folded:
        at_word = any("".join(words[at:]).startswith(needle) for at in range(len(words)))
        return (0.6 if at_word else 0.4) + 0.1 * share
    if "".join(word[0] for word in words).startswith(needle):
        return 0.5 + 0.1 * len(needle) / len(words)
    unbroken = next(length for length in range(len(needle), 0, -1) if needle[-length:] in folded) / len(needle)
    return 0.05 + 0.3 * _share_at_word_starts(needle, words) + 0.1 * unbroken + 0.1 * share


def _share_at_word_starts(needle: str, words: Sequence[str]) -> float:
    """Return how much of `needle` abbreviates the words one after another, each from its first letter."""
    used = 0
    for at, word in enumerate(words):
        if not needle.startswith(word[0], used):
            continue
        following = words[at + 1] if at + 1 < len(words) else " "
        used += 1
        for letter in word[1:]:
            starts_next_word = needle.startswith(following[:2], used) or needle[used:] == following[0]
            if not starts_next_word and needle.startswith(letter, used):
                used += 1
    return used / len(needle)
