"""Find definitions by name, by an abbreviation of it, or by the route that they serve."""

import re
from collections import defaultdict

from repomap.index.snapshot import Snapshot
from repomap.index.stored import Stored
from repomap.index.writing import fold
from repomap.languages.model import Symbol
from repomap.search import fuzzy
from repomap.search.results import SymbolHit
from repomap.search.routes import matching_routes
from repomap.search.scope import Scope

_QUALIFIER = re.compile(r"::|->|[.#:\\]")
_ROLE_PENALTY = {"code": 0.0, "config": 0.0, "example": 0.03, "test": 0.04, "doc": 0.1, "data": 0.1}
_MINOR_KINDS = frozenset({"impl", "module", "property", "variable", "test", "section"})
_LONGEST_QUERY = 200


def find_symbols(snapshot: Snapshot, query: str, limit: int, scope: Scope) -> list[SymbolHit]:
    query = query.strip().removesuffix("()")
    if len(query) > _LONGEST_QUERY:
        return []
    found = [(1.0, path, symbol) for path, symbol in matching_routes(snapshot, query) if path in scope]
    *owners, name = _QUALIFIER.split(query)
    # Names such as `it("works.")` and `operator->` hold separators themselves.
    found += _by_name(snapshot, query, [], limit, scope)
    if owners:
        found += _by_name(snapshot, name, owners, limit, scope)

    def rank(entry: tuple[float, str, Symbol]) -> float:
        score, path, symbol = entry
        return score - _ROLE_PENALTY[snapshot.files[path].role] - 0.02 * (symbol.kind in _MINOR_KINDS)

    best: dict[tuple[str, Symbol], float] = {}
    for entry in sorted(found, key=lambda entry: (-rank(entry), entry[1], entry[2].name_line)):
        best.setdefault(entry[1:], rank(entry))
    return [_hit(snapshot, path, symbol, score) for (path, symbol), score in list(best.items())[:limit]]


def warm(snapshot: Snapshot) -> None:
    snapshot.stored.memo(_name_table).warm()


def _name_table(stored: Stored) -> fuzzy.NameTable:
    return fuzzy.NameTable(name for (name,) in stored.rows("SELECT name FROM symbols GROUP BY folded_name, name"))


def _by_name(
    snapshot: Snapshot, name: str, owners: list[str], limit: int, scope: Scope
) -> list[tuple[float, str, Symbol]]:
    query = "".join(name.split())
    if owners and not query:  # "Session." lists the members
        paths = {path for path, _ in snapshot.symbols_named(owners[-1]) if path in scope}
        return [(0.9, path, s) for path in paths for s in snapshot.symbols(path) if _is_inside(s, owners)]
    is_narrowed = bool(owners) or scope.paths is not None
    if scope.paths is None:
        table = snapshot.stored.memo(_name_table)
    else:
        in_scope = "file_id IN (SELECT id FROM files WHERE path IN (SELECT value FROM json_each(?)))"
        rows = snapshot.stored.rows(f"SELECT name FROM symbols WHERE {in_scope}", scope.as_json())
        table = fuzzy.NameTable(name for (name,) in rows)

    found = []
    for score, candidate in table.best(query, 4 * limit if is_narrowed else limit):
        for path, symbol in snapshot.stored.symbols("folded_name = ? AND name = ?", fold(candidate), candidate):
            if path in scope and path not in snapshot.buffers and _is_inside(symbol, owners, path):
                found.append((score, path, symbol))
        if (len(found) >= limit and score < found[limit - 1][0] - max(_ROLE_PENALTY.values())) or len(
            found
        ) > 2 * limit:
            break

    unsaved = defaultdict(list)
    for path, buffer in snapshot.buffers.items():
        for symbol in buffer.parsed.symbols if buffer and path in scope else ():
            if _is_inside(symbol, owners, path):
                unsaved[symbol.name].append((path, symbol))
    best = fuzzy.NameTable(unsaved).best(query, limit) if unsaved else []
    return found + [(score, path, symbol) for score, candidate in best for path, symbol in unsaved[candidate]]


def _is_inside(symbol: Symbol, owners: list[str], path: str = "") -> bool:
    surroundings = fold(f"{path} {symbol.qualified_name.removesuffix(symbol.name)}") if owners else ""
    return all(fold(owner) in surroundings for owner in owners)


def _hit(snapshot: Snapshot, path: str, symbol: Symbol, score: float) -> SymbolHit:
    return SymbolHit(
        name=symbol.name,
        qualified_name=symbol.qualified_name,
        kind=symbol.kind,
        signature=symbol.signature,
        doc=symbol.doc,
        route=symbol.route,
        language=snapshot.files[path].language,
        path=path,
        start_line=symbol.start_line,
        end_line=symbol.end_line,
        location=snapshot.symbol_location(path, symbol),
        score=round(score, 4),
    )
