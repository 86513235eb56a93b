"""What can make a piece of code run: its uses, and the requests, templates, fixtures and frameworks that lead to it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from repomap.frameworks import hooks
from repomap.frameworks.fixtures import is_set_up, shared_below
from repomap.frameworks.model import Wire
from repomap.graph.file_graph import DOCUMENT_LINK, MODULE_DECLARATION, TYPE_IMPORT, file_graph
from repomap.graph.impact.written_names import decorators_of, uses_in_strings, uses_in_templates
from repomap.graph.names.definitions import Definition, is_test, outline_of, rules_for
from repomap.graph.names.guesses import Confidence, is_common
from repomap.graph.names.referents import referents, uses_between
from repomap.graph.names.referrers import Referrer, dispatched, overridden, referrers
from repomap.graph.names.resolver import UseResolver
from repomap.graph.targets import Place
from repomap.graph.wiring import wiring
from repomap.index.routes import inline_handler_at, route_table
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS, Symbol
from repomap.languages.testing import is_test_case
from repomap.languages.uses.facts import TYPE
from repomap.languages.workspace import is_within

EVERY_REQUEST = Place("")  # stands for what runs whenever a request is served


class Trigger(NamedTuple):
    """A place whose running leads to another's."""

    place: Place
    line: int
    confidence: Confidence = Confidence.LIKELY
    is_weak: bool = False  # it only mentions or registers the other, so it counts when nothing better is known


@per_snapshot
def triggers_of(snapshot: Snapshot, place: Place) -> Sequence[Trigger]:
    found: Iterator[Trigger]
    if place == EVERY_REQUEST:
        wires = (wire for group in wiring(snapshot).outgoing.values() for wire in group if wire.route)
        sent = [*((wire.path, wire.line) for wire in wires), *wiring(snapshot).unresolved]
        found = (_at(snapshot, path, line) for path, line in sent if snapshot.files[path].role == "test")
    elif place.symbol is None:
        found = _of_file(snapshot, place.path)
    elif not place.symbol.signature and (place.path, place.symbol) in _inline_handlers(snapshot):
        found = _through_wires(snapshot, _wires_to(snapshot, place.path, place.symbol))
    else:
        found = _of_definition(snapshot, outline_of(snapshot, place.path).definition(place.symbol))
    strongest: dict[Place, Trigger] = {}
    for trigger in sorted(found, key=lambda each: (each.is_weak, -each.confidence)):
        strongest.setdefault(trigger.place, trigger)
    return [trigger for trigger in strongest.values() if trigger.place != place]


def _of_file(snapshot: Snapshot, path: str) -> Iterator[Trigger]:
    """Yield what runs a file's own statements, or renders it."""
    yield from _through_wires(snapshot, wiring(snapshot).incoming.get((path, ""), ()), is_of_file=True)
    is_test_support = snapshot.files[path].role == "test"
    for edge in file_graph(snapshot).incoming.get(path, ()):
        if edge.kind not in (DOCUMENT_LINK, MODULE_DECLARATION, TYPE_IMPORT):
            is_weak = not is_test_support and snapshot.files[edge.from_].role != "test"
            yield Trigger(_at(snapshot, edge.from_, edge.line).place, edge.line, Confidence.CONFIRMED, is_weak)
    if (folder := shared_below(path)) is not None:
        below = (each for each, file in snapshot.files.items() if file.role == "test" and is_within(each, folder))
        yield from (Trigger(Place(each), 1) for each in below)


