"""Build the structure of a snapshot."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from repomap.base.cancellation import check_cancelled
from repomap.context.purpose import purpose_of
from repomap.context.structure.grouping import FolderItem, grouped
from repomap.context.structure.results import Box, FileImport, Structure
from repomap.graph.diagram.drawing import is_from_a_test
from repomap.graph.diagram.folders import Folders
from repomap.graph.diagram.grouping import Node
from repomap.graph.diagram.layers import layered
from repomap.graph.file_graph import file_graph
from repomap.index.snapshot import Snapshot
from repomap.languages.workspace import folder_of, name_of
from repomap.resolve.current import entry_points, route_table
from repomap.resolve.stages.entries import handler_of
from repomap.resolve.stages.summaries import DOCUMENT_LINK, MODULE_DECLARATION, TYPE_IMPORT, WIRE_KINDS, Dependency

_MOST_NAMED = 4
_RUN_TIME_WEIGHT = 10  # against an import of a type, or by a test


def structure_of(snapshot: Snapshot, name: str) -> Structure:
    """Return the structure of all code. `name` is the label of the top folder."""
    folders = snapshot.memo(Folders)
    edges = [
        edge
        for edge in file_graph(snapshot).edges
        if edge.kind not in (DOCUMENT_LINK, MODULE_DECLARATION) and {edge.from_, edge.to} <= folders.files.keys()
    ]
    linked = {path for edge in edges for path in (edge.from_, edge.to)}
    paths = [path for path in folders.files if path in linked or snapshot.of_file(_defines_something, path)]
    members = _top_entries(paths, folders)
    builder = _Builder(snapshot, edges)
    builder.add(FolderItem("folder", "", name, False, members), -1, edges, ())
    position = {box.path: at for at, box in enumerate(builder.boxes) if box.kind == "file"}
    imports = (FileImport(position[e.from_], position[e.to], e.line, e.kind, e in builder.from_tests) for e in edges)
    return Structure(tuple(builder.boxes), tuple(imports))


def _defines_something(snapshot: Snapshot, path: str) -> bool:
    return bool(snapshot.symbols(path))


def _top_entries(paths: Sequence[str], folders: Folders) -> list[FolderItem]:
    """Return the folder tree of `paths`, in which a chain such as src/main/java is one entry."""
    inside: defaultdict[str, list[FolderItem]] = defaultdict(list)
    for path in paths:
        inside[folder_of(path)].append(FolderItem("file", path, name_of(path), path not in folders.implementation))
    for folder in sorted((folder for folder, _ in folders.levels("") if folder), reverse=True):  # children first
        match inside[folder]:
            case []:
                continue
            case [only] if only.kind == "folder":
                entry = FolderItem("folder", only.path, f"{name_of(folder)}/{only.label}", only.test, only.members)
            case members:
                entry = FolderItem("folder", folder, name_of(folder), all(each.test for each in members), members)
        inside[folder_of(folder)].append(entry)
    return inside[""]


class _Builder:
    def __init__(self, snapshot: Snapshot, edges: Sequence[Dependency]) -> None:
        self.boxes: list[Box] = []
        self.from_tests = {edge for edge in edges if is_from_a_test(snapshot, edge)}
        self._snapshot = snapshot
        self._entries: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)  # by file: the kind and the name
        for route in route_table(snapshot).routes:
            self._entries[handler_of(route).path].append(("route", route.label))
        for entry in entry_points(snapshot):
            self._entries[entry.handler.path].append((entry.kind, entry.name))

    def add(
        self,
        entry: FolderItem,
        parent: int,
        inner: Sequence[Dependency],
        incoming: Sequence[Dependency],
        level: int = 0,
    ) -> None:
        """Append the box of `entry`, then those inside it. `incoming` are the imports that reach it from outside."""
        check_cancelled()
        at = len(self.boxes)
        self.boxes.append(self._box(entry, parent, incoming, level))
        members = grouped(entry.path, entry.members, self._weights(_owners(entry.members), inner))
        owners = _owners(members)
        within: defaultdict[FolderItem, list[Dependency]] = defaultdict(list)
        into: defaultdict[FolderItem, list[Dependency]] = defaultdict(list)
        for edge in [*inner, *incoming] if members else ():
            (within if owners.get(edge.from_) is owners[edge.to] else into)[owners[edge.to]].append(edge)
        for member in _importers_first(members, self._weights(owners, inner)):
            self.add(member, at, within[member], into[member], level + 1)

    def _weights(
        self, owners: Mapping[str, FolderItem], edges: Sequence[Dependency]
    ) -> Counter[tuple[FolderItem, FolderItem]]:
        weights: Counter[tuple[FolderItem, FolderItem]] = Counter()
        for edge in edges if owners else ():
            if (pair := (owners[edge.from_], owners[edge.to]))[0] is not pair[1]:
                weights[pair] += (
                    1 if edge.kind in (TYPE_IMPORT, *WIRE_KINDS) or edge in self.from_tests else _RUN_TIME_WEIGHT
                )
        return weights

    def _box(self, entry: FolderItem, parent: int, incoming: Sequence[Dependency], level: int) -> Box:
        snapshot, path, files = self._snapshot, entry.path, list(_files_in(entry))
        if entry.kind == "group":
            key, purpose = f"{level}:{min(files)}", ""
        else:
            key, purpose = path, purpose_of(snapshot, path) if entry.members else self._file_purpose(path)
        files = [file for file in files if file in snapshot.memo(Folders).implementation]
        starts = dict.fromkeys(start for file in files for start in self._entries.get(file, ()))
        routes = tuple(heapq.nsmallest(_MOST_NAMED, (name for kind, name in starts if kind == "route"), key=len))
        others = tuple(name if name == kind else f"{kind} {name}" for kind, name in starts if kind != "route")
        uses = [edge for edge in incoming if edge not in self.from_tests] or incoming
        names = Counter(name for edge in uses for name in edge.names or ([name_of(edge.to)] if entry.members else []))
        most_used = tuple(name for name, _ in names.most_common(_MOST_NAMED))
        facts = purpose, routes, most_used, others[:_MOST_NAMED], dict(Counter(kind for kind, _ in starts))
        return Box(key, path, entry.label, entry.kind, parent, entry.test, *facts)

    def _file_purpose(self, path: str) -> str:
        return self._snapshot.of_file(purpose_of, path) if path else ""  # the top folder may be empty


def _files_in(entry: FolderItem) -> Iterator[str]:
    ahead = [entry]
    while ahead:
        entry = ahead.pop()
        ahead += entry.members
        if entry.kind == "file":
            yield entry.path


def _owners(members: Sequence[FolderItem]) -> dict[str, FolderItem]:
    return {path: member for member in members for path in _files_in(member)}


def _importers_first(
    members: Sequence[FolderItem], weights: Mapping[tuple[FolderItem, FolderItem], int]
) -> list[FolderItem]:
    nodes = {member: Node(min(_files_in(member)), "file") for member in members}
    rank = layered({(nodes[importer], nodes[imported]): weight for (importer, imported), weight in weights.items()})
    return sorted(members, key=lambda member: (rank.get(nodes[member], len(rank)), nodes[member]))
