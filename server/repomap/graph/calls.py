"""The steps that lead from a definition or to it: calls, overrides, requests, queries and the needs of jobs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repomap.frameworks.model import Defined, EntryPoint, Route, Wire, unnamed_symbol
from repomap.frameworks.queries import queries_in
from repomap.graph.names.definitions import is_test, outline_of
from repomap.graph.names.guesses import Confidence
from repomap.graph.names.referents import referents, uses_between
from repomap.graph.names.referrers import dispatched, overridden, referrers
from repomap.graph.wiring import wires_from, wires_into
from repomap.index.entry_points import entry_points
from repomap.index.routes import handler_of, inline_handler_at, route_table, routes_by_handler
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS, Symbol

_MOST_IMPLEMENTATIONS = 200  # of one method name, each of which has to be checked
_MOST_QUERIES = 3  # of one definition
_EXPORT = re.compile(r"\s*(?:export |module\.exports\b)?[\w\s{},;=]*")
_CONSTRUCTORS = ("__init__", "constructor", "initialize", "__construct")


class Call(NamedTuple):
    to: Defined
    kind: str
    path: str  # of the call site
    line: int
    route: Route | None = None


def callees(snapshot: Snapshot, reached: Call) -> list[Call]:
    """Return what runs below a step, in order of line."""
    path, symbol = caller = reached.to
    guards = reached.route.middleware if reached.route else ()
    place = (reached.route.path, reached.route.line) if reached.route else (path, symbol.name_line)
    calls = [Call(each.definition, "middleware", *place) for each in guards if each.definition]
    entries = _entries_by_path(snapshot).get(path, [])
    if own := next((entry for entry in entries if entry.handler == caller), None):
        needed = (each.handler for each in entries if each is not own and each.name in own.needs)
        calls += [
            Call(each, "job" if own.kind == "workflow" else "needs", path, each.symbol.name_line) for each in needed
        ]
        if own.kind == "workflow" and own.needs:
            return calls
    if symbol.kind in TYPE_KINDS:
        return calls + _below_type(snapshot, reached, is_entry=own is not None)
    found = _between(snapshot, caller, symbol.start_line, symbol.end_line)
    if reached.kind == "file":  # a page sends its requests later
        found = [each._replace(kind="link") if each.kind == "request" else each for each in found]
    return [*calls, *found, *_implementations(snapshot, caller)]


def callers(snapshot: Snapshot, reached: Call) -> list[Call]:
    """Return what leads to a step, without tests."""
    path, symbol = callee = reached.to
    outline, name = outline_of(snapshot, path), "" if symbol.name == path else symbol.qualified_name
    incoming = wires_into(snapshot, (path, name))
    wires = [wire for wire in incoming if wire.target == path and wire.symbol in (None, symbol)]
    entries = _entries_by_path(snapshot).get(path, [])
    own = next((entry for entry in entries if entry.handler == callee), None)
    wires += wires_into(snapshot, (path, "")) if own and own.kind == "main" else ()
    sites = [(wire.path, wire.line, _kind_of(wire)) for wire in wires]
    if outline.named(name):
        definition = outline.definition(symbol)
        found = referrers(snapshot, definition, None, Confidence.LIKELY)
        found += [each for _, uses in dispatched(snapshot, definition, None, Confidence.LIKELY) for each in uses]
        sites += [(each.path, each.use.line, "call") for each in found if not each.use.in_import]
    declared = {(route.path, route.line) for route in routes_by_handler(snapshot).get((path, symbol.name_line), ())}
    calls = [
        _to_caller(snapshot, definition_around(snapshot, site, line), kind, site, line)
        for site, line, kind in sites
        if (site, line) not in declared  # its route stands beside its name
    ]
    calls = [each for each in calls if _runs(snapshot, each)]
    needing = (each.handler for each in entries if own and each is not own and own.name in each.needs)
    calls += [Call(each, "needs", path, each.symbol.name_line) for each in needing]
    for route in route_table(snapshot).routes:
        if any(each.definition == callee for each in route.middleware):
            calls.append(Call(handler_of(route), "middleware", route.path, route.line, route))
    holder = Defined(path, outline.symbols[symbol.parent]) if symbol.parent >= 0 and not declared else None
    if holder and holder.symbol.kind in TYPE_KINDS and (symbol.name in _CONSTRUCTORS or route_of(snapshot, holder)):
        calls.append(_to_caller(snapshot, holder, "member", path, symbol.name_line))
    return [each for each in calls if not is_test(snapshot, each.path, each.to.symbol.qualified_name)]


def route_of(snapshot: Snapshot, handler: Defined) -> Route | None:
    return next(iter(routes_by_handler(snapshot).get((handler.path, handler.symbol.name_line), ())), None)


def whole_file(snapshot: Snapshot, path: str) -> Defined:
    """Return what runs when a file is run: its workflow or its `main`, or else all its lines."""
    entries = _entries_by_path(snapshot).get(path, ())
    own = (each.handler for each in entries if each.kind in ("workflow", "main"))
    return next(own, _all_lines(snapshot, path))


def definition_around(snapshot: Snapshot, path: str, line: int) -> Defined:
    """Return the inline handler, job or definition that holds a line, or else its whole file."""
    holders = (each.handler for each in reversed(_entries_by_path(snapshot).get(path, ())))
    unnamed = (each for each in holders if not each.symbol.signature and _holds(each.symbol, line))
    if found := inline_handler_at(snapshot, path, line) or next(unnamed, None):
        return found
    unit = outline_of(snapshot, path).unit_at(line)
    return Defined(path, unit) if unit else _all_lines(snapshot, path)


def _all_lines(snapshot: Snapshot, path: str) -> Defined:
    return Defined(path, unnamed_symbol(path, 1, max(1, snapshot.files[path].lines)))


def _holds(symbol: Symbol, line: int) -> bool:
    return symbol.start_line <= line <= symbol.end_line


def _runs(snapshot: Snapshot, caller: Call) -> bool:
    """Return whether a use can run what it names, as one in a type or in a list of exports cannot."""
    path, symbol = caller.to
    in_type = any(each.kind in ("type", "interface") for each in outline_of(snapshot, path).around(caller.line)[-2:])
    is_export = symbol.name == path and _EXPORT.fullmatch(snapshot.lines(path)[caller.line - 1])
    return not is_export and (symbol.kind in CALLABLE_KINDS or not in_type)


def _kind_of(wire: Wire) -> str:
    return "link" if wire.is_link else wire.kind


def _to_caller(snapshot: Snapshot, caller: Defined, kind: str, path: str, line: int) -> Call:
    return Call(caller, kind, path, line, route_of(snapshot, caller))


def _below_type(snapshot: Snapshot, reached: Call, *, is_entry: bool) -> list[Call]:
    """Return what a constructor calls or, where a framework calls a type's methods, these and what its fields name."""
    path, symbol = reached.to
    members = [
        each
        for each in snapshot.symbols(path)
        if each.kind in CALLABLE_KINDS and each.qualified_name == f"{symbol.qualified_name}.{each.name}"
    ]
    if reached.kind in ("call", "use") and not is_entry:
        made = (each for each in members if each.kind == "constructor" or each.name in _CONSTRUCTORS)
        bodies = (_between(snapshot, reached.to, each.start_line, each.end_line) for each in made)
        return [call for body in bodies for call in body] if reached.kind == "call" else []
    last_line = min(
        (each.start_line - 1 for each in members if each.start_line > symbol.name_line), default=symbol.end_line
    )
    named = _between(snapshot, reached.to, symbol.name_line, last_line) if reached.kind != "field" else []
    own = (Defined(path, each) for each in members)
    return [
        *(each._replace(kind="field") if each.kind == "use" else each for each in named),
        *(
            Call(each, "member", path, each.symbol.name_line)
            for each in own
            if not (reached.route and route_of(snapshot, each))
        ),
    ]