def _of_definition(snapshot: Snapshot, definition: Definition) -> Iterator[Trigger]:
    path, symbol, _ = definition
    holder = _holder(snapshot, definition)
    if is_test_case(snapshot.files[path].role, symbol) or symbol.kind == "test":
        yield from [Trigger(holder, symbol.name_line)] if holder else []  # its subclasses inherit it
        return
    uses = [each for each in referrers(snapshot, definition, None) if not each.use.in_import]
    for _, calls in dispatched(snapshot, definition, None, Confidence.POSSIBLE):
        uses += (each._replace(confidence=min(each.confidence, Confidence.LIKELY)) for each in calls)
    wires = _wires_to(snapshot, path, symbol)
    found = [*_through_uses(snapshot, definition, uses), *_through_wires(snapshot, wires)]
    found += (_at(snapshot, *each) for each in uses_in_templates(snapshot, definition))
    found += (_at(snapshot, *each) for each in uses_in_strings(snapshot, definition))
    yield from found
    decorators = decorators_of(snapshot, definition)
    if hooks.serves_every_request(decorators):
        yield Trigger(EVERY_REQUEST, 1)
    is_routed = (path, symbol.qualified_name) in _routed(snapshot)
    is_used = is_routed or any(
        not each.is_weak and not is_test(snapshot, each.place.path) for each in found if each.place.path
    )
    if holder:
        is_implicit = _is_called_implicitly(snapshot, definition, holder) and not is_routed
        is_unused = not is_routed and all(each.is_weak for each in found)
        yield Trigger(
            holder,
            symbol.name_line,
            is_weak=not (is_implicit or is_unused or (not is_used and _has_outside_base(snapshot, holder))),
        )
    elif decorators and not is_used and not wires:
        yield from _named_on(snapshot, path, symbol.start_line, symbol.name_line - 1)
    elif symbol.kind in ("variable", "constant") and not found:
        yield Trigger(Place(path), symbol.name_line, is_weak=True)


def _through_uses(snapshot: Snapshot, definition: Definition, uses: Iterable[Referrer]) -> Iterator[Trigger]:
    is_type = definition.symbol.kind in TYPE_KINDS
    registering = _routed(snapshot).get(definition.key, ())
    for path, use, confidence, _ in uses:
        trigger = _at(snapshot, path, use.line)
        unit = trigger.place.symbol
        is_in_type = unit is not None and unit.kind in TYPE_KINDS
        is_annotation = is_type and use.expression[3:4] == (TYPE,) and not (use.is_call or is_in_type)
        is_registration = path in registering and (is_type or not use.is_call)
        is_doubtful = confidence == Confidence.POSSIBLE and is_common(use.name)
        is_weak = is_registration or is_doubtful or (is_annotation and snapshot.files[path].role != "test")
        yield Trigger(trigger.place, use.line, confidence, is_weak)
        if unit is None and not is_weak and not use.is_call and snapshot.files[path].role == "code":
            yield from _named_on(snapshot, path, use.line, use.line)  # as in `app.use(handler)`


def _through_wires(snapshot: Snapshot, wires: Iterable[Wire], *, is_of_file: bool = False) -> Iterator[Trigger]:
    for wire in wires:
        trigger, role = _at(snapshot, wire.path, wire.line), snapshot.files[wire.path].role
        unit = trigger.place.symbol
        if wire.kind == "request" and role != "test":  # a link or a redirect, which no test need follow
            if unit and unit.kind in CALLABLE_KINDS:
                yield from _tests_calling(snapshot, wire, unit)
        elif wire.kind == "name" and role == "test":
            yield trigger._replace(
                is_weak=hooks.replaces_what_it_names(
                    "".join(snapshot.lines(wire.path)[max(0, wire.line - 2) : wire.line])
                )
            )
        else:
            yield trigger
            if wire.kind == "name" and (unit is None or unit.kind not in CALLABLE_KINDS | {"property"}):  # a setting
                yield Trigger(EVERY_REQUEST, 1, is_weak=is_of_file)


def _tests_calling(snapshot: Snapshot, wire: Wire, function: Symbol) -> Iterator[Trigger]:
    """Yield the tests that call a function which gives them a URL, or requests it for them."""
    if re.match(r"\s*return (?!.*[rR]edirect)", snapshot.lines(wire.path)[wire.line - 1]):
        found = referrers(snapshot, outline_of(snapshot, wire.path).definition(function), None)
        yield from (_at(snapshot, each.path, each.use.line) for each in found if is_test(snapshot, each.path))


