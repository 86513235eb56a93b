"""Decide whether the best candidates are answers, or only the nearest things to something that is not there.

It is a logistic regression; docs/benchmarks.md gives its error rates.
"""

import math
from collections.abc import Mapping

from repomap.index.terms import parts, stem
from repomap.search import glossary
from repomap.search.measures import Measures
from repomap.search.weights import read_table

# Each model has its own range of cosines. With any other, or before the vectors are there, only words count.
FITTED_MODEL = "granite-embedding-small-english-r2"
_TYPICAL_COSINE = 0.85
_COSINE_UNIT = 0.05
_FULL_VOCABULARY_CHUNKS = 600


def absence(measures: Measures, values: Mapping[str, float], *, has_cosines: bool) -> str:
    """Return why a short question has no answer here, or "". `values` are its `doubts`."""
    if is_named(measures):
        return ""
    # Hints can only overturn "not found".
    modes = ["meaning" if has_cosines else "words"] + ["hints"] * bool(measures.question.hints)
    weights = read_table("absence")
    if any(sum(weights[name][f"by {mode}"] * value for name, value in values.items()) <= 0 for mode in modes):
        return ""
    if unknown := _unknown_names(measures):
        return f"Not found in the index: {'no code' if _is_about_code(measures) else 'nothing'} mentions {unknown[0]}."
    return "Not found in the index: nothing is close in words or meaning."


def has_fitted_cosines(measures: Measures, model: str) -> bool:
    return bool(measures.meaning) and model.rpartition("/")[2] == FITTED_MODEL


def is_named(measures: Measures) -> bool:
    """Return whether some candidate holds a route, an identifier or a quotation of the question."""
    return any(each.exact.keys() - {"named"} for each in measures.candidates)


def doubts(measures: Measures, *, has_cosines: bool) -> dict[str, float]:
    """Return the features that tell an absent subject from one that is put in other words."""
    question, words, vocabulary = measures.question, measures.evidence.words, measures.evidence.vocabulary
    is_about_code = _is_about_code(measures)
    eligible = [at for at, chunk in enumerate(measures.chunks) if not is_about_code or chunk.role in ("code", "config")]

    def most_held(bag: str) -> float:
        held = measures.scores[bag].held
        return max((held[at] for at in eligible), default=0.0) if held else 0.0

    known = sum(vocabulary.bags.words.values()) / (sum(map(words.rarity, question.words)) or 1.0)
    nearest = measures.evidence.neighbour_cosines if has_cosines else [_TYPICAL_COSINE]
    _, held_by_closest = max(zip(measures.meaning, measures.scores["words"].held, strict=False), default=(0, 0.0))
    foreign = [term for term in question.words if not words.code_files(term)]
    sentences = measures.evidence.sentence_cosines * has_cosines
    described = measures.evidence.clues.get("sentence by words", ())
    terms = len(question.words) or 1
    return {
        "constant": 1.0,
        "best cosine": (nearest[0] - _TYPICAL_COSINE) / _COSINE_UNIT,
        "lead of the best cosine": (nearest[0] - nearest[len(nearest) // 2]) / _COSINE_UNIT,
        "held by one chunk": most_held("words") * known,
        "held by the closest chunk": held_by_closest * known * has_cosines,
        "has sentences": float(bool(sentences)),
        "best sentence's cosine": (sentences[0] - _TYPICAL_COSINE) / _COSINE_UNIT if sentences else 0.0,
        "lead of the best sentence": (sentences[0] - sentences[-1]) / _COSINE_UNIT if sentences else 0.0,
        "held by one sentence": max((clue.strength for clue in described), default=0.0),
        "unknown name": float(bool(_unknown_names(measures))),
        "everyday words": glossary.everyday_share(question.words),
        "jargon that the code lacks": len(foreign) * (1 - glossary.everyday_share(foreign)) / terms,
        "glossary held by one chunk": most_held("glossary"),
        "glossary that the code lacks": vocabulary.foreign_bridges,
        "hints held by one chunk": most_held("hints") * (1 - vocabulary.foreign_hints),
        "terms": math.log(terms),
        # A small project lacks most words, and has few chunks that could be close by chance.
        "small project": min(0.0, math.log(max(1, words.chunks) / _FULL_VOCABULARY_CHUNKS)),
    }


def _is_about_code(measures: Measures) -> bool:
    question = measures.question
    has_code = any(chunk.role in ("code", "config") for chunk in measures.chunks)
    return has_code and not (question.asked_role or question.welcome_roles)


def _unknown_names(measures: Measures) -> list[str]:
    """Return the acronyms and proper names, such as PNG or Stripe, that are absent. They have no synonyms."""
    question, words, in_code = measures.question, measures.evidence.words, _is_about_code(measures)

    def is_known(term: str) -> bool:
        return bool(words.code_files(term) if in_code else words.frequency(term))

    names = [name for name in question.names if not (name.istitle() and question.text.startswith(name))]
    return [name for name in names if not all(is_known(stem(part)) for part in parts(name))]
