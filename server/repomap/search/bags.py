"""The weighted terms that a question is matched by, in one bag for each source."""

import heapq
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from repomap.index.word_index import WordIndex
from repomap.search import glossary
from repomap.search.question import Question, spellings, telling_words, whole_identifiers

Bag = dict[str, float]

_EMPTY: Bag = {}
_MOST_TERMS = 100
_MOST_BRIDGES = 20
_MOST_HINTED = 60
_REPEAT_SATURATION = 3  # BM25's k3


class Bags(NamedTuple):
    """Each holds only terms that the workspace has, weighted by their rarity in it."""

    words: Bag
    title: Bag = _EMPTY
    compounds: Bag = _EMPTY
    glossary: Bag = _EMPTY  # what programmers call the situation that the question describes
    synonyms: Bag = _EMPTY
    hints: Bag = _EMPTY


class Vocabulary(NamedTuple):
    bags: Bags
    spelling: dict[str, str]  # of the terms, to show in a reason
    foreign_share: float = 0.0  # of the question's weight, in terms that no implementation holds
    foreign_bridges: float = 0.0  # the same for the glossary's terms
    foreign_hints: float = 0.0


def vocabulary_of(question: Question, words: WordIndex) -> Vocabulary:
    def bag(terms: Iterable[str], stress: Mapping[str, float], most: int = _MOST_TERMS) -> Bag:
        words.load(terms := list(terms))
        weights = {term: words.rarity(term) * stress.get(term, 1.0) for term in terms if words.frequency(term)}
        kept = set(heapq.nlargest(most, weights, key=weights.__getitem__))
        words.load(kept, with_postings=True)
        return {term: weight for term, weight in weights.items() if term in kept}

    def bridging(bridges: Mapping[str, glossary.Bridge]) -> Bag:
        new = [term for term, bridge in bridges.items() if term not in question.words and telling_words(bridge.word)]
        words.load(new[:_MOST_BRIDGES], with_postings=True)
        held = [term for term in new[:_MOST_BRIDGES] if words.code_files(term)]
        return bag(held, {term: bridges[term].weight for term in held})

    repeats = {term: n * (_REPEAT_SATURATION + 1) / (n + _REPEAT_SATURATION) for term, n in question.counts.items()}
    title = question.paste.title if question.paste else ""
    hints = " ".join(question.hints)
    hinted = spellings(telling_words(hints), _MOST_HINTED)
    situations = {} if question.paste else glossary.situations(question.words)
    synonyms = {} if question.paste else glossary.synonyms(question.words)
    bags = Bags(
        words=bag(question.words, repeats),
        title=bag([*spellings(telling_words(title), _MOST_TERMS), *whole_identifiers(title)], {}),
        compounds=bag(question.compounds, repeats),
        glossary=bridging(situations),
        synonyms=bridging(synonyms),
        hints=bag([*hinted, *whole_identifiers(hints)], {}, _MOST_HINTED),
    )
    others = {term: bridge.word for term, bridge in (synonyms | situations).items()} | hinted
    spelling = dict(question.words)  # in the question's order
    spelling |= {term: word for term, word in others.items() if term not in spelling}
    asked = {} if question.paste else {term: words.rarity(term) for term in question.words}
    likeliest = {term: bridge.weight for term, bridge in list(situations.items())[:_MOST_BRIDGES]}
    shares = (foreign_share(weights, words) for weights in (asked, likeliest, dict.fromkeys(hinted, 1.0)))
    return Vocabulary(bags, spelling, *shares)


def foreign_share(weights: Mapping[str, float], words: WordIndex) -> float:
    """Return the share of the weight that lies in terms which no implementation holds."""
    foreign = sum(weight for term, weight in weights.items() if not words.code_files(term))
    return foreign / (sum(weights.values()) or 1.0)
