"""From a question to its answer."""

from dataclasses import dataclass

from repomap.index.analysis import Chunk
from repomap.index.snapshot import Snapshot
from repomap.search.question import read_question
from repomap.search.results import Hit
from repomap.search.scope import Scope
from repomap.semantic import SemanticClient


@dataclass(frozen=True)
class Findings:
    hits: tuple[Hit, ...]
    used_meaning: bool
    absence: str = ""  # why the hits are only leads


def search(snapshot: Snapshot, meaning: SemanticClient | None, text: str, limit: int, scope: Scope) -> Findings:
    """Without `meaning`, by words alone."""
    question = read_question(text)
    nearest = meaning.nearest(text, 50) if meaning else None
    scores: dict[Chunk, float] = {}
    if question.terms:
        match = " OR ".join(f'"{term}"' for term in (*question.terms, *question.compounds))
        rows = snapshot.stored.rows(
            "SELECT rowid, bm25(words, 3, 2, 1) AS cost FROM words WHERE words MATCH ? ORDER BY cost LIMIT 50", match
        )
        for id_, cost in rows:
            scores[snapshot.stored.chunks_with_ids([id_])[0]] = cost / rows[0][1]
    cosines = dict(nearest.result()) if nearest else {}
    for chunk in snapshot.stored.chunks_with_keys(list(cosines)):
        scores[chunk] = scores.get(chunk, 0) + cosines[chunk.key]
    hits = []
    for chunk in sorted(scores, key=lambda chunk: -scores[chunk]):
        if chunk.path in scope and chunk.path not in snapshot.buffers and len(hits) < limit:
            symbol = snapshot.symbol_of(chunk)
            at = (
                snapshot.symbol_location(chunk.path, symbol)
                if symbol
                else snapshot.location(chunk.path, chunk.start_line)
            )
            why = ", ".join(
                w for w, t in zip(question.words, question.terms, strict=True) if f" {t} " in chunk.body_terms
            )
            names = (symbol.qualified_name, symbol.kind) if symbol else ("", "")
            language = snapshot.files[chunk.path].language
            hits.append(
                Hit(
                    chunk.path,
                    chunk.start_line,
                    chunk.end_line,
                    at,
                    *names,
                    language,
                    scores[chunk],
                    why or "close in meaning",
                    at.line_text,
                    at.line,
                )
            )
    return Findings(tuple(hits), bool(cosines), "" if hits else "Nothing matches.")


def search_like(
    snapshot: Snapshot, meaning: SemanticClient | None, path: str, line: int, limit: int, scope: Scope
) -> Findings:
    return search(snapshot, meaning, snapshot.lines(path)[line - 1], limit, scope)
