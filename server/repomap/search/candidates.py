"""Gather the chunks that are worth a closer look: the best by words, and the nearest by meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from repomap.index.analysis import Chunk
from repomap.index.database import FIRST_OTHER_CHUNK
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol
from repomap.search.scope import Scope
from repomap.search.statistics import Statistics

CODE_CANDIDATES = 70
_OTHER_CANDIDATES = 20
_POSTINGS_BUDGET = 2500  # scoring costs by the chunk, so the commonest words are left to the second look
_IN_SCOPE = (
    "AND +rowid IN (SELECT chunks.id FROM chunks JOIN files ON files.id = file_id "
    "WHERE path IN (SELECT value FROM json_each(?)))"
)


@dataclass(slots=True)
class Candidate:
    chunk: Chunk
    signals: dict[str, float] = field(default_factory=dict)
    matched: tuple[str, ...] = ()  # the question's terms that it holds
    cosine: float | None = None
    defined: Symbol | None = None  # a definition in it that the question names
    literal: str = ""  # text of the question that it holds exactly
    literal_line: int = 0
    score: float = 0.0


class Candidates(dict[tuple[str, int], Candidate]):
    def add(self, chunk: Chunk) -> Candidate:
        key = (chunk.path, chunk.start_line)
        if key not in self:
            self[key] = Candidate(chunk)
        return self[key]

    def add_stored(self, snapshot: Snapshot, scope: Scope, chunks: Iterable[Chunk]) -> None:
        for chunk in chunks:
            if chunk.path in scope and chunk.path not in snapshot.buffers:
                self.add(chunk)


def by_words(snapshot: Snapshot, statistics: Statistics, scope: Scope, limit: int, *, prefers_code: bool) -> Candidates:
    """Implementation and the rest are ranked apart, so that thousands of tests cannot crowd the code out."""
    terms = [term for term, count in statistics.frequency.items() if count]
    in_code = {term: len(statistics.code_holding(term)) for term in terms}
    elsewhere = {term: statistics.frequency[term] - in_code[term] for term in terms}
    most = max(CODE_CANDIDATES, 2 * limit)
    code = _best(snapshot, in_code, _POSTINGS_BUDGET, "<", most, scope)
    if prefers_code and len(code) == most:
        others = _best(snapshot, elsewhere, _POSTINGS_BUDGET // 4, ">=", _OTHER_CANDIDATES, scope)
    else:
        others = _best(snapshot, elsewhere, _POSTINGS_BUDGET, ">=", most, scope)

    candidates = Candidates()
    candidates.add_stored(snapshot, scope, snapshot.stored.chunks_with_ids([*code, *others]))
    for chunk in snapshot.unsaved_chunks():
        if chunk.path in scope and any(f" {term} " in chunk.body_terms + chunk.name_terms for term in terms):
            candidates.add(chunk)
    return candidates


def keys_in(snapshot: Snapshot, scope: Scope) -> Sequence[str] | None:
    if scope.paths is None:
        return None
    rows = snapshot.stored.rows(
        "SELECT DISTINCT key FROM chunks JOIN files ON files.id = file_id "
        "WHERE key != '' AND path IN (SELECT value FROM json_each(?))",
        scope.as_json(),
    )
    return [key for (key,) in rows]


def _best(snapshot: Snapshot, counts: dict[str, int], budget: int, side: str, limit: int, scope: Scope) -> list[int]:
    chosen: list[str] = []
    spent = 0
    for term in sorted(filter(counts.__getitem__, counts), key=lambda term: (counts[term], term)):
        if spent + counts[term] > budget and spent >= limit and scope.paths is None:
            break
        chosen.append(f'"{term}"')
        spent += counts[term]
    if not chosen:
        return []
    narrowing = () if scope.paths is None else (scope.as_json(),)
    rows = snapshot.stored.rows(
        f"SELECT rowid FROM words WHERE words MATCH ? AND rowid {side} ? {_IN_SCOPE if narrowing else ''} "
        "ORDER BY bm25(words, 3, 2, 1) LIMIT ?",
        " OR ".join(chosen),
        FIRST_OTHER_CHUNK,
        *narrowing,
        limit,
    )
    return [chunk_id for (chunk_id,) in rows]
