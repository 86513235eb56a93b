"""Triggers from strings: requests, dotted names, templates, commands and fixtures."""

from collections.abc import Iterable, Iterator

from repomap.files.roles import example_folder
from repomap.frameworks import hooks
from repomap.frameworks.model import Wire
from repomap.graph.impact.triggers.model import (
    EVERY_REQUEST,
    FOLLOWING_REDIRECTS,
    Strength,
    Trigger,
    trigger_at,
)
from repomap.graph.names.definitions import SymbolKey, is_test, outline_of
from repomap.graph.names.referrers import referrers
from repomap.graph.targets import Place
from repomap.graph.wiring import unserved_requests, wires_by_target, wires_into
from repomap.index.routes import route_table
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.index.tracking import tracked
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS, Symbol
from repomap.languages.workspace import is_within


def wires_to(snapshot: Snapshot, path: str, symbol: Symbol, *, with_members: bool = True) -> list[Wire]:
    """Return the wires to a definition, and for a type also the requests and commands that its methods serve."""
    name = symbol.qualified_name
    wires = [each for each in wires_into(snapshot, (path, name)) if symbol.signature or each.symbol == symbol]
    if with_members and symbol.kind in TYPE_KINDS:
        wires += _served_by_members(snapshot).get((path, name), ())
    return wires


@tracked
def _served_by_members(snapshot: Snapshot) -> dict[SymbolKey, list[Wire]]:
    """Return for each type the requests and commands that lead to its methods."""
    served: dict[SymbolKey, list[Wire]] = {}
    for (path, name), wires in wires_by_target(snapshot).items():
        if holder := name.rpartition(".")[0]:
            served.setdefault((path, holder), []).extend(wire for wire in wires if wire.kind in ("request", "runs"))
    return served


def through_wires(snapshot: Snapshot, wires: Iterable[Wire]) -> Iterator[Trigger]:
    for wire in wires:
        trigger, role = trigger_at(snapshot, wire.path, wire.line), snapshot.files[wire.path].role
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
        yield from (trigger_at(snapshot, each.path, each.use.line) for each in found if is_test(snapshot, each.path))


@per_snapshot
def has_unresolved_tests(snapshot: Snapshot) -> bool:
    is_partly_known = not all(route.is_resolved for route in route_table(snapshot).routes)
    return is_partly_known or any(is_test(snapshot, path) for path, _ in unserved_requests(snapshot))
