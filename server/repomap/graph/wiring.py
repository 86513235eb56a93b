"""The entry points of a snapshot, and the uses that strings, shell commands and test runners make."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.frameworks.fixtures import fixture_wires
from repomap.frameworks.model import EntryPoint, Wire
from repomap.frameworks.shell import ShellResolver
from repomap.frameworks.templates import is_template
from repomap.frameworks.wires import WireResolver
from repomap.graph.file_graph import Edge, FileGraph, file_graph
from repomap.graph.names.definitions import SymbolKey
from repomap.index.project import SnapshotProject
from repomap.index.routes import route_table
from repomap.index.snapshot import Snapshot, per_file
from repomap.index.tracking import tracked

IMPLEMENTATION = "implementation"
WIRE_KINDS = frozenset({"request", "name", "file", "runs", "fixture", IMPLEMENTATION})
# A hidden file only tells a tool what to look at.
_MANIFEST = re.compile(r"(?:^|/)[^./][^/]*\.(?:toml|xml)$")
_MOST_INJECTED = 4  # an interface with more implementations is a family of types


class Wiring(NamedTuple):
    outgoing: Mapping[str, Sequence[Wire]]  # by path, in order of line
    incoming: Mapping[SymbolKey, Sequence[Wire]]  # by target; the name is "" for a whole file
    unresolved: Sequence[tuple[str, int]]  # the places of requests that no route is known to serve


@tracked
def entry_points(snapshot: Snapshot) -> list[EntryPoint]:
    from repomap.frameworks.programs import program_entries
    from repomap.frameworks.workflows import workflow_entries

    project = SnapshotProject(snapshot)
    return [*program_entries(project), *workflow_entries(project)]


@tracked
def wiring(snapshot: Snapshot) -> Wiring:
    project, entries = SnapshotProject(snapshot), entry_points(snapshot)
    resolver = WireResolver(project, route_table(snapshot), entries)
    snapshot.prepare_strings()
    shell = ShellResolver(project, entries)
    wires = [*fixture_wires(project), *resolver.by_convention()]
    for path, file in snapshot.files.items():
        check_cancelled()
        wires += shell.of_script(path)
        if file.role in ("code", "test", "example") or (
            file.role == "config" and (_MANIFEST.search(path) or is_template(path))
        ):
            wires += resolver.of_strings(path, snapshot.strings(path))
    for entry in entries:
        wires += shell.wires(entry.handler.path, entry.commands)
        wires += [Wire(*entry.declared_at, "name", *entry.handler)] if entry.declared_at else []
    outgoing, incoming = defaultdict(list), defaultdict(list)
    for wire in sorted(dict.fromkeys(wires), key=lambda wire: (wire.path, wire.line)):
        outgoing[wire.path].append(wire)
        incoming[wire.target, wire.symbol.qualified_name if wire.symbol else ""].append(wire)
        for _, guard in wire.route.middleware if wire.route else ():
            if guard:
                incoming[guard.path, guard.symbol.qualified_name].append(wire)
    return Wiring(dict(outgoing), dict(incoming), resolver.unresolved)


@tracked
def wired_graph(snapshot: Snapshot) -> FileGraph:
    """Return the file graph with an edge for the first wire between any two files that no import joins."""
    graph = file_graph(snapshot)
    by_pair = {(edge.from_, edge.to): edge for edge in graph.edges}
    for wire in (wire for wires in wiring(snapshot).outgoing.values() for wire in wires if wire.path != wire.target):
        by_pair.setdefault((wire.path, wire.target), Edge(wire.path, wire.target, wire.kind, wire.line, (), False))
    for edge in _to_implementations(snapshot, graph):
        by_pair.setdefault((edge.from_, edge.to), edge)
    if len(by_pair) == len(graph.edges):
        return graph
    edges = tuple(by_pair[pair] for pair in sorted(by_pair))
    outgoing, incoming = defaultdict(list), defaultdict(list)
    for edge in edges:
        outgoing[edge.from_].append(edge)
        incoming[edge.to].append(edge)
    return dataclasses.replace(graph, edges=edges, outgoing=dict(outgoing), incoming=dict(incoming))


def _to_implementations(snapshot: Snapshot, graph: FileGraph) -> Iterator[Edge]:
    """Yield an edge from each interface with methods to the few classes that declare it, one of which is injected."""
    for path, importers in graph.incoming.items():
        is_code = path in snapshot.files and snapshot.files[path].role == "code"
        symbols = snapshot.symbols(path) if is_code and _may_have_interface(snapshot, path) else []
        for at in sorted({each.parent for each in symbols if each.kind == "method" and each.parent >= 0}):
            if (interface := symbols[at]).kind != "interface":
                continue
            declares = re.compile(rf"(?:\bimplements\b|:)[^()]*\b{re.escape(interface.name)}\b[^()]*$")
            implementing = [
                edge.from_
                for edge in importers
                if snapshot.files[edge.from_].role == "code"
                and any(
                    each.kind == "class" and declares.search(each.signature) for each in snapshot.symbols(edge.from_)
                )
            ]
            for target in implementing if len(implementing) <= _MOST_INJECTED else ():
                yield Edge(path, target, IMPLEMENTATION, interface.name_line, (), False)


@per_file
def _may_have_interface(snapshot: Snapshot, path: str) -> bool:
    return "interface " in snapshot.text(path)
