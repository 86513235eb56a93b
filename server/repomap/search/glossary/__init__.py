"""From everyday words to programmers' words.

Each line of the files beside this one is a phrase, a tab, and the words that code would use for it, likeliest first.
They are model-written, with no sight of any benchmark's questions or projects.
"""

import functools
import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from repomap.index.terms import stem

_THESAURUS = frozenset({"nouns", "qualities", "spellings", "verbs"})  # single words; the others describe situations
_NEAREST_ENTRIES = 12
_SHARPNESS = 4
_CODE_WORD = 0.8  # a question may already use one of an entry's code words

_stem = functools.lru_cache(maxsize=20_000)(stem)


class Bridge(NamedTuple):
    word: str
    weight: float  # about 1 for a sure one


class _Table(NamedTuple):
    phrases: list[list[str]]
    code_words: list[list[str]]
    by_phrase_term: dict[str, list[int]]  # the positions of the entries
    by_code_term: dict[str, list[int]]


def situations(terms: Collection[str]) -> dict[str, Bridge]:
    """Return the terms of the entries that share the most with a question's `terms`, the heaviest first."""
    table = _table(is_thesaurus=False)
    shared: dict[int, float] = defaultdict(float)
    for term in sorted(terms):
        in_phrase, in_code = _entries_with(term)
        rarity = math.log(len(table.phrases) / (len(in_phrase) + len(in_code) + 3))
        for entries, weight in ((in_phrase, rarity), (in_code, rarity * _CODE_WORD)):
            for entry in entries:
                shared[entry] += weight
    fits = [(weight / math.sqrt(len(table.phrases[entry]) + 3), entry) for entry, weight in shared.items()]
    nearest = [(fit**_SHARPNESS, entry) for fit, entry in heapq.nlargest(_NEAREST_ENTRIES, fits)]
    total = sum(weight for weight, _ in nearest)
    return _bridges([(weight / total, table.code_words[entry]) for weight, entry in nearest])


def synonyms(terms: Collection[str]) -> dict[str, Bridge]:
    """Return the terms that code uses for single words of a question, the heaviest first."""
    table, found = _table(is_thesaurus=True), []
    for term in sorted(terms):
        entries = sorted(set(table.by_phrase_term.get(term, ())))
        said = [entry for entry in entries if all(len(w) < 4 or _stem(w) in terms for w in table.phrases[entry])]
        found += [(1 / len(said), table.code_words[entry]) for entry in said]
    return _bridges(found)


def everyday_share(terms: Collection[str]) -> float:
    """Return how much more the glossary has `terms` in its phrases than among its code words, from 0 to 1."""
    found = map(_entries_with, terms)
    return sum((len(plain) + 0.3) / (len(plain) + len(code) + 1) for plain, code in found) / max(1, len(terms))


def prepare() -> None:
    """Read the files ahead of the first question."""
    for is_thesaurus in (False, True):
        _table(is_thesaurus=is_thesaurus)


def _entries_with(term: str) -> tuple[set[int], set[int]]:
    """Return the situations that have `term` in their phrase, and those that have it only among their code words."""
    table = _table(is_thesaurus=False)
    in_phrase = set(table.by_phrase_term.get(term, ()))
    return in_phrase, set(table.by_code_term.get(term, ())) - in_phrase


@functools.cache
def _table(*, is_thesaurus: bool) -> _Table:
    files = [file for file in sorted(Path(__file__).parent.glob("*.tsv")) if (file.stem in _THESAURUS) == is_thesaurus]
    rows = [line.split("\t") for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    phrases, code_words = ([row[side].split() for row in rows] for side in (0, 1))
    return _Table(phrases, code_words, _by_term(phrases), {} if is_thesaurus else _by_term(code_words))


def _by_term(entries: Sequence[Sequence[str]]) -> dict[str, list[int]]:
    by_word: dict[str, list[int]] = defaultdict(list)
    for position, words in enumerate(entries):
        for word in words:
            by_word[word].append(position)
    by_term: dict[str, list[int]] = {}
    for word, positions in by_word.items():
        by_term.setdefault(_stem(word), []).extend(positions)
    return by_term


def _bridges(entries: Sequence[tuple[float, Sequence[str]]]) -> dict[str, Bridge]:
    """Return each code word with the sum of its entries' weights."""
    weights: dict[str, float] = defaultdict(float)
    spelling: dict[str, str] = {}
    for weight, words in entries:
        for position, word in enumerate(words):
            spelling.setdefault(term := _stem(word), word)
            weights[term] += weight / (1 + position / 4)
    return {term: Bridge(spelling[term], weights[term]) for term in sorted(weights, key=lambda t: (-weights[t], t))}
