"""What can make a piece of code run: its uses, and the requests, templates, fixtures and frameworks that lead to it."""

import enum
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from repomap.files.roles import example_folder
from repomap.frameworks import hooks
from repomap.frameworks.fixtures import is_set_up, shared_below
from repomap.frameworks.model import Wire
from repomap.graph.file_graph import DOCUMENT_LINK, MODULE_DECLARATION, TYPE_IMPORT, file_graph
from repomap.graph.impact.file_walks import imports_through
from repomap.graph.impact.written_names import decorators_of, uses_as_setting, uses_in_strings, uses_in_templates
from repomap.graph.names.definitions import Definition, SymbolKey, is_test, outline_of, rules_for
from repomap.graph.names.guesses import Confidence, is_common
from repomap.graph.names.referents import referents, uses_between
from repomap.graph.names.referrers import Referrer, dispatched, open_uses, overridden, referrers
from repomap.graph.names.resolver import UseResolver
from repomap.graph.targets import Place
from repomap.graph.test_cases import holds_tests
from repomap.graph.wiring import wiring
from repomap.index.routes import inline_handler_at, route_table
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.index.terms import parts
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS, Symbol
from repomap.languages.testing import is_test_case
from repomap.languages.uses.facts import TYPE
from repomap.languages.workspace import is_within

# Stand-ins for code outside the workspace. Their paths are those of no file.
EVERY_REQUEST = Place("")
FOLLOWING_REDIRECTS = Place("/")


class Strength(enum.IntEnum):
    WEAK = 1  # it only registers or holds the other, which counts when no test is found otherwise
    MENTION = 2  # it names the other without running it, and so depends on it but not on what that calls
    RUNS = 3


class Trigger(NamedTuple):
    """A place whose running leads to another's."""

    place: Place
    line: int
    confidence: Confidence = Confidence.LIKELY
    strength: Strength = Strength.RUNS
    needs: Place | None = None  # only in the tests that run this too, such as the class of an override


@per_snapshot
def triggers_of(snapshot: Snapshot, place: Place) -> Sequence[Trigger]:
    found: Iterable[Trigger]
    if place == EVERY_REQUEST:
        wires = (wire for group in wiring(snapshot).outgoing.values() for wire in group if wire.route)
        sent = [*((wire.path, wire.line) for wire in wires), *wiring(snapshot).unresolved]
        found = (_at(snapshot, path, line) for path, line in sent if is_test(snapshot, path))
    elif place == FOLLOWING_REDIRECTS:
        tests = (path for path in snapshot.files_with_identifier("follow") if is_test(snapshot, path))
        lines = ((path, *each) for path in tests for each in enumerate(snapshot.lines(path), 1))
        found = (_at(snapshot, path, line) for path, line, text in lines if hooks.follows_redirects(text))
    elif place.symbol is None:
        found = _of_file(snapshot, place.path)
    elif place.symbol.kind == "function" and not place.symbol.signature:  # an inline handler
        found = _through_wires(snapshot, _wires_to(snapshot, place.path, place.symbol))
    else:
        found = _of_definition(snapshot, outline_of(snapshot, place.path).definition(place.symbol))
    strongest: dict[tuple[Place, Place | None], Trigger] = {}
    for trigger in sorted(found, key=lambda each: (-each.strength, -each.confidence)):
        strongest.setdefault((trigger.place, trigger.needs), trigger)
    return [trigger for trigger in strongest.values() if trigger.place != place]


def _of_file(snapshot: Snapshot, path: str) -> Iterator[Trigger]:
    """Yield what runs a file's own statements, or renders it."""
    yield from _through_wires(snapshot, wiring(snapshot).incoming.get((path, ""), ()))
    for edge in file_graph(snapshot).incoming.get(path, ()):
        if edge.kind not in (DOCUMENT_LINK, MODULE_DECLARATION, TYPE_IMPORT):
            strength = Strength.RUNS if is_test(snapshot, path) or is_test(snapshot, edge.from_) else Strength.WEAK
            yield Trigger(_at(snapshot, edge.from_, edge.line).place, edge.line, Confidence.CONFIRMED, strength)
    for edge in imports_through(snapshot, path):
        strength = Strength.MENTION if is_test(snapshot, edge.from_) else Strength.WEAK
        yield Trigger(Place(edge.from_), edge.line, Confidence.CONFIRMED, strength)
    if path in _registering_files(snapshot):  # it sets the application up
        yield Trigger(EVERY_REQUEST, 1, strength=Strength.WEAK)
    if (folder := shared_below(path)) is not None:
        below = (each for each, file in snapshot.files.items() if file.role == "test" and is_within(each, folder))
        yield from (Trigger(Place(each), 1) for each in below)


