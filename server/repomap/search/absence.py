"""Decide whether the best candidates are answers, or only the nearest things to something that is not there."""

import math
from collections.abc import Collection
from typing import NamedTuple

from repomap.index.terms import parts, stem
from repomap.search.candidates import Candidate
from repomap.search.question import Question
from repomap.search.statistics import Statistics


class _Scale(NamedTuple):
    even: float  # the cosine that speaks neither for nor against
    unit: float


# Each model has its own range of cosines. With one that is not listed, only words can show an absence.
_SCALES = {"granite-embedding-small-english-r2": _Scale(0.83, 0.045), "all-MiniLM-L6-v2": _Scale(0.4, 0.155)}


def evidence(candidates: Collection[Candidate], question: Question, statistics: Statistics) -> dict[str, float]:
    total = sum(statistics.weight[term] for term in question.terms) or 1
    code = [c for c in candidates if c.chunk.role in ("code", "config")] or candidates
    cover = max(sum(statistics.weight[term] for term in c.matched) for c in code) / total
    unknown = [n for n in question.names if any(not statistics.code_holding(stem(p)) for p in parts(n))]
    return {
        "top": max(c.cosine or 0 for c in code),
        "cover": cover,
        "n": math.log(max(1, len(question.terms))),
        "matched": math.log(1 + cover * len(question.terms)),
        "capm": float(bool(unknown)),
        "miss": sum(statistics.weight[t] for t in question.terms if not statistics.code_holding(t)) / total,
        "logN": math.log(statistics.chunks),
    }


def absence(candidates: Collection[Candidate], question: Question, statistics: Statistics, model: str) -> str:
    return "" if candidates else "Nothing in the index matches."
