"""Turn a ranked chunk into a hit: the range to cite, the line to land on, and why."""

import re
from collections.abc import Iterable, Mapping, Sequence

from repomap.base.wire import Location
from repomap.index.analysis import Chunk
from repomap.index.snapshot import Snapshot
from repomap.index.terms import terms_of
from repomap.languages.model import Symbol
from repomap.search.bags import Vocabulary
from repomap.search.bm25 import terms_in_path
from repomap.search.candidates import Candidate
from repomap.search.results import Hit

_WHOLE_DEFINITION_LINES = 60
_SHORT_CHUNK_LINES = 8
_PREVIEW_LINES = 5
_PREVIEW_COLUMNS = 200
_SEARCHED_COLUMNS = 500
_WHY_COLUMNS = 160
_WHY_WORDS = 6
_WHY_BRIDGES = 2
_LANDING_TERMS = 12
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s")
_CALLABLES = frozenset({"function", "method", "constructor", "test"})


def hits_for(snapshot: Snapshot, ranked: Iterable[Candidate], vocabulary: Vocabulary, limit: int) -> tuple[Hit, ...]:
    """Return the first `limit` hits. None lies inside an earlier one, unless the text points at its very line."""
    hits: list[Hit] = []
    for candidate in ranked:
        chunk, place = candidate.chunk, candidate.place
        earlier = [hit for hit in hits if hit.path == chunk.path]
        if place:
            is_repeat = any(hit.location.line == place.line for hit in earlier)
        else:
            is_repeat = any(hit.start_line <= chunk.start_line and chunk.end_line <= hit.end_line for hit in earlier)
        if not is_repeat:
            hits.append(_hit(snapshot, candidate, vocabulary))
        if len(hits) == limit:
            break
    return tuple(hits)


def _hit(snapshot: Snapshot, candidate: Candidate, vocabulary: Vocabulary) -> Hit:
    chunk = candidate.chunk
    symbol = candidate.defined or snapshot.symbol_of(chunk)
    first, last = chunk.start_line, chunk.end_line
    is_whole = symbol and (symbol.kind in _CALLABLES or candidate.defined)
    if symbol and is_whole and symbol.end_line - symbol.lead_line < _WHOLE_DEFINITION_LINES:
        first, last = symbol.lead_line, symbol.end_line
    elif candidate.defined:  # a long class's own chunk is little more than its header
        last = min(candidate.defined.end_line, max(last, first + _WHOLE_DEFINITION_LINES - 1))
    lines, bags = snapshot.lines(chunk.path), vocabulary.bags
    matched = _held(chunk, bags.words | bags.title)
    needs_bridge = vocabulary.foreign_share or len(matched) < len(bags.words)
    bridged = _held(chunk, bags.hints) or _held(chunk, bags.synonyms | bags.glossary if needs_bridge else {})
    location = _landing(snapshot, candidate, symbol, {term: weight / 2 for term, weight in bridged.items()} | matched)
    first, last = min(first, location.line), max(last, location.line)
    on_name = symbol is not None and location.line == symbol.name_line
    preview_line = location.line if on_name else max(first, min(location.line - 2, last - _PREVIEW_LINES + 1))
    preview = lines[preview_line - 1 : min(last, preview_line + _PREVIEW_LINES - 1)]
    own_words = [word for term, word in vocabulary.spelling.items() if term in list(matched)[:_WHY_WORDS]]
    other_words = [vocabulary.spelling[term] for term in bridged if term in vocabulary.spelling and term not in matched]
    return Hit(
        path=chunk.path,
        start_line=first,
        end_line=last,
        location=location,
        symbol=symbol.qualified_name if symbol else "",
        kind=symbol.kind if symbol else "",
        language=snapshot.files[chunk.path].language,
        score=round(candidate.score, 4),
        why=_why(candidate, symbol, own_words, other_words[:_WHY_BRIDGES]),
        preview="\n".join(line[:_PREVIEW_COLUMNS] for line in preview),
        preview_line=preview_line,
    )


def _held(chunk: Chunk, bag: Mapping[str, float]) -> dict[str, float]:
    """Return the heaviest terms of a bag that the chunk holds, those in its name first."""
    name = set(chunk.name_terms.split())
    held = name.union(chunk.body_terms.split(), terms_in_path(chunk.path)).intersection(bag)
    heaviest = sorted(held, key=lambda term: (-bag[term] * (1 + (term in name)), term))
    return {term: bag[term] for term in heaviest[:_LANDING_TERMS]}


def _landing(snapshot: Snapshot, candidate: Candidate, symbol: Symbol | None, weights: Mapping[str, float]) -> Location:
    """Return the line that the text points at; else the definition's name, or in a long chunk a line that says more."""
    chunk = candidate.chunk
    lines = snapshot.lines(chunk.path)
    if candidate.place:
        return _start_of_line(snapshot, chunk.path, candidate.place.line)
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
    return _start_of_line(snapshot, chunk.path, line)


def _start_of_line(snapshot: Snapshot, path: str, line: int) -> Location:
    text = snapshot.lines(path)[line - 1]
    return snapshot.location(path, line, len(text) - len(text.lstrip()))


def _best_line(lines: Sequence[str], weights: Mapping[str, float], name_at: int) -> int:
    """Return the position of the line with the most weight of terms, counting those near it at half."""
    beginnings = {term[:3] for term in weights}
    held: list[set[str]] = []
    for line in lines:
        is_promising = any(map(line.lower().__contains__, beginnings)) or not line.isascii()  # spares splitting most
        held.append(weights.keys() & terms_of(line[:_SEARCHED_COLUMNS]).split() if is_promising else set())

    def merit(at: int) -> float:
        if not held[at]:
            return 0.0
        near = set().union(*held[max(0, at - 2) : at + 3]) - held[at]
        return sum(weights[term] for term in sorted(held[at])) + sum(weights[term] for term in sorted(near)) / 2

    return max(range(len(lines)), key=lambda at: (merit(at), at == name_at))


def _why(candidate: Candidate, symbol: Symbol | None, words: Sequence[str], bridges: Sequence[str]) -> str:
    if candidate.place:
        reason = candidate.place.why
    elif symbol and "route" in candidate.exact:
        reason = f"serves {symbol.route}"
    elif candidate.defined:
        reason = f"defines {candidate.defined.name}"
    elif candidate.literal:
        reason = f'contains "{candidate.literal}"'
    else:
        reasons = [
            words and f"matches {', '.join(words)}",
            bridges and f"in other words: {', '.join(bridges)}",
            candidate.is_close and "close in meaning",
        ]
        reason = "; ".join(each for each in reasons if isinstance(each, str)) or "near other matches"
    about = symbol and _SENTENCE_END.split(symbol.doc, maxsplit=1)[0]
    why = " ".join((f"{reason} · {about}" if about else reason).split())
    return why if len(why) <= _WHY_COLUMNS else why[: _WHY_COLUMNS - 1] + "…"
