"""The measurements of the candidates that several features share. Each is made once, when it is first needed."""

from collections.abc import Sequence
from functools import cached_property

from repomap.search import bm25
from repomap.search.bags import Bags
from repomap.search.evidence import Evidence

Column = Sequence[float]  # a value for each candidate; empty where all would be 0

_FARTHEST = -0.6
_FEW_NEIGHBOURS = 50
_CLOSE = 0.5


class Measures:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.question = evidence.question
        self.candidates = evidence.candidates
        self.chunks = [candidate.chunk for candidate in evidence.candidates]
        self.paths = list(dict.fromkeys(chunk.path for chunk in self.chunks))

    @cached_property
    def terms(self) -> list[bm25.ChunkTerms]:
        return [bm25.ChunkTerms.of(chunk, self.evidence.words) for chunk in self.chunks]

    @cached_property
    def scores(self) -> dict[str, bm25.Scores]:
        """How each bag matches the candidates."""
        scores = dict.fromkeys(Bags._fields, bm25.Scores())
        # Holding the one guess that happens to occur is not holding them all.
        least_weight = self.evidence.words.highest_rarity
        for name, bag in self.evidence.vocabulary.bags._asdict().items():
            if bag and self.chunks:
                total = max(sum(bag.values()), 0 if name in ("words", "title") else least_weight)
                scores[name] = bm25.chunk_scores(bag, total, self.chunks, self.terms)
        return scores

    @cached_property
    def meaning(self) -> Column:
        """Closeness in meaning, about 1 for the nearest chunks and 0 for the farthest that are still neighbours.

        Models differ in the range of their cosines, so the question's own neighbours set the scale.
        """
        cosines = self.evidence.neighbour_cosines
        if not cosines:
            return []
        # A few neighbours are all the chunks that there are, and the farther half of those is not close.
        floor = cosines[-1 if len(cosines) > _FEW_NEIGHBOURS else len(cosines) // 2]
        top = cosines[:3] if len(cosines) > 20 else cosines[:1]
        span = max(sum(top) / len(top) - floor, 1e-3)
        words = self.scores["words"].relative or [0.0] * len(self.chunks)
        # For a chunk that is unsaved, data, or not embedded yet, its words have to stand in.
        return [
            0.8 * by_words**2 if each.cosine is None else min(2.0, max(_FARTHEST, (each.cosine - floor) / span))
            for each, by_words in zip(self.candidates, words, strict=True)
        ]

    @cached_property
    def match(self) -> Column:
        """A first estimate from words and meaning alone, about 1 for the best."""
        words = self.scores["words"].relative or [0.0] * len(self.chunks)
        return [(by_words + max(0, close)) / 2 for by_words, close in zip(words, self.meaning or words, strict=True)]

    def mark_close(self) -> None:
        """Mark the candidates that are close enough in meaning for a hit's reason to say so."""
        for candidate, closeness in zip(self.candidates, self.meaning, strict=False):
            candidate.is_close = candidate.cosine is not None and closeness >= _CLOSE