def _of_definition(snapshot: Snapshot, definition: Definition) -> Iterator[Trigger]:
    path, symbol, _ = definition
    holder = _holder(snapshot, definition)
    if is_test_case(snapshot.files[path].role, symbol) or symbol.kind == "test":
        yield from [Trigger(holder, symbol.name_line)] if holder else []  # its subclasses inherit it
        return
    made = holder if holder and _is_made_by_name(snapshot, holder) else None
    uses = [*_through_uses(snapshot, definition, referrers(snapshot, definition, None), made)]
    for _, calls in dispatched(snapshot, definition, None, Confidence.POSSIBLE):
        for each in _through_uses(snapshot, definition, calls, made):
            uses.append(each._replace(confidence=min(each.confidence, Confidence.LIKELY), needs=made))
    uses += _on_unknown_receivers(snapshot, definition, made, uses) if made else ()
    uses += _through_wires(snapshot, _wires_to(snapshot, path, symbol))
    uses += (_at(snapshot, *each) for each in uses_as_setting(snapshot, definition))
    written = [*uses_in_templates(snapshot, definition), *uses_in_strings(snapshot, definition)]
    yield from (*uses, *(_at(snapshot, *each) for each in written))

    decorators = decorators_of(snapshot, definition)
    if hooks.serves_every_request(decorators) and snapshot.files[path].role == "code":
        yield Trigger(EVERY_REQUEST, 1)
    running = [each for each in uses if each.strength == Strength.RUNS]
    is_routed = definition.key in _routed(snapshot)
    is_used = is_routed or bool(running)
    if holder and is_routed:
        yield from [Trigger(holder, symbol.name_line, strength=Strength.WEAK)] * _has_unresolved_tests(snapshot)
    elif holder:
        is_sure = any(each.confidence > Confidence.POSSIBLE for each in running)
        is_sure |= bool(written) and len(parts(symbol.name)) > 1
        is_unknown = not is_sure and (_has_outside_base(snapshot, holder) or not (running or written))
        is_implicit = is_unknown or _is_called_implicitly(snapshot, definition, holder)
        yield Trigger(holder, symbol.name_line, strength=Strength.RUNS if is_implicit else Strength.WEAK)
    elif decorators and not (is_used or written):
        yield from _named_on(snapshot, path, symbol.start_line, symbol.name_line - 1)
    elif symbol.kind in ("variable", "constant") and not is_used:
        yield Trigger(Place(path), symbol.name_line, strength=Strength.WEAK)
    elif hooks.is_called_by_language(symbol.name, snapshot.files[path].language) and not is_used:  # as Go's `init`
        yield Trigger(Place(path), symbol.name_line)
    if symbol.kind in TYPE_KINDS and hooks.is_injected(decorators):
        yield Trigger(EVERY_REQUEST, 1, strength=Strength.WEAK)


def _through_uses(
    snapshot: Snapshot, definition: Definition, uses: Iterable[Referrer], made: Place | None
) -> Iterator[Trigger]:
    is_type = definition.symbol.kind in TYPE_KINDS
    registering = _routed(snapshot).get(definition.key, ())
    for path, use, confidence, _ in uses:
        place = _at(snapshot, path, use.line).place
        kind = place.symbol.kind if place.symbol else ""
        is_annotation = use.expression[3:4] == (TYPE,) and not (use.is_call or kind in TYPE_KINDS)
        is_doubtful = confidence == Confidence.POSSIBLE
        strength = Strength.RUNS
        if use.in_import and kind not in CALLABLE_KINDS:
            if not holds_tests(snapshot, path):
                continue
            strength = Strength.MENTION
        elif path in registering and (is_type or not use.is_call):
            if not _has_unresolved_tests(snapshot):  # else one of those may request it
                continue
            strength = Strength.WEAK
        elif is_doubtful and is_common(use.name) and not (made and is_test(snapshot, path)):
            strength = Strength.WEAK
        elif is_type and not use.is_call and not is_test(snapshot, path):
            is_checked = hooks.only_checks_type(snapshot.lines(path)[use.line - 1][: use.column])
            strength = Strength.MENTION if is_annotation or is_checked else strength
        yield Trigger(place, use.line, confidence, strength, made if is_doubtful else None)
        if not kind and strength == Strength.RUNS and not use.is_call and snapshot.files[path].role == "code":
            yield from _named_on(snapshot, path, use.line, use.line)  # as in `app.use(handler)`


