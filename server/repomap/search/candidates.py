"""Gather the chunks that are worth a closer look."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from repomap.descriptions.nearest import Nearby
from repomap.index.analysis import Chunk
from repomap.index.snapshot import Snapshot
from repomap.index.word_index import WordIndex
from repomap.languages.model import Symbol
from repomap.search.bags import Bag
from repomap.search.places import CitedLine
from repomap.search.scope import Scope

_CODE_CANDIDATES = 70
_OTHER_CANDIDATES = 20
_POSTINGS_BUDGET = 2500  # scoring costs by the chunk, so the commonest words are left to the second look


@dataclass(slots=True)
class Candidate:
    chunk: Chunk
    exact: dict[str, float] = field(default_factory=dict)  # the ways in which the question names it outright
    cosine: float | None = None
    defined: Symbol | None = None  # a definition in it that the question names
    literal: str = ""  # text of the question that it holds exactly
    literal_line: int = 0
    place: CitedLine | None = None  # a line in it that a trace or a message points at
    description: Nearby | None = None  # a model-written sentence about it that matches well
    is_close: bool = False  # in meaning
    score: float = 0.0


class Candidates(dict[tuple[str, int], Candidate]):
    """The chunks gathered so far, all within the scope."""

    def __init__(self, snapshot: Snapshot, words: WordIndex, scope: Scope) -> None:
        super().__init__()
        self.snapshot = snapshot
        self.words = words
        self.scope = scope

    def add(self, chunk: Chunk) -> Candidate:
        key = (chunk.path, chunk.start_line)
        if key not in self:
            self[key] = Candidate(chunk)
        return self[key]

    def add_at(self, path: str, line: int) -> Candidate | None:
        chunk = self.snapshot.chunk_at(path, line) if path in self.scope else None
        return self.add(chunk) if chunk else None

    def add_stored(self, chunks: Iterable[Chunk]) -> None:
        for chunk in chunks:
            if chunk.path in self.scope and chunk.path not in self.snapshot.buffers:
                self.add(chunk)

    def add_best(self, terms: Iterable[str], limit: int, *, prefers_code: bool) -> None:
        """Add the best chunks by BM25. Implementation is ranked apart, so that tests cannot crowd it out."""
        in_code = {term: len(self.words.postings(term).chunks) for term in terms}
        elsewhere = {term: self.words.frequency(term) - count for term, count in in_code.items()}
        most = max(_CODE_CANDIDATES, 2 * limit)
        code = self._best(in_code, _POSTINGS_BUDGET, most, in_code=True)
        if prefers_code and len(code) == most:
            others = self._best(elsewhere, _POSTINGS_BUDGET // 4, _OTHER_CANDIDATES, in_code=False)
        else:
            others = self._best(elsewhere, _POSTINGS_BUDGET, most, in_code=False)
        self.add_stored(self.words.chunks_with_ids([*code, *others]))

    def add_unsaved(self, terms: Iterable[str]) -> None:
        wanted = frozenset(terms)
        for chunk in self.snapshot.unsaved_chunks():
            if chunk.path in self.scope and not wanted.isdisjoint(f"{chunk.body_terms}{chunk.name_terms}".split()):
                self.add(chunk)

    def add_heaviest(self, bag: Bag, most: int, per_file: Mapping[str, int] | None = None) -> None:
        """Add the `most` chunks of implementation that hold the most of a bag's weight, and more `per_file`."""
        weights: dict[int, float] = defaultdict(float)
        for term, weight in bag.items():
            for chunk_id in self.words.postings(term).chunks:
                weights[chunk_id] += weight
        path_of = self.words.path_of_code_chunk
        if self.scope.paths is not None:
            weights = {id_: weight for id_, weight in weights.items() if path_of[id_] in self.scope.paths}
        least = min(heapq.nlargest(most, weights.values()), default=math.inf)
        room = Counter(per_file)
        # Within a file, ids are in order of line; so ties fall alike in a fresh index and an updated one.
        wanted = [id_ for id_, weight in weights.items() if weight >= least or (room and path_of[id_] in room)]
        entries = sorted((-weights[id_], path_of[id_], id_) for id_ in wanted)
        chosen = [chunk_id for _, _, chunk_id in entries[:most]]
        for _, path, chunk_id in entries:
            room[path] -= 1
            if room[path] >= 0:
                chosen.append(chunk_id)
        self.add_stored(self.words.chunks_with_ids(chosen))

    def _best(self, counts: dict[str, int], budget: int, limit: int, *, in_code: bool) -> list[int]:
        chosen: list[str] = []
        spent = 0
        for term in sorted(filter(counts.__getitem__, counts), key=lambda term: (counts[term], term)):
            if spent + counts[term] > budget and spent >= limit and self.scope.paths is None:
                break
            chosen.append(term)
            spent += counts[term]
        return self.words.best_chunks(chosen, limit, in_code=in_code, paths=self.scope.paths)
