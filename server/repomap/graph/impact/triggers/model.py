"""A trigger, and the place that runs a line."""

import enum
from typing import NamedTuple

from repomap.graph.names.definitions import SymbolKey, outline_of
from repomap.graph.names.guesses import Confidence
from repomap.graph.targets import Place
from repomap.index.routes import inline_handler_at, route_table
from repomap.index.snapshot import Snapshot, per_snapshot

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


def trigger_at(snapshot: Snapshot, path: str, line: int) -> Trigger:
    return Trigger(place_at(snapshot, path, line), line)


@per_snapshot
def place_at(snapshot: Snapshot, path: str, line: int) -> Place:
    """Return the place that runs a line: a request's handler, also inside another function, or else the definition."""
    outline, routed = outline_of(snapshot, path), registrations(snapshot)
    if inline := inline_handler_at(snapshot, path, line):
        return Place(*inline)
    inner = (
        each for each in outline.around(line)[1:] if each.kind == "function" and (path, each.qualified_name) in routed
    )
    unit = next(inner, None) or outline.unit_at(line)
    return Place(path, unit if unit and unit.kind not in ("section", "module") else None)


@per_snapshot
def registrations(snapshot: Snapshot) -> dict[SymbolKey, set[str]]:
    """Return the files that register each handler and middleware, and each type whose methods are handlers."""
    found: dict[SymbolKey, set[str]] = {}
    for route in route_table(snapshot).routes:
        for path, symbol in filter(None, (route.handler, *(each.definition for each in route.middleware))):
            holder = symbol.qualified_name.rpartition(".")[0] if symbol.kind == "method" else ""
            for name in filter(None, (symbol.qualified_name, holder)):
                found.setdefault((path, name), set()).add(route.path)
    return found
