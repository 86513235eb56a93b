"""Which file depends on which: the graph's edges, folded into one for each pair of files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from repomap.index.outline import outline_of
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.resolve.current import graph_of, symbol_at
from repomap.resolve.nodes import Node, path_of
from repomap.resolve.stages.summaries import IMPLEMENTATION, Dependency, Unresolved

_MOST_INJECTED = 4  # an interface with more implementations is a family of types


@dataclass(frozen=True, slots=True)
class ImportCoverage:
    """How many of the code's `total` imports lead to a workspace file, out of the workspace, or nowhere."""

    resolved: int
    external: int
    unresolved: int
    total: int
    malformed_manifests: tuple[str, ...] = ()  # "path, line N: cause"; what they would resolve counts as external


@dataclass(frozen=True, slots=True)
class FileGraph:
    edges: tuple[Dependency, ...]  # in order of `from_`, then `to`; a target may be a file whose content is skipped
    outgoing: Mapping[str, Sequence[Dependency]]  # a file without edges has no entry
    incoming: Mapping[str, Sequence[Dependency]]
    coverage: ImportCoverage
    unresolved: tuple[Unresolved, ...]  # also the broken links of documents, which `coverage` does not count


@per_snapshot
def import_coverage(snapshot: Snapshot) -> ImportCoverage:
    counts = [
        sum(each) for each in zip((0, 0, 0), *(s.imports for s in graph_of(snapshot).summaries.values()), strict=True)
    ]
    return ImportCoverage(counts[0], counts[1], counts[2], sum(counts), snapshot.stored.malformed_manifests())


@per_snapshot
def file_graph(snapshot: Snapshot) -> FileGraph:
    by_pair: dict[tuple[str, str], Dependency] = {}
    unresolved: list[Unresolved] = []
    implementing: defaultdict[Node, list[str]] = defaultdict(list)
    for path, summary in graph_of(snapshot).summaries.items():
        links = summary.links()
        by_pair |= {fields[:2]: Dependency(*fields) for fields in links.dependencies}
        unresolved += (Unresolved(*fields) for fields in links.unresolved)
        for interface in links.interfaces:
            implementing[interface].append(path)
    for edge in _to_implementations(snapshot, implementing):
        by_pair.setdefault((edge.from_, edge.to), edge)
    edges = tuple(by_pair[pair] for pair in sorted(by_pair))
    outgoing, incoming = defaultdict(list), defaultdict(list)
    for edge in edges:
        outgoing[edge.from_].append(edge)
        incoming[edge.to].append(edge)
    return FileGraph(edges, dict(outgoing), dict(incoming), import_coverage(snapshot), tuple(unresolved))


def _to_implementations(snapshot: Snapshot, implementing: Mapping[Node, Sequence[str]]) -> Iterator[Dependency]:
    """Yield an edge from each interface with methods to the few classes that declare it, one of which is injected."""
    for node, paths in sorted(implementing.items()):
        home, interface = path_of(node), symbol_at(snapshot, node)
        if interface and len(paths) <= _MOST_INJECTED and snapshot.files[home].role == "code":
            symbols = outline_of(snapshot, home).symbols
            if any(
                each.kind == "method" and each.parent >= 0 and symbols[each.parent] == interface for each in symbols
            ):
                yield from (Dependency(home, path, IMPLEMENTATION, interface.name_line, (), False) for path in paths)
