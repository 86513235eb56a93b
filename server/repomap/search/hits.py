"""Turn a ranked chunk into a hit: the range to cite, the line to land on, and why."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence

from repomap.index.analysis import Chunk
from repomap.index.snapshot import Snapshot
from repomap.languages.model import CALLABLE_KINDS, Symbol
from repomap.search.bags import Vocabulary
from repomap.search.bm25 import terms_in_path
from repomap.search.candidates import Candidate
from repomap.search.landing import landing
from repomap.search.results import Hit

_WHOLE_DEFINITION_LINES = 60
_JOINED_LINES = 80
_PREVIEW_LINES = 5
_PREVIEW_COLUMNS = 200
_WHY_COLUMNS = 160
_WHY_WORDS = 6
_WHY_BRIDGES = 2
_LANDING_TERMS = 12
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s")


def hits_for(snapshot: Snapshot, ranked: Iterable[Candidate], vocabulary: Vocabulary, limit: int) -> tuple[Hit, ...]:
    """Return the first `limit` hits.

    None lies inside an earlier one or in the same function, unless the text points at its very line.
    """
    hits: list[Hit] = []
    rows: dict[tuple[str, int], int] = {}  # of the functions
    for candidate in ranked:
        chunk, place = candidate.chunk, candidate.place
        earlier = [hit for hit in hits if hit.path == chunk.path]
        if place:
            is_repeat = any(hit.location.line == place.line for hit in earlier)
        elif (row := rows.get((chunk.path, chunk.symbol))) is not None:
            hits[row], is_repeat = _joined(hits[row], chunk), True
        else:
            is_repeat = any(hit.start_line <= chunk.start_line and chunk.end_line <= hit.end_line for hit in earlier)
        if not is_repeat:
            if chunk.kind in CALLABLE_KINDS:
                rows.setdefault((chunk.path, chunk.symbol), len(hits))
            hits.append(_hit(snapshot, candidate, vocabulary))
        if len(hits) == limit:
            break
    return tuple(hits)


def _joined(hit: Hit, piece: Chunk) -> Hit:
    """Return the hit with a further piece of its function in its range, if that is near."""
    first, last = min(hit.start_line, piece.start_line), max(hit.end_line, piece.end_line)
    return dataclasses.replace(hit, start_line=first, end_line=last) if last - first < _JOINED_LINES else hit


def _hit(snapshot: Snapshot, candidate: Candidate, vocabulary: Vocabulary) -> Hit:
    chunk = candidate.chunk
    symbol = candidate.defined or snapshot.symbol_of(chunk)
    first, last = _range(candidate, symbol)
    lines, bags = snapshot.lines(chunk.path), vocabulary.bags
    matched = _held(chunk, bags.words | bags.title)
    needs_bridge = vocabulary.foreign_share or len(matched) < len(bags.words)
    bridged = _held(chunk, bags.hints) or _held(chunk, bags.synonyms | bags.glossary if needs_bridge else {})
    location = landing(snapshot, candidate, symbol, {term: weight / 2 for term, weight in bridged.items()} | matched)
    if location.line < first:  # the name above a long docstring
        first, last = location.line, min(last, location.line + _WHOLE_DEFINITION_LINES - 1)
    last = max(last, location.line)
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


def _range(candidate: Candidate, symbol: Symbol | None) -> tuple[int, int]:
    """Return the lines to cite: all of a short definition, else the chunk, and never a comment without its code."""
    first, last = candidate.chunk.start_line, candidate.chunk.end_line
    if symbol is None:
        return first, last
    is_whole = symbol.kind in CALLABLE_KINDS or candidate.defined
    for start in (symbol.lead_line, symbol.start_line) if is_whole else ():
        if symbol.end_line - start < _WHOLE_DEFINITION_LINES:
            return start, symbol.end_line
    if last < symbol.name_line:
        return symbol.start_line, min(symbol.end_line, symbol.start_line + _WHOLE_DEFINITION_LINES - 1)
    if candidate.defined:  # a long class's own chunk is little more than its header
        last = min(symbol.end_line, max(last, first + _WHOLE_DEFINITION_LINES - 1))
    return first, last


def _held(chunk: Chunk, bag: Mapping[str, float]) -> dict[str, float]:
    """Return the heaviest terms of a bag that the chunk holds, those in its name first."""
    name = set(chunk.name_terms.split())
    held = name.union(chunk.body_terms.split(), terms_in_path(chunk.path)).intersection(bag)
    heaviest = sorted(held, key=lambda term: (-bag[term] * (1 + (term in name)), term))
    return {term: bag[term] for term in heaviest[:_LANDING_TERMS]}


def _why(candidate: Candidate, symbol: Symbol | None, words: Sequence[str], bridges: Sequence[str]) -> str:
    if candidate.place:
        reason = candidate.place.why
    elif symbol and "route" in candidate.exact:
        reason = f"serves {symbol.route}"
    elif candidate.defined:
        reason = f"defines {candidate.defined.name}"
    elif candidate.literal:
        reason = f'contains "{candidate.literal}"'
    elif described := candidate.description:
        return _clipped(f"model-written{', stale' * described.is_stale}: {described.sentence}")
    else:
        reasons = [
            words and f"matches {', '.join(words)}",
            bridges and f"in other words: {', '.join(bridges)}",
            candidate.is_close and "close in meaning",
        ]
        reason = "; ".join(each for each in reasons if isinstance(each, str)) or "near other matches"
    about = symbol and _SENTENCE_END.split(symbol.doc, maxsplit=1)[0]
    return _clipped(" ".join((f"{reason} · {about}" if about else reason).split()))


def _clipped(why: str) -> str:
    return why if len(why) <= _WHY_COLUMNS else why[: _WHY_COLUMNS - 1] + "…"
