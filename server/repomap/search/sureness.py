"""Decide whether an answer is sure: whether one of its first three hits is very likely right.

It is a logistic regression; docs/benchmarks.md gives its error rates.
"""

import math
from collections.abc import Mapping, Sequence

from repomap.search.candidates import Candidate
from repomap.search.measures import Measures
from repomap.search.ranking import BY_WORDS, precedence_of, situation_of
from repomap.search.weights import read_table

FIRST_HITS = 3
NAMED_OUTRIGHT = 20  # the precedence of a route, a quotation, or a name that is the whole question
_COMPARED_HITS = 30
_LEAST_ODDS = 0.01  # keeps the logarithms finite when there are few candidates


def is_sure(measures: Measures, ranked: Sequence[Candidate], doubts: Mapping[str, float], *, has_cosines: bool) -> bool:
    """Return whether the best of `ranked` are answers. `doubts` are those that "not found" goes by."""
    if ranked[0].place or precedence_of(ranked[0], measures.question) > NAMED_OUTRIGHT:
        return True
    question = measures.question
    values = signs([each.score for each in ranked], situation_of(measures), doubts)
    asked_by = ("hints" if question.hints else "meaning") if has_cosines else "words"
    column = "report" if question.paste else asked_by
    weights = read_table("sureness")
    return sum(weights[name][f"by {column}"] * value for name, value in values.items()) > 0


def signs(scores: Sequence[float], situation: Mapping[str, float], doubts: Mapping[str, float]) -> dict[str, float]:
    """Return the features that tell how far the first hits stand out. `scores` are the best first."""
    odds = [math.exp(score - scores[0]) for score in scores[:_COMPARED_HITS]]
    # Among few candidates a hit leads for want of rivals, so its lead counts only as far as it holds the question.
    trust = max(len(odds) / _COMPARED_HITS, doubts.get("held by one chunk", 1.0))
    first, rest = sum(odds[:FIRST_HITS]), sum(odds[FIRST_HITS:])
    kinds = {kind: share + situation[kind + BY_WORDS] for kind, share in situation.items() if BY_WORDS not in kind}
    return {
        "constant": 1.0,
        "best score": min(scores[0], 30) / 5,
        "lead of the first": -trust * math.log(sum(odds[1:]) + _LEAST_ODDS),
        "lead of the first three": trust * math.log(first / (rest + _LEAST_ODDS)),
        **kinds,
        # Its weight would make any answer about a handful of files sure.
        **{name: value for name, value in doubts.items() if name != "small project"},
    }
