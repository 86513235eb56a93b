"""Which file depends on which."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.index.derived import Incremental
from repomap.index.links import LinkTable
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.declarations import last_part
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


EdgesByFile = Mapping[str, Sequence[Edge]]  # a file without edges has no entry


@dataclass(frozen=True, slots=True)
class ImportCoverage:
    """How many of the code's `total` imports lead to a workspace file, out of the workspace, or nowhere."""

    resolved: int
    external: int
    unresolved: int
    total: int
    malformed_manifests: tuple[str, ...] = ()  # "path, line N: cause"; what they would resolve counts as external


@dataclass(frozen=True, slots=True)
class Unresolved:
    path: str
    line: int
    specifier: str
    kind: str


@dataclass(frozen=True, slots=True)
class FileGraph:
    edges: tuple[Edge, ...]  # in order of `from_`, then `to`; a target may be a file whose content is skipped
    outgoing: EdgesByFile  # in order of path
    incoming: EdgesByFile  # its keys have no order
    coverage: ImportCoverage
    unresolved: tuple[Unresolved, ...]  # also the broken links of documents, which `coverage` does not count
    renamed: Set[str]  # the names that some import gives another name


def incoming_edges(outgoing: EdgesByFile, earlier: FileGraph | None) -> EdgesByFile:
    """Return the edges by target, each list in order of source. Only where `earlier` has other lists is there work."""
    before, incoming = (earlier.outgoing, dict(earlier.incoming)) if earlier else ({}, {})
    changed = {path for path, edges in outgoing.items() if edges is not before.get(path)} | (before.keys() - outgoing)
    fresh: dict[str, list[Edge]] = {edge.to: [] for path in changed for edge in before.get(path, ())}
    for edge in (edge for path in changed for edge in outgoing.get(path, ())):
        fresh.setdefault(edge.to, []).append(edge)
    for target, edges in fresh.items():
        edges += [edge for edge in incoming.pop(target, ()) if edge.from_ not in changed]
        if edges:
            incoming[target] = sorted(edges, key=attrgetter("from_"))
    return incoming


@per_snapshot
def file_graph(snapshot: Snapshot) -> FileGraph:
    with snapshot.incremental(_GraphTable) as table:
        return table.graph()


class _FileEdges(NamedTuple):
    """One file's share of the graph."""

    edges: list[Edge]
    outcomes: list[str]  # of each import
    unresolved: list[Unresolved]
    renamed: set[str]


class _GraphTable(Incremental):
    def __init__(self) -> None:
        self._by_file: dict[str, _FileEdges] = {}  # in order of path
        self._graph: FileGraph | None = None
        self._is_current = False
        self._links_identity: object = None

    def graph(self) -> FileGraph:
        if self._graph is None:
            with self.snapshot.incremental(LinkTable) as table:
                self._links_identity = table.identity
                for path in self.snapshot.files:
                    check_cancelled()
                    self._by_file[path] = _edges_of_file(path, table.links(path))
        malformed = self.snapshot.stored.malformed_manifests()
        if not (self._graph and self._is_current and self._graph.coverage.malformed_manifests == malformed):
            self._graph, self._is_current = _joined(self._by_file, malformed, self._graph), True
        return self._graph

    def update(self, changed: Set[str]) -> bool:
        with self.snapshot.incremental(LinkTable) as table:
            if table.identity is not self._links_identity:
                return False
            for path in changed:
                if (share := _edges_of_file(path, table.links(path))) != self._by_file[path]:
                    self._by_file[path], self._is_current = share, False
        return True


def _edges_of_file(path: str, links: Sequence[Link]) -> _FileEdges:
    imports = sorted({(*link[:3], link.kind) for link in links})  # one import can reach several files
    bindings = (binding for link in links for binding in link.bindings)
    return _FileEdges(
        list(_edges(path, links)),
        [outcome for _, _, outcome, kind in imports if kind not in (USE, DOCUMENT_LINK)],
        [Unresolved(path, line, name, kind) for line, name, outcome, kind in imports if outcome == "unresolved"],
        {last_part(each.original) for each in bindings if last_part(each.local) != last_part(each.original)},
    )


def _joined(shares: Mapping[str, _FileEdges], malformed: tuple[str, ...], earlier: FileGraph | None) -> FileGraph:
    outgoing = {path: share.edges for path, share in shares.items() if share.edges}
    outcomes = Counter(chain.from_iterable(share.outcomes for share in shares.values()))
    counts = outcomes["internal"], outcomes["external"], outcomes["unresolved"], outcomes.total()
    return FileGraph(
        tuple(chain.from_iterable(outgoing.values())),
        outgoing,
        incoming_edges(outgoing, earlier),
        ImportCoverage(*counts, malformed),
        tuple(entry for share in shares.values() for entry in share.unresolved),
        {name for share in shares.values() for name in share.renamed},
    )


def _edges(path: str, links: Sequence[Link]) -> Iterator[Edge]:
    by_target: defaultdict[str, list[Link]] = defaultdict(list)
    for link in links:
        if link.target:
            by_target[link.target].append(link)
    for target, group in sorted(by_target.items()):
        first = min(group, key=lambda link: _WEAKNESS.get(link.kind, 0))
        names = sorted({name for link in group for name in link.names}) if all(link.names for link in group) else ()
        yield Edge(path, target, first.kind, first.line, tuple(names), any(link.reexport for link in group))
