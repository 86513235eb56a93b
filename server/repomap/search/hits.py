"""Turn a ranked chunk into a hit: the range to cite, the line to land on, and why."""

import re
from collections.abc import Iterable, Mapping, Sequence

from repomap.base.wire import Location
from repomap.index.snapshot import Snapshot
from repomap.index.terms import terms_of
from repomap.languages.model import Symbol
from repomap.search.candidates import Candidate
from repomap.search.question import Question
from repomap.search.results import Hit

_WHOLE_DEFINITION_LINES = 60
_SHORT_CHUNK_LINES = 8
_PREVIEW_LINES = 5
_PREVIEW_COLUMNS = 200
_SEARCHED_COLUMNS = 500
_WHY_COLUMNS = 160
_CLOSE_IN_MEANING = 0.5
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s")
_CALLABLES = frozenset({"function", "method", "constructor", "test"})


def hits_for(
    snapshot: Snapshot, ranked: Iterable[Candidate], question: Question, weights: Mapping[str, float], limit: int
) -> tuple[Hit, ...]:
    """`weights` says how rare each of the question's terms is. No two hits overlap."""
    hits: list[Hit] = []
    for candidate in ranked:
        chunk = candidate.chunk
        if any(
            h.path == chunk.path and h.start_line <= chunk.start_line and chunk.end_line <= h.end_line for h in hits
        ):
            continue
        hits.append(_hit(snapshot, candidate, question, weights))
        if len(hits) == limit:
            break
    return tuple(hits)


def _hit(snapshot: Snapshot, candidate: Candidate, question: Question, weights: Mapping[str, float]) -> Hit:
    chunk = candidate.chunk
    symbol = candidate.defined or snapshot.symbol_of(chunk)
    first, last = chunk.start_line, chunk.end_line
    is_whole = symbol and (symbol.kind in _CALLABLES or candidate.defined)
    if symbol and is_whole and symbol.end_line - symbol.lead_line < _WHOLE_DEFINITION_LINES:
        first, last = symbol.lead_line, symbol.end_line
    elif candidate.defined:  # a long class's own chunk is little more than its header
        last = min(candidate.defined.end_line, max(last, first + _WHOLE_DEFINITION_LINES - 1))
    lines = snapshot.lines(chunk.path)
    location = _landing(snapshot, candidate, symbol, {term: weights[term] for term in candidate.matched})
    on_name = symbol is not None and location.line == symbol.name_line
    preview_line = location.line if on_name else max(first, min(location.line - 2, last - _PREVIEW_LINES + 1))
    preview = lines[preview_line - 1 : min(last, preview_line + _PREVIEW_LINES - 1)]
    return Hit(
        path=chunk.path,
        start_line=first,
        end_line=last,
        location=location,
        symbol=symbol.qualified_name if symbol else "",
        kind=symbol.kind if symbol else "",
        language=snapshot.files[chunk.path].language,
        score=round(candidate.score, 4),
        why=_why(candidate, symbol, question),
        preview="\n".join(line[:_PREVIEW_COLUMNS] for line in preview),
        preview_line=preview_line,
    )


def _landing(snapshot: Snapshot, candidate: Candidate, symbol: Symbol | None, weights: Mapping[str, float]) -> Location:
    """The definition's name; or the best-matching line, if the chunk is long and that line says more."""
    chunk = candidate.chunk
    lines = snapshot.lines(chunk.path)
    if candidate.defined:
        return snapshot.symbol_location(chunk.path, candidate.defined)
    if candidate.literal_line:
        match = re.search(re.escape(candidate.literal), lines[candidate.literal_line - 1], re.IGNORECASE)
        return snapshot.location(chunk.path, candidate.literal_line, *((match.start(), len(match[0])) if match else ()))

    name_line = symbol.name_line if symbol and chunk.start_line <= symbol.name_line <= chunk.end_line else 0
    line = name_line
    if not name_line or chunk.end_line - chunk.start_line >= _SHORT_CHUNK_LINES:
        line = chunk.start_line + _best_line(
            lines[chunk.start_line - 1 : chunk.end_line], weights, name_line - chunk.start_line
        )
    if symbol and name_line and line <= name_line + 1:
        return snapshot.symbol_location(chunk.path, symbol)
    text = lines[line - 1]
    return snapshot.location(chunk.path, line, len(text) - len(text.lstrip()))


def _best_line(lines: Sequence[str], weights: Mapping[str, float], name_at: int) -> int:
    """By the weight of the terms on it, and at half weight those near it."""
    beginnings = re.compile("|".join(re.escape(term[:3]) for term in weights) or "(?!)")
    held: list[set[str]] = []
    for line in lines:
        is_promising = beginnings.search(line.lower()) or not line.isascii()  # spares splitting most lines
        terms = terms_of(line[:_SEARCHED_COLUMNS]) if is_promising else ""
        held.append({term for term in weights if f" {term} " in terms})

    def merit(at: int) -> float:
        if not held[at]:
            return 0.0
        near = set().union(*held[max(0, at - 2) : at + 3]) - held[at]
        return sum(weights[term] for term in sorted(held[at])) + sum(weights[term] for term in sorted(near)) / 2

    return max(range(len(lines)), key=lambda at: (merit(at), at == name_at))


def _why(candidate: Candidate, symbol: Symbol | None, question: Question) -> str:
    words = [word for term, word in zip(question.terms, question.words, strict=True) if term in candidate.matched]
    is_close = candidate.cosine is not None and candidate.signals.get("meaning", 0) >= _CLOSE_IN_MEANING
    if symbol and "route" in candidate.signals:
        reason = f"serves {symbol.route}"
    elif candidate.defined:
        reason = f"defines {candidate.defined.name}"
    elif candidate.literal:
        reason = f'contains "{candidate.literal}"'
    elif words:
        reason = f"matches {', '.join(words[:6])}{'; close in meaning' if is_close else ''}"
    else:
        reason = "close in meaning"
    about = symbol and _SENTENCE_END.split(symbol.doc, maxsplit=1)[0]
    why = " ".join((f"{reason} · {about}" if about else reason).split())
    return why if len(why) <= _WHY_COLUMNS else why[: _WHY_COLUMNS - 1] + "…"
