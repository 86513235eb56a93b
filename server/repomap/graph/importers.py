"""The files that import a file, directly or through others that pass its names on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repomap.graph.file_graph import file_graph
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.resolve.stages.summaries import DOCUMENT_LINK, MODULE_DECLARATION, WIRE_KINDS, Dependency


class Importer(NamedTuple):
    path: str
    line: int
    is_direct: bool


@per_snapshot
def importers_of(snapshot: Snapshot, path: str) -> Sequence[Importer]:
    incoming: Mapping[str, Sequence[Dependency]] = file_graph(snapshot).incoming
    found: dict[str, Importer] = {}
    sources: list[tuple[str, frozenset[str] | None]] = [(path, None)]  # each with the names that it passes on
    for source, offered in sources:
        for edge in incoming.get(source, ()):
            names = _taken(edge, offered)
            is_new = edge.from_ != path and edge.from_ not in found
            if is_new and edge.kind not in (DOCUMENT_LINK, *WIRE_KINDS) and (source == path or names != frozenset()):
                if edge.kind != MODULE_DECLARATION or edge.reexport:
                    found[edge.from_] = Importer(edge.from_, edge.line, source == path)
                sources += [(edge.from_, names)] if edge.reexport else []
    return list(found.values())


def _taken(edge: Dependency, offered: frozenset[str] | None) -> frozenset[str] | None:
    """Return the names that an edge takes of those `offered`. None stands for all."""
    if not edge.names or "default" in edge.names:
        return offered
    return frozenset(edge.names) if offered is None else offered.intersection(edge.names)
