"""Which files use a file, and which of its definitions each of them uses."""

from collections.abc import Collection
from typing import NamedTuple

from repomap.graph.file_graph import DOCUMENT_LINK, MODULE_DECLARATION, Edge, file_graph
from repomap.graph.names.definitions import outline_of
from repomap.graph.names.file_users import uses_of_file
from repomap.graph.names.referents import used_by
from repomap.index.snapshot import Snapshot

_MOST_FILES_READ = 4_000  # among more, only the names that imports spell out count


class FileUsage(NamedTuple):
    user: str
    line: int  # of its import, or else of its first use
    symbols: tuple[int, ...]  # positions in the used file


def usages_of(snapshot: Snapshot, path: str) -> list[FileUsage]:
    """Return how each other file uses this one."""
    positions = outline_of(snapshot, path).positions
    usages = _Usages()
    for edge in file_graph(snapshot).incoming.get(path, ()):
        usages.add_import(edge)
    for definition, (user, use, *_) in uses_of_file(snapshot, path):
        usages.add(user, path, use.line, positions[definition.symbol.qualified_name])
    return usages.by_path().get(path, [])


def usages_by(snapshot: Snapshot, users: Collection[str]) -> dict[str, list[FileUsage]]:
    """Return, for each file that one of `users` uses, how they do."""
    usages, outgoing = _Usages(), file_graph(snapshot).outgoing
    is_read = len(users) <= _MOST_FILES_READ
    snapshot.prepare_uses(users if is_read else ())
    for user in users:
        used = dict(used_by(snapshot, user)) if is_read else {}
        for edge in outgoing.get(user, ()):
            if edge.to in snapshot.files:
                usages.add_import(edge)
                used |= {} if is_read else {(edge.to, name): edge.line for name in edge.names}
        for (path, name), line in used.items():
            if (position := outline_of(snapshot, path).positions.get(name)) is not None:
                usages.add(user, path, line, position)
    return usages.by_path()


class _Usages:
    def __init__(self) -> None:
        self._found: dict[tuple[str, str], tuple[list[int], set[int]]] = {}  # the lines, and the positions

    def add_import(self, edge: Edge) -> None:
        if edge.kind not in (DOCUMENT_LINK, MODULE_DECLARATION) or edge.reexport:
            self._found.setdefault((edge.to, edge.from_), ([], set()))[0].append(edge.line)

    def add(self, user: str, path: str, line: int, position: int) -> None:
        if user != path:
            lines, positions = self._found.setdefault((path, user), ([], set()))
            lines.append(line)
            positions.add(position)

    def by_path(self) -> dict[str, list[FileUsage]]:
        by_path: dict[str, list[FileUsage]] = {}
        for (path, user), (lines, positions) in sorted(self._found.items()):
            by_path.setdefault(path, []).append(FileUsage(user, min(lines), tuple(sorted(positions))))
        return by_path