def _on_unknown_receivers(
    snapshot: Snapshot, member: Definition, made: Place, known: Iterable[Trigger]
) -> list[Trigger]:
    """Return the tests that use a member's name on a value of unknown type, such as a fixture, and make its type."""
    takes_any = not is_common(member.symbol.name) or not any(is_test(snapshot, each.place.path) for each in known)
    return [
        Trigger(_at(snapshot, path, line).place, line, Confidence.POSSIBLE, needs=made)
        for path, line, receiver in open_uses(snapshot, member)
        if is_test(snapshot, path) and (takes_any or (receiver and member.owner.lower().endswith(receiver.lower())))
    ]


def _through_wires(snapshot: Snapshot, wires: Iterable[Wire]) -> Iterator[Trigger]:
    for wire in wires:
        trigger, role = _at(snapshot, wire.path, wire.line), snapshot.files[wire.path].role
        unit = trigger.place.symbol
        if wire.kind == "request" and role == "test":
            # A library's tests set up routes of their own, whose paths its examples also have.
            is_foreign = snapshot.files[wire.target].role == "example" and not is_within(
                wire.path, example_folder(wire.target)
            )
            yield trigger._replace(strength=Strength.WEAK) if is_foreign else trigger
        elif wire.kind == "request":
            if unit and unit.kind in CALLABLE_KINDS:
                yield from _through_link(snapshot, wire, unit)
        elif wire.kind == "name":
            text = "\n".join(snapshot.lines(wire.path)[max(0, wire.line - 2) : wire.line])
            is_replaced = role == "test" and hooks.replaces_what_it_names(text)
            yield trigger._replace(strength=Strength.MENTION) if is_replaced else trigger
            if role == "code" and not (unit and unit.kind in CALLABLE_KINDS):
                is_for_requests = wire.symbol and hooks.configures_requests(unit.name if unit else text)
                yield Trigger(EVERY_REQUEST, 1, strength=Strength.RUNS if is_for_requests else Strength.WEAK)
        else:
            yield trigger


def _through_link(snapshot: Snapshot, wire: Wire, function: Symbol) -> Iterator[Trigger]:
    """Yield the tests that follow a function's redirect, or that get a URL from it. A mere link runs nothing."""
    text = "\n".join(snapshot.lines(wire.path)[max(0, wire.line - 2) : wire.line])
    if hooks.redirects(text):
        yield Trigger(Place(wire.path, function), wire.line, needs=FOLLOWING_REDIRECTS)
    elif "return " in text:
        found = referrers(snapshot, outline_of(snapshot, wire.path).definition(function), None)
        yield from (_at(snapshot, each.path, each.use.line) for each in found if is_test(snapshot, each.path))


def _named_on(snapshot: Snapshot, path: str, first: int, last: int) -> Iterator[Trigger]:
    """Yield what a decorator or a registration names: the group of a command, or the sender of a signal."""
    lines = snapshot.lines(path)
    for use, found, _, _ in referents(snapshot, path, uses_between(snapshot, path, first, last), None):
        before, after = lines[use.line - 1][: use.column], lines[use.line - 1][use.column + len(use.name) :]
        is_subject = hooks.names_sender(before) or (after.startswith(".") and found.symbol.kind not in TYPE_KINDS)
        strength = Strength.RUNS if is_subject else Strength.WEAK
        yield Trigger(Place(found.path, found.symbol), found.symbol.name_line, strength=strength)
    yield Trigger(Place(path), first, strength=Strength.WEAK)


