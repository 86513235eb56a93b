"""Decide whether the best candidates are answers, or only the nearest things to something that is not there.

The weights are those of a logistic regression on present and absent features; docs/benchmarks.md gives its error rates.
"""

import math
from collections.abc import Collection
from typing import NamedTuple

from repomap.index.terms import parts, stem
from repomap.search.candidates import Candidate
from repomap.search.question import Question
from repomap.search.statistics import Statistics


class _Scale(NamedTuple):
    even: float  # the best cosine that speaks neither for nor against
    unit: float


# Each model has its own range of cosines. With any other, or before the vectors are there, only words count.
_SCALES = {"granite-embedding-small-english-r2": _Scale(0.854, 0.045)}
_DOUBT_WITHOUT_MEANING = -1.0
_MATCHED_WEIGHT = 1.95
_UNKNOWN_NAME_WEIGHT = 2.9
_FULL_VOCABULARY_CHUNKS = 600
_SMALL_PROJECT_WEIGHT = 0.32
_EXACT_SIGNALS = frozenset({"route", "subject", "literal", "identifier"})


def absence(candidates: Collection[Candidate], question: Question, statistics: Statistics, model: str) -> str:
    """Why the question has no answer here, or ""."""
    if not candidates:
        return "Not found in the index: nothing matches."
    if any(not _EXACT_SIGNALS.isdisjoint(candidate.signals) for candidate in candidates):
        return ""
    code = [candidate for candidate in candidates if candidate.chunk.role in ("code", "config")]
    is_about_code = bool(code) and not (question.asked_role or question.is_how_to)
    unknown = _unknown_names(question, statistics, is_about_code)
    doubt = (
        _doubt_by_meaning(candidates, model)
        + _UNKNOWN_NAME_WEIGHT * bool(unknown)
        - _MATCHED_WEIGHT * math.log(1 + _most_matched(code if is_about_code else candidates, question, statistics))
        # A small project lacks most words, and has few chunks that could be close by chance.
        + _SMALL_PROJECT_WEIGHT * min(0, math.log(max(1, statistics.chunks) / _FULL_VOCABULARY_CHUNKS))
    )
    if doubt <= 0:
        return ""
    if unknown:
        return f"Not found in the index: {'no code' if is_about_code else 'nothing'} mentions {unknown[0]}."
    return "Not found in the index: nothing is close in words or meaning."


def _doubt_by_meaning(candidates: Collection[Candidate], model: str) -> float:
    scale = _SCALES.get(model.rpartition("/")[2])
    cosines = [candidate.cosine for candidate in candidates if candidate.cosine is not None]
    return (scale.even - max(cosines)) / scale.unit if scale and cosines else _DOUBT_WITHOUT_MEANING


def _most_matched(candidates: Collection[Candidate], question: Question, statistics: Statistics) -> float:
    """How many of the question's terms one chunk holds, with rare ones counting for more."""
    total = sum(statistics.weight[term] for term in question.terms) or 1
    return len(question.terms) * max(sum(statistics.weight[t] for t in c.matched) for c in candidates) / total


def _unknown_names(question: Question, statistics: Statistics, in_code: bool) -> list[str]:
    """Acronyms and proper names, such as PNG or Stripe. Unlike other words, they have no synonyms."""

    def is_known(term: str) -> bool:
        return bool(statistics.code_holding(term) if in_code else statistics.frequency.get(term, 1))

    names = [name for name in question.names if not (name.istitle() and question.text.startswith(name))]
    return [name for name in names if not all(is_known(stem(part)) for part in parts(name))]
