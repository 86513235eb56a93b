"""Decide whether an answer is sure: whether one of its first three hits is very likely right.

It is a logistic regression; docs/benchmarks.md gives its error rates.
"""

import math
from collections.abc import Mapping, Sequence

from repomap.search.absence import doubts, has_fitted_cosines
from repomap.search.candidates import Candidate
from repomap.search.measures import Measures
from repomap.search.ranking import BY_WORDS, precedence_of, situation_of
from repomap.search.weights import read_table

FIRST_HITS = 3
NAMED_OUTRIGHT = 20  # the precedence of a route, a quotation, or a name that is the whole question
_COMPARED_HITS = 30
_LEAST_ODDS = 0.01  # keeps the logarithms finite when there are few candidates


def is_sure(measures: Measures, ranked: Sequence[Candidate], model: str) -> bool:
    """Return whether the best of `ranked` are answers. `model` names the model once all vectors are there."""
    if ranked[0].place or precedence_of(ranked[0], measures.question) > NAMED_OUTRIGHT:
        return True
    question, has_cosines = measures.question, has_fitted_cosines(measures, model)
    values = signs([each.score for each in ranked], situation_of(measures))
    if question.paste:
        column = "report"
    else:
        column = ("hints" if question.hints else "meaning") if has_cosines else "words"
        values |= doubts(measures, has_cosines=has_cosines)
    weights = read_table("sureness")
    return sum(weights[name][f"by {column}"] * value for name, value in values.items()) > 0


def signs(scores: Sequence[float], situation: Mapping[str, float]) -> dict[str, float]:
    """Return the features that tell how far the first hits stand out. `scores` are the best first."""
    odds = [math.exp(score - scores[0]) for score in scores[:_COMPARED_HITS]]
    kinds = {kind: share + situation[kind + BY_WORDS] for kind, share in situation.items() if BY_WORDS not in kind}
    return {
        "constant": 1.0,
        "best score": min(scores[0], 30) / 5,
        "lead of the first": -math.log(sum(odds[1:]) + _LEAST_ODDS),
        "lead of the first three": math.log(sum(odds[:FIRST_HITS]) / (sum(odds[FIRST_HITS:]) + _LEAST_ODDS)),
        **kinds,
    }
