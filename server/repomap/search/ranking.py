"""Weigh the signals. docs/benchmarks.md shows what each is worth."""

from collections import Counter
from collections.abc import Collection, Mapping

from repomap.search.candidates import Candidate
from repomap.search.question import Question

WEIGHTS: Mapping[str, float] = {
    "meaning": 1.0,
    "words": 0.7,
    "all terms": 0.3,
    "compound": 1.4,
    "size": 1.0,
    "definition": 1.5,
    "named": 1.3,
    "subject": 4.0,
    "literal": 6.0,
    "route": 12.0,
    "file name": 0.8,
    "file words": 1.6,
    "file size": 0.3,
    "depth": -0.3,
    "repeat": 1.4,
    "breadth": 2.5,
    "role": 1.0,
}
FILE_SIGNALS = frozenset({"file name", "file words", "file size", "depth"})
_ROLE_PENALTY = {"code": 0.0, "config": 0.3, "example": 1.0, "doc": 1.2, "data": 1.2, "test": 1.6}
_ASKED_ROLE_BONUS = 2.0


def rank(candidates: Collection[Candidate], question: Question) -> list[Candidate]:
    """Best first. Ties go by place, never by id, so an index that was updated ranks as a fresh one does."""
    breadth = _breadth(candidates)
    weights = {name: weight * breadth if name in FILE_SIGNALS else weight for name, weight in WEIGHTS.items()}
    penalties = _role_penalties(question)
    for candidate in candidates:
        evidence = sum([weights[name] * value for name, value in candidate.signals.items()])
        candidate.score = evidence - weights["role"] * penalties[candidate.chunk.role]

    # A broad question is best served by several files, so each further hit from one file counts for less.
    seen: Counter[str] = Counter()
    for candidate in sorted(candidates, key=_order):
        if repeats := seen[candidate.chunk.path]:
            candidate.score -= breadth * weights["repeat"] * (0.9 + 0.1 * min(repeats, 4))
        seen[candidate.chunk.path] += 1
    return sorted(candidates, key=_order)


def _breadth(candidates: Collection[Candidate]) -> float:
    """A question that one chunk holds every word of names a topic, and files have topics. Others describe a detail."""
    covered = max((c.signals["all terms"] for c in candidates if c.chunk.role == "code"), default=0.0) ** 0.5
    return float(max(0.0, 1 + WEIGHTS["breadth"] * (covered - 0.7)))


def _role_penalties(question: Question) -> dict[str, float]:
    penalties = dict(_ROLE_PENALTY)
    if question.is_how_to:
        penalties |= {"doc": 0.0, "example": 0.0}
    if question.asked_role:
        penalties[question.asked_role] = -_ASKED_ROLE_BONUS
    return penalties


def _order(candidate: Candidate) -> tuple[float, str, int]:
    return -candidate.score, candidate.chunk.path, candidate.chunk.start_line
