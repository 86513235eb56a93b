"""Which file depends on which."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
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


EdgesByFile = Mapping[str, Sequence[Edge]]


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
    outgoing: EdgesByFile  # in order of path; a file without edges has no entry
    incoming: EdgesByFile  # its keys have no order
    coverage: ImportCoverage
    unresolved: tuple[Unresolved, ...]  # also the broken links of documents, which `coverage` does not count
    renamed: Set[str]  # the names that some import gives another name

    def with_outgoing(self, changed: EdgesByFile) -> "FileGraph":
        """Return the graph in which some files have these edges, each file's in order of target, for those they had."""
        outgoing, incoming = {**self.outgoing, **changed}, dict(self.incoming)
        if len(outgoing) > len(self.outgoing) or not all(changed.values()):
            outgoing = {path: edges for path, edges in sorted(outgoing.items()) if edges}
        fresh: dict[str, list[Edge]] = {edge.to: [] for path in changed for edge in self.outgoing.get(path, ())}
        for edge in chain.from_iterable(changed.values()):
            fresh.setdefault(edge.to, []).append(edge)
        for target, edges in fresh.items():
            edges += [edge for edge in incoming.pop(target, ()) if edge.from_ not in changed]
            if edges:
                incoming[target] = sorted(edges, key=attrgetter("from_"))
        return replace(self, edges=tuple(chain.from_iterable(outgoing.values())), outgoing=outgoing, incoming=incoming)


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
        self._links_identity: object = None

    def graph(self) -> FileGraph:
        if self._graph is None:
            with self.snapshot.incremental(LinkTable) as table:
                self._links_identity = table.identity
                for path in () if self._by_file else self.snapshot.files:
                    check_cancelled()
                    self._by_file[path] = _edges_of_file(path, table.links(path))
            self._graph = _joined(self._by_file, self.snapshot.stored.malformed_manifests())
        return self._graph

    def update(self, changed: Set[str]) -> bool:
        with self.snapshot.incremental(LinkTable) as table:
            if table.identity is not self._links_identity:
                return False
            shares = {path: _edges_of_file(path, table.links(path)) for path in changed}
        fresh = {path: share for path, share in shares.items() if share != self._by_file[path]}
        has_same_totals = all(share[1:] == self._by_file[path][1:] for path, share in fresh.items())
        self._by_file |= fresh
        malformed = self.snapshot.stored.malformed_manifests()
        if not (self._graph and has_same_totals and self._graph.coverage.malformed_manifests == malformed):
            self._graph = None
        elif fresh:
            self._graph = self._graph.with_outgoing({path: share.edges for path, share in fresh.items()})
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


def _joined(shares: Mapping[str, _FileEdges], malformed_manifests: tuple[str, ...]) -> FileGraph:
    outcomes = Counter(chain.from_iterable(share.outcomes for share in shares.values()))
    counts = outcomes["internal"], outcomes["external"], outcomes["unresolved"], outcomes.total()
    unresolved = tuple(entry for share in shares.values() for entry in share.unresolved)
    renamed = {name for share in shares.values() for name in share.renamed}
    graph = FileGraph((), {}, {}, ImportCoverage(*counts, malformed_manifests), unresolved, renamed)
    return graph.with_outgoing({path: share.edges for path, share in shares.items() if share.edges})


def _edges(path: str, links: Sequence[Link]) -> Iterator[Edge]:
    by_target: defaultdict[str, list[Link]] = defaultdict(list)
    for link in links:
        if link.target:
            by_target[link.target].append(link)
    for target, group in sorted(by_target.items()):
        first = min(group, key=lambda link: _WEAKNESS.get(link.kind, 0))
        names = sorted({name for link in group for name in link.names}) if all(link.names for link in group) else ()
        yield Edge(path, target, first.kind, first.line, tuple(names), any(link.reexport for link in group))
