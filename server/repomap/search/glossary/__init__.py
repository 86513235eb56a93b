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

from repomap.index.terms import WORD, stem

_THESAURUS = frozenset({"nouns", "qualities", "spellings", "verbs"})  # single words; the others describe situations
_NEAREST_ENTRIES = 12
_SHARPNESS = 4
_CODE_WORD = 0.8  # a question may already use one of an entry's code words

_stem = functools.lru_cache(maxsize=20_000)(stem)


class Bridge(NamedTuple):
    word: str
    weight: float  # about 1 for a sure one


class _Entry(NamedTuple):
    phrase: str
    words: str


def situations(terms: Collection[str]) -> dict[str, Bridge]:
    """Return the terms of the entries that share the most with a question's `terms`, the heaviest first."""
    shared: dict[_Entry, float] = defaultdict(float)
    size = _size(is_thesaurus=False)
    for term in sorted(terms):
        entries = _entries_with(term, is_thesaurus=False)
        rarity = math.log(size / (len(entries) + 3))
        for entry, is_in_phrase in entries.items():
            shared[entry] += rarity * (1 if is_in_phrase else _CODE_WORD)
    fits = [(weight / math.sqrt(entry.phrase.count(" ") + 4), entry.words) for entry, weight in shared.items()]
    nearest = [(fit**_SHARPNESS, words) for fit, words in heapq.nlargest(_NEAREST_ENTRIES, fits)]
    total = sum(weight for weight, _ in nearest)
    return _bridges([(weight / total, words) for weight, words in nearest])


def synonyms(terms: Collection[str]) -> dict[str, Bridge]:
    """Return the terms that code uses for single words of a question, the heaviest first."""
    found = []
    for term in sorted(terms):
        entries = [entry for entry, is_in_phrase in _entries_with(term, is_thesaurus=True).items() if is_in_phrase]
        whole = [entry for entry in entries if all(len(w) < 4 or _stem(w) in terms for w in entry.phrase.split())]
        found += [(1 / len(whole), entry.words) for entry in whole]
    return _bridges(found)


def everyday_share(terms: Collection[str]) -> float:
    """Return how much more the glossary has `terms` in its phrases than among its code words, from 0 to 1."""
    found = [_entries_with(term, is_thesaurus=False) for term in terms]
    return sum((sum(entries.values()) + 0.3) / (len(entries) + 1) for entries in found) / max(1, len(found))


@functools.lru_cache(maxsize=2_000)
def _entries_with(term: str, *, is_thesaurus: bool) -> dict[_Entry, bool]:
    """Return the entries that hold `term`, each with whether its phrase does.

    The text is searched as it is, since stemming it all would delay a first answer.
    """
    text, at = _text(is_thesaurus=is_thesaurus), 0
    found: dict[_Entry, bool] = {}
    beginning = term[:-1] if len(term) > 3 and term[-1] in "ie" else term  # as in copi(es) and copy
    while (at := text.find(beginning, at + 1)) > 0:
        if text[at - 1].isspace() and (word := WORD.match(text, at)) and _stem(word[0]) == term:
            start = text.rfind("\n", 0, at) + 1
            phrase, _, words = text[start : text.find("\n", at)].partition("\t")
            found.setdefault(_Entry(phrase, words), at - start < len(phrase))
    return found


@functools.cache
def _text(*, is_thesaurus: bool) -> str:
    files = [file for file in Path(__file__).parent.glob("*.tsv") if (file.stem in _THESAURUS) == is_thesaurus]
    return "\n" + "".join(file.read_text(encoding="utf-8") for file in sorted(files))


@functools.cache
def _size(*, is_thesaurus: bool) -> int:
    return _text(is_thesaurus=is_thesaurus).count("\t")


def _bridges(entries: Sequence[tuple[float, str]]) -> dict[str, Bridge]:
    """Return each code word with the sum of its entries' weights."""
    weights: dict[str, float] = defaultdict(float)
    spelling: dict[str, str] = {}
    for weight, words in entries:
        for position, word in enumerate(words.split()):
            spelling.setdefault(term := _stem(word), word)
            weights[term] += weight / (1 + position / 4)
    return {term: Bridge(spelling[term], weights[term]) for term in sorted(weights, key=lambda t: (-weights[t], t))}
