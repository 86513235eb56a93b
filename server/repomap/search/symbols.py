"""Find definitions by name, by an abbreviation of it, or by the route that they serve."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from repomap.index.snapshot import Snapshot
from repomap.index.stored import Stored
from repomap.index.terms import fold
from repomap.languages.model import Symbol
from repomap.search import fuzzy
from repomap.search.results import SymbolHit
from repomap.search.routes import matching_routes, with_whole_routes
from repomap.search.scope import Scope

_QUALIFIER = re.compile(r"::|->|[.#:\\]")
_ROLE_PENALTY = {"code": 0.0, "config": 0.0, "example": 0.03, "test": 0.04, "doc": 0.1, "data": 0.1}
_KIND_PENALTY = dict.fromkeys(("impl", "module", "property", "variable", "test", "section"), 0.02)
_LONGEST_QUERY = 200


class _Match(NamedTuple):
    score: float
    path: str
    symbol: Symbol
    name_text: str = ""


def find_symbols(snapshot: Snapshot, query: str, limit: int, scope: Scope) -> list[SymbolHit]:
    query = query.strip().removesuffix("()")
    if len(query) > _LONGEST_QUERY:
        return []
    found = [_Match(1.0, path, symbol) for path, symbol in matching_routes(snapshot, query)]
    *owners, name = _QUALIFIER.split(query)
    # Names such as `it("works.")` and `operator->` hold separators themselves.
    for typed, inside in dict.fromkeys([(query, ()), (name, tuple(owners))]):
        if inside and not typed:  # "Session." lists the members
            paths = {path for path, _ in snapshot.symbols_named(inside[-1])}
            found += [_Match(0.9, path, s) for path in paths for s in snapshot.symbols(path) if _is_inside(s, inside)]
        else:
            typed = "".join(typed.split())
            found += _stored(snapshot, typed, inside, limit, scope) + _unsaved(snapshot, typed, inside, limit)

    files = snapshot.files
    ranked = sorted(
        (
            _ROLE_PENALTY[files[path].role] + _KIND_PENALTY.get(symbol.kind, 0) - score,
            path,
            symbol.name_line,
            symbol,
            text,
        )
        for score, path, symbol, text in found
        if path in scope
    )
    hits: dict[tuple[str, Symbol], SymbolHit] = {}
    for cost, path, _, symbol, text in ranked:
        if len(hits) < limit and (path, symbol) not in hits:
            hits[path, symbol] = _hit(snapshot, _Match(-cost, path, symbol, text))
    return list(hits.values())


def prepare(snapshot: Snapshot) -> None:
    """Build the table of names ahead of the first keystroke."""
    snapshot.stored.memo(_name_table).prepare()


def _name_table(stored: Stored) -> fuzzy.NameTable:
    return fuzzy.NameTable(stored.symbol_names())


def _stored(snapshot: Snapshot, query: str, owners: Sequence[str], limit: int, scope: Scope) -> list[_Match]:
    stored = snapshot.stored
    table = stored.memo(_name_table) if scope.paths is None else fuzzy.NameTable(stored.symbol_names(scope.paths))
    scores = table.best(query, 2 * limit if owners else limit)
    names = list(scores)
    found: list[_Match] = []
    start = 0
    while start < len(names) and len(found) < limit:  # a few at first, since one name can have hundreds of definitions
        batch = set(names[start : 4 * start + 3])
        found += [
            _Match(scores[symbol.name], path, symbol, text)
            for path, symbol, text in stored.symbols_folding_to([fold(name) for name in batch])
            if symbol.name in batch and path in scope and path not in snapshot.buffers
            if not owners or _is_inside(symbol, owners, path)
        ]
        start += len(batch)
    return found


def _unsaved(snapshot: Snapshot, query: str, owners: Sequence[str], limit: int) -> list[_Match]:
    symbols = [
        (path, symbol)
        for path, buffer in snapshot.buffers.items()
        for symbol in (buffer.parsed.symbols if buffer else ())
        if _is_inside(symbol, owners, path)
    ]
    scores = fuzzy.NameTable(symbol.name for _, symbol in symbols).best(query, limit) if symbols else {}
    return [_Match(scores[symbol.name], path, symbol) for path, symbol in symbols if symbol.name in scores]


def _is_inside(symbol: Symbol, owners: Sequence[str], path: str = "") -> bool:
    surroundings = fold(f"{path} {symbol.qualified_name.removesuffix(symbol.name)}") if owners else ""
    return all(fold(owner) in surroundings for owner in owners)


def _hit(snapshot: Snapshot, match: _Match) -> SymbolHit:
    score, path, symbol, name_text = match
    return SymbolHit(
        name=symbol.name,
        qualified_name=symbol.qualified_name,
        kind=symbol.kind,
        signature=symbol.signature,
        doc=symbol.doc,
        route=with_whole_routes(snapshot, path, symbol).route,
        language=snapshot.files[path].language,
        path=path,
        start_line=symbol.start_line,
        end_line=symbol.end_line,
        location=snapshot.symbol_location(path, symbol, name_text),
        score=round(score, 4),
    )
