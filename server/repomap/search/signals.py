"""The second look at each candidate by itself: its words and its meaning. Signals lie between 0 and about 1."""

import functools
import math
from collections.abc import Collection, Sequence

from repomap.index.analysis import path_terms
from repomap.search.candidates import Candidate
from repomap.search.question import Question
from repomap.search.statistics import Statistics

_KIND_PROMINENCE = dict.fromkeys(("function", "method", "constructor", "test", "section"), 1.0) | dict.fromkeys(
    ("class", "interface", "struct", "enum", "type"), 0.7
)
_FARTHEST = -0.6
_FEW_NEIGHBOURS = 50

_path_terms = functools.lru_cache(maxsize=20_000)(path_terms)


def measure_words(candidates: Collection[Candidate], question: Question, statistics: Statistics) -> None:
    terms = [(term, f" {term} ", statistics.weight[term]) for term in question.terms if statistics.frequency[term]]
    compounds = [(f" {term} ", statistics.weight[term]) for term in question.compounds if statistics.frequency[term]]
    total = sum(weight for _, _, weight in terms) or 1.0
    for candidate in candidates:
        chunk, signals = candidate.chunk, candidate.signals
        name, body, path = chunk.name_terms, chunk.body_terms, _path_terms(chunk.path)
        length = 0.5 + 0.5 * body.count(" ") / statistics.mean_chunk_terms
        words = 0.0
        matched = []
        for term, spaced, weight in terms:
            # BM25F: a term counts twice more in the name, and once more in the path.
            if frequency := body.count(spaced) / length + 2 * (spaced in name) + (spaced in path):
                words += weight * frequency / (frequency + 1.5)
                matched.append(term)
        candidate.matched = tuple(matched)
        signals["words"] = words
        if compounds:
            held = sum([weight * ((term in body or term in path) + 1.5 * (term in name)) for term, weight in compounds])
            signals["compound"] = held / total
        signals["size"] = math.log(chunk.end_line - chunk.start_line + 1) / 4
        signals["definition"] = _KIND_PROMINENCE.get(chunk.kind, 0.0)


def scale_words(candidates: Collection[Candidate]) -> None:
    """Once all candidates are measured."""
    best = max((candidate.signals["words"] for candidate in candidates), default=0) or 1.0
    for candidate in candidates:
        candidate.signals["words"] /= best


def measure_meaning(candidates: Collection[Candidate], cosines: Sequence[float]) -> None:
    """Models differ in the range of their cosines, so the question's own neighbours, best first, set the scale."""
    # A few neighbours are all the chunks that there are, and the farther half of those is not close.
    floor = cosines[-1 if len(cosines) > _FEW_NEIGHBOURS else len(cosines) // 2] if cosines else 0.0
    top = cosines[:3] if len(cosines) > 20 else cosines[:1]
    span = max(sum(top) / max(1, len(top)) - floor, 1e-3)
    for candidate in candidates:
        if candidate.cosine is None:  # unsaved, data, or not embedded yet: its words have to stand in
            candidate.signals["meaning"] = candidate.signals["words"] ** 2 * (0.8 if cosines else 1.2)
        else:
            candidate.signals["meaning"] = max(_FARTHEST, (candidate.cosine - floor) / span)


def discount_foreign_words(candidates: Collection[Candidate], question: Question, statistics: Statistics) -> None:
    """A question in words that the code does not use matches the rest of them mostly by chance."""
    trust = 0.3 + 0.7 * (1 - statistics.foreign_share(question.terms)) ** 2
    for candidate in candidates:
        candidate.signals["words"] *= trust