def _between(snapshot: Snapshot, caller: Defined, first: int, last: int) -> list[Call]:
    path, calls = caller.path, []
    uses = [use for use in uses_between(snapshot, path, first, last) if not use.in_import]
    for use, found, _, _ in referents(snapshot, path, uses, None):
        is_inner = found.path == path and first <= found.symbol.name_line <= last
        is_call = use.is_call or found.symbol.kind in CALLABLE_KINDS
        if (is_call or found.symbol.kind in TYPE_KINDS) and not is_inner:
            calls.append(Call(Defined(found.path, found.symbol), "call" if is_call else "use", path, use.line))
    for wire in wires_from(snapshot, path):
        if first <= wire.line <= last:
            to = Defined(wire.target, wire.symbol) if wire.symbol else whole_file(snapshot, wire.target)
            calls.append(Call(to, _kind_of(wire), path, wire.line, wire.route))
    called = {(each.line, each.to.symbol.name) for each in calls if each.kind == "call"}
    lines = snapshot.lines(path)[first - 1 : last] if snapshot.files[path].role == "code" else []
    queries = [
        (first + at, text) for at, text in queries_in(lines) if (first + at, text.rpartition(".")[2]) not in called
    ]
    for line, text in queries[:_MOST_QUERIES]:
        calls.append(Call(Defined(path, unnamed_symbol(text, line, line)), "query", path, line))
    return sorted(calls, key=lambda call: call.line)


def _implementations(snapshot: Snapshot, method: Defined) -> Iterator[Call]:
    key = (method.path, method.symbol.qualified_name)
    same_name = snapshot.symbols_named(method.symbol.name) if method.symbol.kind == "method" else []
    for path, symbol in [each for each in same_name if snapshot.files[each[0]].role != "test"][:_MOST_IMPLEMENTATIONS]:
        if any(base.key == key for base in overridden(snapshot, outline_of(snapshot, path).definition(symbol))):
            yield Call(Defined(path, symbol), "override", path, symbol.name_line)


@per_snapshot
def _entries_by_path(snapshot: Snapshot) -> dict[str, list[EntryPoint]]:
    by_path: dict[str, list[EntryPoint]] = {}
    for entry in entry_points(snapshot):
        by_path.setdefault(entry.handler.path, []).append(entry)
    return by_path
