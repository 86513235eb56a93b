"""The file whose edges are being made: which node each of its lines belongs to, and the edges so far."""

from collections import defaultdict
from collections.abc import Iterator

from repomap.index.outline import outline_of
from repomap.index.test_cases import holds_tests
from repomap.languages.model import CALLABLE_KINDS, Symbol
from repomap.languages.testing import is_test_code
from repomap.languages.workspace import name_of
from repomap.resolve.edges import Confidence, Edge, Position, packed_position
from repomap.resolve.names.resolver import FileResolver
from repomap.resolve.nodes import Node, file_node, is_unnamed, node_of
from repomap.resolve.project import SnapshotProject
from repomap.resolve.stages.entries import NotedTargets, run_by


class Owner:
    def __init__(self, project: SnapshotProject, resolver: FileResolver, targets: NotedTargets, path: str) -> None:
        self.project, self.resolver, self.targets, self.path = project, resolver, targets, path
        snapshot = project.snapshot
        self.file, self.rules, self.node = snapshot.files[path], resolver.file.rules, file_node(path)
        self.outline, self.links = outline_of(snapshot, path), project.links(path)
        self.holds_tests = holds_tests(snapshot, path)
        passes_on = any(link.reexport for link in self.links) and not self.rules.package_initializer
        self.is_barrel = passes_on or name_of(path) in self.rules.package_files
        routed = (each for route in targets.routes_run_in(path) for each in run_by(route) if each.path == path)
        self.routed = {node_of(*each): each.symbol for each in routed}  # its handlers and middleware
        self._owners = self._owners_of_lines()
        self._positions: defaultdict[tuple[Node, Node, str, int], set[tuple[int, int, int]]] = defaultdict(set)

    def at(self, line: int) -> tuple[Node, Symbol | None]:
        """Return what runs a line: a handler, also inside another function, or else a definition or the file."""
        return self._owners[min(line, len(self._owners) - 1)]

    def is_test(self, symbol: Symbol | None) -> bool:
        return is_test_code(self.file.role, symbol)

    def text(self, first: int, last: int) -> str:
        return "\n".join(self.project.snapshot.lines(self.path)[max(0, first - 1) : last])

    def add(
        self, source: Node, target: Node, kind: str, where: int | Position, confidence: int = Confidence.LIKELY
    ) -> None:
        self._positions[source, target, kind, confidence].add((where, 0, 0) if isinstance(where, int) else where)

    def edges(self) -> Iterator[Edge]:
        for key, positions in self._positions.items():
            yield Edge(self.path, *key, b"".join([packed_position(*each) for each in sorted(positions)]))

    def _owners_of_lines(self) -> list[tuple[Node, Symbol | None]]:
        symbols, is_local = self.outline.symbols, list[bool]()
        spans = []
        for symbol in symbols:
            parent = symbol.parent
            is_inside = parent >= 0 and symbols[parent].kind in CALLABLE_KINDS and symbol.kind != "test"
            is_local.append(is_inside or (parent >= 0 and is_local[parent]))
            is_handler = is_local[-1] and symbol.kind == "function" and node_of(self.path, symbol) in self.routed
            if is_handler or not (is_local[-1] or symbol.kind in ("section", "module")):
                spans.append(symbol)
        entries = (each.handler for each in self.targets.entries_in(self.path) if each.handler.path == self.path)
        unnamed = filter(is_unnamed, (*(each.symbol for each in entries), *self.routed.values()))
        spans += sorted(unnamed, key=lambda each: each.start_line - each.end_line)  # a job lies inside its workflow
        owners: list[tuple[Node, Symbol | None]] = [(self.node, None)] * (self.file.lines + 2)
        for symbol in spans:
            first, last = symbol.start_line, min(symbol.end_line, self.file.lines)
            owners[first : last + 1] = [(node_of(self.path, symbol), symbol)] * (last + 1 - first)
        return owners
