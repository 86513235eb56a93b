"""The triggers of any place, and those of a file."""

from collections.abc import Iterable, Iterator, Sequence

from repomap.frameworks import hooks
from repomap.frameworks.fixtures import shared_below
from repomap.graph.file_graph import DOCUMENT_LINK, MODULE_DECLARATION, TYPE_IMPORT, file_graph
from repomap.graph.impact.file_walks import imports_through
from repomap.graph.impact.triggers.definitions import of_definition
from repomap.graph.impact.triggers.model import (
    EVERY_REQUEST,
    FOLLOWING_REDIRECTS,
    Strength,
    Trigger,
    place_at,
    trigger_at,
)
from repomap.graph.impact.triggers.wires import through_wires, wires_to
from repomap.graph.names.definitions import is_test, outline_of
from repomap.graph.names.guesses import Confidence
from repomap.graph.targets import Place
from repomap.graph.wiring import requests_with_routes, unserved_requests, wires_into
from repomap.index.routes import route_table
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.workspace import is_within


@per_snapshot
def triggers_of(snapshot: Snapshot, place: Place) -> Sequence[Trigger]:
    found: Iterable[Trigger]
    if place == EVERY_REQUEST:
        sent = [*((wire.path, wire.line) for wire in requests_with_routes(snapshot)), *unserved_requests(snapshot)]
        found = (trigger_at(snapshot, path, line) for path, line in sent if is_test(snapshot, path))
    elif place == FOLLOWING_REDIRECTS:
        tests = (path for path in snapshot.files_with_identifier("follow") if is_test(snapshot, path))
        lines = ((path, *each) for path in tests for each in enumerate(snapshot.lines(path), 1))
        found = (trigger_at(snapshot, path, line) for path, line, text in lines if hooks.follows_redirects(text))
    elif place.symbol is None:
        found = _of_file(snapshot, place.path)
    elif place.symbol.kind == "function" and not place.symbol.signature:  # an inline handler
        found = through_wires(snapshot, wires_to(snapshot, place.path, place.symbol))
    else:
        found = of_definition(snapshot, outline_of(snapshot, place.path).definition(place.symbol))
    strongest: dict[tuple[Place, Place | None], Trigger] = {}
    for trigger in sorted(found, key=lambda each: (-each.strength, -each.confidence)):
        strongest.setdefault((trigger.place, trigger.needs), trigger)
    return [trigger for trigger in strongest.values() if trigger.place != place]


def _of_file(snapshot: Snapshot, path: str) -> Iterator[Trigger]:
    """Yield what runs a file's own statements, or renders it."""
    yield from through_wires(snapshot, wires_into(snapshot, (path, "")))
    for edge in file_graph(snapshot).incoming.get(path, ()):
        if edge.kind not in (DOCUMENT_LINK, MODULE_DECLARATION, TYPE_IMPORT):
            strength = Strength.RUNS if is_test(snapshot, path) or is_test(snapshot, edge.from_) else Strength.WEAK
            yield Trigger(place_at(snapshot, edge.from_, edge.line), edge.line, Confidence.CONFIRMED, strength)
    for edge in imports_through(snapshot, path):
        strength = Strength.MENTION if is_test(snapshot, edge.from_) else Strength.WEAK
        yield Trigger(Place(edge.from_), edge.line, Confidence.CONFIRMED, strength)
    if path in _registering_files(snapshot):  # it sets the application up
        yield Trigger(EVERY_REQUEST, 1, strength=Strength.WEAK)
    if rendering := hooks.rendered_by_convention(path):
        yield from _renderers(snapshot, *rendering)
    if (folder := shared_below(path)) is not None:
        below = (each for each, file in snapshot.files.items() if file.role == "test" and is_within(each, folder))
        yield from (Trigger(Place(each), 1) for each in below)


def _renderers(snapshot: Snapshot, owners: Sequence[str], action: str) -> Iterator[Trigger]:
    for path in (each for each in owners if each in snapshot.files):
        symbols = outline_of(snapshot, path).symbols
        named = [each for each in symbols if each.name == action] or [each for each in symbols if each.kind == "class"]
        yield from (Trigger(Place(path, symbol), symbol.name_line) for symbol in named)
        return
    yield Trigger(EVERY_REQUEST, 1)  # a layout, or a partial that any page may hold


@per_snapshot
def _registering_files(snapshot: Snapshot) -> set[str]:
    return {
        route.path for route in route_table(snapshot).routes if not route.handler or route.handler.path != route.path
    }
