"""Weigh the signals. docs/benchmarks.md shows what each is worth."""

from collections import Counter
from collections.abc import Collection

from repomap.search.candidates import Candidate
from repomap.search.question import Question

WEIGHTS = {
    # What the question names outright outweighs all other evidence.
    "route": 20.0,
    "subject": 12.0,
    "literal": 6.0,
    "named": 1.0,
    "identifier": 1.2,
    "meaning": 1.0,
    "words": 0.7,
    "compound": 0.55,
    "size": 0.7,
    "definition": 0.65,
    "neighbours": 0.4,
    "bridge": 1.1,
    "file name": 0.9,
    "file words": 0.5,
    "file size": 0.4,
    "depth": -0.6,
    "repeat": 2.0,
    "pointed": 0.65,
    "role": 1.0,
}
TOPIC_SIGNALS = frozenset({"file name", "file words", "file size", "depth", "repeat"})
_ROLE_PENALTY = {"code": 0.0, "config": 0.3, "example": 0.9, "doc": 1.2, "data": 1.0, "test": 1.8}
_ASKED_ROLE_BONUS = 2.5


def rank(candidates: Collection[Candidate], question: Question) -> list[Candidate]:
    """Best first. Ties go by place, never by id, so an index that was updated ranks as a fresh one does."""
    # Files have topics, and several serve one best. A pointed question wants one place, in whichever file.
    breadth = 1 - WEIGHTS["pointed"] * question.is_pointed
    weights = {name: weight * breadth if name in TOPIC_SIGNALS else weight for name, weight in WEIGHTS.items()}
    penalties = _role_penalties(question)
    for candidate in candidates:
        evidence = sum([weights[name] * value for name, value in candidate.signals.items()])
        candidate.score = evidence - weights["role"] * penalties[candidate.chunk.role]

    seen: Counter[str] = Counter()
    for candidate in sorted(candidates, key=by_score):
        if repeats := seen[candidate.chunk.path]:
            candidate.score -= weights["repeat"] * (0.9 + 0.1 * min(repeats, 4))
        seen[candidate.chunk.path] += 1
    return sorted(candidates, key=by_score)


def by_score(candidate: Candidate) -> tuple[float, str, int]:
    return -candidate.score, candidate.chunk.path, candidate.chunk.start_line


def _role_penalties(question: Question) -> dict[str, float]:
    penalties = dict(_ROLE_PENALTY)
    if question.is_how_to:
        penalties |= {"doc": 0.0, "example": 0.0}
    if question.asked_role:
        penalties[question.asked_role] = -_ASKED_ROLE_BONUS
    return penalties
