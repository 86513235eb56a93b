"""Why a change may reach more than an answer lists."""

from collections.abc import Iterable, Iterator, Sequence

from repomap.base.wire import Location
from repomap.frameworks.hooks import serves_every_request
from repomap.graph.impact.results import Gap, GapKind
from repomap.graph.impact.written_names import decorators_of, uses_in_templates
from repomap.graph.names.definitions import Definition, is_test, outline_of
from repomap.graph.targets import Place
from repomap.graph.wiring import unserved_requests, wires_into
from repomap.graph.wording import counted
from repomap.index.entry_points import entry_points
from repomap.index.routes import route_table, routes_by_handler
from repomap.index.snapshot import Snapshot

_MOST_OF_A_KIND = 5
_MOST_LOOKED_AT = 100


def gaps_at(snapshot: Snapshot, kind: GapKind, places: Iterable[Place], message: str) -> list[Gap]:
    """Return a gap for each of the first few places, whose name takes the place of {} in `message`."""
    every, gaps = list(places), []
    for count, (path, symbol) in enumerate(every[:_MOST_OF_A_KIND], 1):
        text = message.format(symbol.qualified_name if symbol else path)
        if count == _MOST_OF_A_KIND < len(every):
            text += f" The same holds for {len(every) - count:,} more."
        gaps.append(_gap(snapshot, kind, text, path, symbol.name_line if symbol else 1))
    return gaps


def unused(snapshot: Snapshot, places: Iterable[Place]) -> list[Gap]:
    entries = {Place(*entry.handler) for entry in entry_points(snapshot)}
    entries.update(Place(*route.handler) for route in route_table(snapshot).routes if route.handler)
    unknown = (each for each in places if each not in entries and not _is_in_tests(snapshot, each))
    message = "No use of {} is known. Reflection, a computed name or code outside the workspace may still reach it."
    return gaps_at(snapshot, "unused", unknown, message)


def unresolved_requests(snapshot: Snapshot, reached: Sequence[Place], *, in_tests_only: bool) -> Iterator[Gap]:
    """Yield the requests and routes that could not be worked out, if a route's handler is among the places."""
    handlers = routes_by_handler(snapshot)
    routes = [route for path, symbol in reached if symbol for route in handlers.get((path, symbol.name_line), ())]
    sent = [each for each in unserved_requests(snapshot) if not in_tests_only or is_test(snapshot, each[0])]
    if routes and sent:
        message = f"No route is known for {counted(len(sent), 'request')}, first here. Any may reach {routes[0].label}."
        yield _gap(snapshot, "request", message, *sent[0])
    for route in [each for each in routes if not each.is_resolved][:_MOST_OF_A_KIND]:
        message = f"A part of the path of {route.label} is computed, so its requests may be missed."
        yield _gap(snapshot, "route", message, route.path, route.line)


def started_from_outside(snapshot: Snapshot, reached: Sequence[Place]) -> list[Gap]:
    programs = {Place(*entry.handler) for entry in entry_points(snapshot) if entry.kind in ("main", "command")}
    message = "A shell can start {}. Tests that run it as a process are not followed."
    return gaps_at(snapshot, "process", (each for each in reached if each in programs), message)


def left_to_frameworks(snapshot: Snapshot, reached: Sequence[Place]) -> list[Gap]:
    """Return a gap for each definition that a template or a framework calls: only the choice of tests goes on there."""

    def is_left(definition: Definition) -> bool:
        wires = wires_into(snapshot, definition.key)
        return (
            any(wire.kind == "name" and not is_test(snapshot, wire.path) for wire in wires)
            or serves_every_request(decorators_of(snapshot, definition))
            or bool(uses_in_templates(snapshot, definition))
        )

    nearest = (each for each in dict.fromkeys(reached[:_MOST_LOOKED_AT]) if not _is_in_tests(snapshot, each))
    left = (
        each for each in nearest if each.symbol and is_left(outline_of(snapshot, each.path).definition(each.symbol))
    )
    message = "A template or a framework may run {}. That is followed only in choosing the tests to run."
    return gaps_at(snapshot, "framework", left, message)


def _is_in_tests(snapshot: Snapshot, place: Place) -> bool:
    return is_test(snapshot, place.path, place.symbol.qualified_name if place.symbol else "")


def _gap(snapshot: Snapshot, kind: GapKind, message: str, path: str, line: int) -> Gap:
    line = max(1, min(line, snapshot.files[path].lines))  # a deleted definition may have stood past the end
    return Gap(kind, message, path, line, Location(path, line))