def _named_on(snapshot: Snapshot, path: str, first: int, last: int) -> Iterator[Trigger]:
    """Yield what a decorator or a registration names: the group of a command, or the sender of a signal."""
    lines = snapshot.lines(path)
    for use, found, _, _ in referents(snapshot, path, uses_between(snapshot, path, first, last), None):
        before, after = lines[use.line - 1][: use.column], lines[use.line - 1][use.column + len(use.name) :]
        is_subject = after.startswith(".") or re.search(r"(?:sender\s*=\s*|receiver\(|listens_for\()[\w.]*$", before)
        yield Trigger(Place(found.path, found.symbol), found.symbol.name_line, is_weak=not is_subject)
    yield Trigger(Place(path), first, is_weak=True)


def _is_called_implicitly(snapshot: Snapshot, member: Definition, holder: Place) -> bool:
    symbol = member.symbol
    if symbol.kind == "constructor":
        return not rules_for(snapshot, member.path).named_constructors
    if hooks.is_called_by_language(symbol.name) or (is_set_up(symbol.name) and is_test(snapshot, member.path)):
        return True
    if not _has_outside_base(snapshot, holder):
        return False
    own_uses = uses_between(snapshot, member.path, symbol.start_line, symbol.end_line)
    extends_base = any(use.name == symbol.name and "super" in str(use.expression[1:2]) for use in own_uses)
    return hooks.is_hook(symbol.name) or (extends_base and not overridden(snapshot, member))


@per_snapshot
def _has_outside_base(snapshot: Snapshot, holder: Place) -> bool:
    assert holder.symbol
    with snapshot.incremental(UseResolver) as resolver:
        entity = resolver.entity((holder.path, holder.symbol.qualified_name), holder.symbol.kind)
        return entity is not None and resolver.hierarchy.has_external_base(entity)


def _holder(snapshot: Snapshot, definition: Definition) -> Place | None:
    """Return the type of which a definition is a member, or the function inside which it stands."""
    outer = outline_of(snapshot, definition.path).named(definition.symbol.qualified_name.rpartition(".")[0])
    return Place(definition.path, outer) if outer and definition.owner and outer.kind != "test" else None


def _at(snapshot: Snapshot, path: str, line: int) -> Trigger:
    """Return the place that runs a line: a request's handler, also inside another function, or else the definition."""
    outline, handlers = outline_of(snapshot, path), _routed(snapshot)
    if inline := inline_handler_at(snapshot, path, line):
        return Trigger(Place(*inline), line)
    inner = (
        each for each in outline.around(line) if each.kind == "function" and (path, each.qualified_name) in handlers
    )
    unit = next(inner, None) or outline.unit_at(line)
    return Trigger(Place(path, unit if unit and unit.kind not in ("section", "module") else None), line)


def _wires_to(snapshot: Snapshot, path: str, symbol: Symbol) -> list[Wire]:
    """Return the wires to a definition, and for a type also the requests that its methods serve."""
    incoming = wiring(snapshot).incoming
    wires = [
        each for each in incoming.get((path, symbol.qualified_name), ()) if symbol.signature or each.symbol == symbol
    ]
    for member in outline_of(snapshot, path).symbols if symbol.kind in TYPE_KINDS else ():
        if member.qualified_name.rpartition(".")[0] == symbol.qualified_name:
            wires += [
                wire
                for wire in incoming.get((path, member.qualified_name), ())
                if wire.kind != "fixture" and (wire.route or wire.kind == "runs")
            ]
    return wires


@per_snapshot
def _routed(snapshot: Snapshot) -> dict[tuple[str, str], set[str]]:
    """Return the files that register each handler and middleware, and each type whose methods are handlers."""
    found: dict[tuple[str, str], set[str]] = {}
    for route in route_table(snapshot).routes:
        for path, symbol in filter(None, (route.handler, *(each.definition for each in route.middleware))):
            for name in (symbol.qualified_name, symbol.qualified_name.rpartition(".")[0]):
                found.setdefault((path, name), set()).add(route.path)
    return found


@per_snapshot
def _inline_handlers(snapshot: Snapshot) -> set[tuple[str, Symbol]]:
    return {route.handler for route in route_table(snapshot).routes if route.handler}
