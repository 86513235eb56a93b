"""Which file depends on which."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from repomap.graph.links import links_of
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Link

TYPE_IMPORT = "type-import"
DOCUMENT_LINK = "link"
MODULE_DECLARATION = "mod"
USE = "use"
_WEAKNESS = {USE: 1, MODULE_DECLARATION: 2, TYPE_IMPORT: 3}  # an edge has the kind of its strongest import


@dataclass(frozen=True, slots=True)
class Edge:
    """All that one file takes from another."""

    from_: str
    to: str
    kind: str  # as Link.kind
    line: int  # of the first import of that kind
    names: tuple[str, ...]  # empty if any import takes the whole file
    reexport: bool  # some of it is passed on


@dataclass(frozen=True, slots=True)
class ImportCoverage:
    """How many of the code's `total` imports lead to a workspace file, out of the workspace, or nowhere."""

    resolved: int
    external: int
    unresolved: int
    total: int


@dataclass(frozen=True, slots=True)
class Unresolved:
    path: str
    line: int
    specifier: str
    kind: str


@dataclass(frozen=True, slots=True)
class FileGraph:
    edges: tuple[Edge, ...]  # in order of `from_`, then `to`; a target may be a file whose content is skipped
    outgoing: Mapping[str, Sequence[Edge]]  # a file without edges has no entry
    incoming: Mapping[str, Sequence[Edge]]
    coverage: ImportCoverage
    unresolved: tuple[Unresolved, ...]  # also the broken links of documents, which `coverage` does not count


def file_graph(snapshot: Snapshot) -> FileGraph:
    return snapshot.memo(_build)


def _build(snapshot: Snapshot) -> FileGraph:
    outgoing: dict[str, list[Edge]] = {}
    incoming: defaultdict[str, list[Edge]] = defaultdict(list)
    outcomes: Counter[str] = Counter()
    unresolved: list[Unresolved] = []
    for path, file in snapshot.files.items():
        links = links_of(snapshot, path) if file.language else ()
        for edge in _edges(path, links):
            outgoing.setdefault(path, []).append(edge)
            incoming[edge.to].append(edge)
        # One import can reach several files.
        for line, specifier, outcome, kind in sorted({(*link[:3], link.kind) for link in links}):
            if kind not in (USE, DOCUMENT_LINK):
                outcomes[outcome] += 1
            if outcome == "unresolved":
                unresolved.append(Unresolved(path, line, specifier, kind))
    coverage = ImportCoverage(outcomes["internal"], outcomes["external"], outcomes["unresolved"], outcomes.total())
    edges = tuple(edge for edges in outgoing.values() for edge in edges)
    return FileGraph(edges, outgoing, dict(incoming), coverage, tuple(unresolved))


def _edges(path: str, links: Sequence[Link]) -> Iterator[Edge]:
    by_target: defaultdict[str, list[Link]] = defaultdict(list)
    for link in links:
        if link.target:
            by_target[link.target].append(link)
    for target, group in sorted(by_target.items()):
        first = min(group, key=lambda link: _WEAKNESS.get(link.kind, 0))
        names = sorted({name for link in group for name in link.names}) if all(link.names for link in group) else ()
        yield Edge(path, target, first.kind, first.line, tuple(names), any(link.reexport for link in group))