def _is_called_implicitly(snapshot: Snapshot, member: Definition, holder: Place) -> bool:
    symbol = member.symbol
    if symbol.kind == "constructor":
        return not rules_for(snapshot, member.path).named_constructors
    if hooks.is_called_by_language(symbol.name, snapshot.files[member.path].language) or (
        is_set_up(symbol.name) and is_test(snapshot, member.path)
    ):
        return True
    return hooks.is_hook(symbol.name) and _has_outside_base(snapshot, holder) and not overridden(snapshot, member)


@per_snapshot
def _is_made_by_name(snapshot: Snapshot, holder: Place) -> bool:
    """Return whether code shows where a type's instances come from, as it does not for one that is injected."""
    assert holder.symbol
    definition = outline_of(snapshot, holder.path).definition(holder.symbol)
    if holder.symbol.kind not in ("class", "struct") or hooks.is_injected(decorators_of(snapshot, definition)):
        return False
    uses = [each for each in referrers(snapshot, definition, None) if not each.use.in_import]
    return bool(uses) and not any(
        hooks.is_injected(snapshot.lines(each.path)[each.use.line - 1]) for each in uses if not each.use.is_call
    )


@per_snapshot
def _has_outside_base(snapshot: Snapshot, holder: Place) -> bool:
    assert holder.symbol
    with snapshot.incremental(UseResolver) as resolver:
        entity = resolver.entity((holder.path, holder.symbol.qualified_name), holder.symbol.kind)
        return entity is not None and not all(map(hooks.is_inert_base, resolver.hierarchy.external_bases(entity)))


def _holder(snapshot: Snapshot, definition: Definition) -> Place | None:
    """Return the type of which a definition is a member, or the function inside which it stands."""
    outer = outline_of(snapshot, definition.path).named(definition.symbol.qualified_name.rpartition(".")[0])
    return Place(definition.path, outer) if outer and definition.owner and outer.kind != "test" else None


def _at(snapshot: Snapshot, path: str, line: int) -> Trigger:
    """Return the place that runs a line: a request's handler, also inside another function, or else the definition."""
    outline, routed = outline_of(snapshot, path), _routed(snapshot)
    if inline := inline_handler_at(snapshot, path, line):
        return Trigger(Place(*inline), line)
    inner = (
        each for each in outline.around(line)[1:] if each.kind == "function" and (path, each.qualified_name) in routed
    )
    unit = next(inner, None) or outline.unit_at(line)
    return Trigger(Place(path, unit if unit and unit.kind not in ("section", "module") else None), line)


def _wires_to(snapshot: Snapshot, path: str, symbol: Symbol) -> list[Wire]:
    """Return the wires to a definition, and for a type also the requests and commands that its methods serve."""
    incoming, name = wiring(snapshot).incoming, symbol.qualified_name
    wires = [each for each in incoming.get((path, name), ()) if symbol.signature or each.symbol == symbol]
    for member in outline_of(snapshot, path).symbols if symbol.kind in TYPE_KINDS else ():
        if member.qualified_name.rpartition(".")[0] == name:
            wires += (
                wire for wire in incoming.get((path, member.qualified_name), ()) if wire.kind in ("request", "runs")
            )
    return wires


@per_snapshot
def _has_unresolved_tests(snapshot: Snapshot) -> bool:
    is_partly_known = not all(route.is_resolved for route in route_table(snapshot).routes)
    return is_partly_known or any(is_test(snapshot, path) for path, _ in wiring(snapshot).unresolved)


@per_snapshot
def _registering_files(snapshot: Snapshot) -> set[str]:
    return {
        route.path for route in route_table(snapshot).routes if not route.handler or route.handler.path != route.path
    }


@per_snapshot
def _routed(snapshot: Snapshot) -> dict[SymbolKey, set[str]]:
    """Return the files that register each handler and middleware, and each type whose methods are handlers."""
    found: dict[SymbolKey, set[str]] = {}
    for route in route_table(snapshot).routes:
        for path, symbol in filter(None, (route.handler, *(each.definition for each in route.middleware))):
            holder = symbol.qualified_name.rpartition(".")[0] if symbol.kind == "method" else ""
            for name in filter(None, (symbol.qualified_name, holder)):
                found.setdefault((path, name), set()).add(route.path)
    return found
