"""The uses that strings, shell commands and test runners make."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from repomap.frameworks.fixtures import fixture_wires, is_set_up, set_up_wires
from repomap.frameworks.model import Wire
from repomap.frameworks.shell import ShellResolver
from repomap.frameworks.templates import is_template, view_wires
from repomap.frameworks.wires import name_wires, request_wires
from repomap.graph.file_graph import Edge
from repomap.graph.names.definitions import SymbolKey, outline_of
from repomap.index.project import SnapshotProject
from repomap.index.snapshot import Snapshot, per_file
from repomap.index.tracking import tracked, tracked_per_file
from repomap.index.wire_targets import SnapshotTargets

# A hidden file only tells a tool what to look at.
_MANIFEST = re.compile(r"(?:^|/)[^./][^/]*\.(?:toml|xml)$")
_LINE, _PLACE = attrgetter("line"), attrgetter("path", "line")


class FileWiring(NamedTuple):
    """What leads out of one file. It lacks the wires to set-up methods, which are many and stay within the file."""

    wires: Sequence[Wire]  # in order of line
    by_target: Mapping[SymbolKey, Sequence[Wire]]  # also by a route's middleware; the name is "" for a whole file
    edges: Mapping[str, Edge]  # for the first wire to each other file
    unresolved: Sequence[int]  # the lines of requests that no route is known to serve


def _wiring_of(snapshot: Snapshot, path: str) -> FileWiring | None:
    """Return what a file's tests, strings and shell commands lead to, or None if there is nothing."""
    project, targets, role = SnapshotProject(snapshot), SnapshotTargets(snapshot), snapshot.files[path].role
    shell = ShellResolver(project, targets)
    wires = [*fixture_wires(project, path), *view_wires(project, targets, path), *shell.of_script(path)]
    unresolved: list[int] = []
    if role in ("code", "test", "example") or (role == "config" and (_MANIFEST.search(path) or is_template(path))):
        strings = snapshot.strings(path)
        requests, unresolved = request_wires(project, targets, path, strings)
        wires += (*requests, *name_wires(project, targets, path, strings))
    for entry in targets.entries_stated_in(path):
        wires += shell.wires(path, entry.commands)
        wires += [Wire(*entry.declared_at, "name", *entry.handler)] if entry.declared_at else []
    return _indexed(sorted(dict.fromkeys(wires), key=_LINE), unresolved) if wires or unresolved else None


def _indexed(wires: Sequence[Wire], unresolved: Sequence[int]) -> FileWiring:
    by_target: dict[SymbolKey, list[Wire]] = {}
    edges: dict[str, Edge] = {}
    for wire in wires:
        by_target.setdefault((wire.target, wire.symbol.qualified_name if wire.symbol else ""), []).append(wire)
        for _, guard in wire.route.middleware if wire.route else ():
            if guard:
                by_target.setdefault((guard.path, guard.symbol.qualified_name), []).append(wire)
        if wire.target not in edges and wire.target != wire.path:
            edges[wire.target] = Edge(wire.path, wire.target, wire.kind, wire.line, (), False)
    return FileWiring(wires, by_target, edges, unresolved)


# Returns the wiring of each file that has any, in order of path.
wiring = tracked_per_file(_wiring_of, prepare=Snapshot.prepare_strings)


def wires_from(snapshot: Snapshot, path: str) -> Sequence[Wire]:
    """Return the wires that start in a file, in order of line."""
    own = wiring(snapshot).get(path)
    to_set_ups = (wire for wires in _set_up_wires(snapshot, path).values() for wire in wires)
    return sorted([*to_set_ups, *(own.wires if own else ())], key=_LINE)


def wires_into(snapshot: Snapshot, target: SymbolKey) -> Sequence[Wire]:
    """Return the wires to a definition, or for the name "" to a whole file, in order of place."""
    path, name = target
    wires = wires_by_target(snapshot).get(target, ())
    if is_set_up(name.rpartition(".")[2]):
        return sorted([*_set_up_wires(snapshot, path).get(name, ()), *wires], key=_PLACE)
    return wires


@tracked
def wires_by_target(snapshot: Snapshot) -> Mapping[SymbolKey, Sequence[Wire]]:
    """Return all files' wires by their targets, without those to set-up methods."""
    by_target: defaultdict[SymbolKey, list[Wire]] = defaultdict(list)
    for file in wiring(snapshot).values():
        for target, wires in file.by_target.items():
            by_target[target] += wires
    return dict(by_target)


def requests_with_routes(snapshot: Snapshot) -> list[Wire]:
    return [wire for file in wiring(snapshot).values() for wire in file.wires if wire.route]


def unserved_requests(snapshot: Snapshot) -> list[tuple[str, int]]:
    """Return the path and the line of each request that no route is known to serve."""
    return [(path, line) for path, file in wiring(snapshot).items() for line in file.unresolved]


@per_file
def _set_up_wires(snapshot: Snapshot, path: str) -> dict[str, list[Wire]]:
    """Return the wires from a file's tests to its set-up methods, by the name of each of those."""
    by_name: dict[str, list[Wire]] = {}
    for wire in set_up_wires(path, outline_of(snapshot, path).symbols) if snapshot.files[path].role == "test" else ():
        assert wire.symbol
        by_name.setdefault(wire.symbol.qualified_name, []).append(wire)
    return by_name
