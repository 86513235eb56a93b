"""Order the candidates: by the fitted weights of their features, below what the question names outright."""

from collections import Counter
from collections.abc import Iterable, Sequence

from repomap.search import glossary
from repomap.search.candidates import Candidate
from repomap.search.features import FEATURES
from repomap.search.measures import Measures
from repomap.search.question import Question
from repomap.search.weights import weights_for

BY_WORDS = " by words"  # ends the name of each column for a search without vectors
REPEAT = "repeat"  # the row of the table that holds the cost of a further hit in one file
# Promises rather than evidence, so they are not fitted: each outweighs all that the features can add up to.
_PRECEDENCE = {"route": 200.0, "subject": 60.0, "literal": 30.0}
_ASKED_ROLE = 15.0


def situation_of(measures: Measures) -> dict[str, float]:
    """Return each column's share in the weights for this question. They add up to 1."""
    report, long = float(measures.question.is_report), measures.question.length
    short = 0.0 if report else 1 - long
    everyday = short and short * _everydayness(measures)
    kinds = {"technical": short - everyday, "everyday": everyday, "long": long, "report": report}
    modes = {"": bool(measures.meaning), BY_WORDS: not measures.meaning}
    return {kind + mode: share * holds for kind, share in kinds.items() for mode, holds in modes.items()}


def _everydayness(measures: Measures) -> float:
    """Return 0 for a question in programmers' words that one chunk holds, up to 1 for plain words that none does."""
    held = max(measures.scores["words"].held, default=0.0) * (1 - measures.evidence.vocabulary.foreign_share)
    return min(1.0, max(0.0, 2 * glossary.everyday_share(measures.question.words) - held + 0.3))


def precedence(measures: Measures) -> list[float]:
    return [precedence_of(candidate, measures.question) for candidate in measures.candidates]


def precedence_of(candidate: Candidate, question: Question) -> float:
    named = sum([_PRECEDENCE.get(name, 0) * value for name, value in candidate.exact.items()]) if candidate.exact else 0
    return named + _ASKED_ROLE * (candidate.chunk.role == question.asked_role)


def rank(measures: Measures) -> list[Candidate]:
    """Score the candidates, and return them best first."""
    weights = weights_for("ranking", situation_of(measures))
    repeat = weights.pop(REPEAT)
    scores = precedence(measures)
    for name, weight in weights.items():
        if weight and (column := FEATURES[name](measures)):
            scores = [score + weight * value for score, value in zip(scores, column, strict=True)]
    for candidate, score in zip(measures.candidates, scores, strict=True):
        candidate.score = score
    return spread(measures.candidates, repeat)


def spread(candidates: Sequence[Candidate], repeat: float) -> list[Candidate]:
    """Return the candidates best first, after `repeat` is added for each that is not the best of its file."""
    seen: Counter[str] = Counter()
    for candidate in best_first(candidates):
        candidate.score += repeat * repeat_share(seen[candidate.chunk.path])
        seen[candidate.chunk.path] += 1
    return best_first(candidates)


def repeat_share(earlier: int) -> float:
    """Return how much of the cost of a repeat a hit bears, given the number of better hits in its file."""
    return earlier and 0.8 + 0.2 * earlier


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Return the candidates by score. Ties go by place, not by id, so an updated index ranks as a fresh one does."""
    return sorted(candidates, key=lambda each: (-each.score, each.chunk.path, each.chunk.start_line))
