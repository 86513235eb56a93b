"""Fuzzy matching of a typed abbreviation against many names."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from repomap.index.terms import parts
from repomap.index.writing import fold

_MOST_SCORED = 300  # of the names that hold the letters in order; the shortest come first
_BUCKETS = "abcdefghijklmnopqrstuvwxyz0123456789"


class NameTable:
    """For each letter, one big integer has a bit for each name that holds it: a few ANDs rule most names out."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = sorted(set(names), key=lambda name: (len(name), name))
        self._folded = [fold(name) for name in self._names]
        self._holders: dict[str, int] = {}

    def warm(self) -> None:
        for letter in _BUCKETS:
            self._holding(letter)

    def best(self, query: str, limit: int) -> list[tuple[float, str]]:
        needle = fold(query)
        subsequence = re.compile("".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, needle)))
        folded = self._folded
        substrings: list[int] = []
        scattered: list[int] = []
        for at in self._with_letters(needle):
            if needle in folded[at]:
                substrings.append(at)
                if len(substrings) >= _MOST_SCORED:
                    break
            elif len(scattered) < _MOST_SCORED and subsequence.match(folded[at]):
                scattered.append(at)
        names = (self._names[at] for at in islice((*substrings, *scattered), _MOST_SCORED))
        return heapq.nlargest(limit, ((score(query, name), name) for name in names), key=lambda pair: pair[0])

    def _holding(self, letter: str) -> int:
        if letter not in self._holders:
            self._holders[letter] = int("1" + "".join(["1" if letter in name else "0" for name in self._folded]), 2)
        return self._holders[letter]

    def _with_letters(self, needle: str) -> Iterator[int]:
        mask = (1 << len(self._names) + 1) - 1
        for letter in set(needle) & set(_BUCKETS):
            mask &= self._holding(letter)
        return (match.start() for match in re.finditer("1", bin(mask)[3:]))


def score(query: str, name: str) -> float:
    """From 1 for the name itself down towards 0, for a name that holds the query's letters in order."""
    needle, folded = fold(query), fold(name)
    share = len(needle) / max(1, len(folded))
    if needle == folded:
        return 1.0 if query == name else 0.95 if query.lower() == name.lower() else 0.9
    if folded.startswith(needle):
        return 0.7 + 0.1 * share
    words = parts(name)
    if needle in folded:
        at_word = any("".join(words[at:]).startswith(needle) for at in range(len(words)))
        return (0.6 if at_word else 0.4) + 0.1 * share
    return 0.1 + 0.35 * _share_at_word_starts(needle, words) + 0.1 * share


def _share_at_word_starts(needle: str, words: Sequence[str]) -> float:
    """How much of `needle` abbreviates the words one after another, each from its first letter."""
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
