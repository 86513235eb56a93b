"""The graph of one snapshot, as every answer reads it."""

import json
import weakref
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from repomap.index.stored import Stored
from repomap.resolve.edges import KINDS, Edge
from repomap.resolve.nodes import Node
from repomap.resolve.stages.summaries import SUMMARIES, FileSummary
from repomap.resolve.steps import Steps

NewerEdges = Mapping[str, Sequence[Edge]]  # by the file that owns them


class SymbolGraph:
    """The stored edges, but for the files whose newer ones are held in memory. Safe to share between threads."""

    def __init__(self, stored: Stored, steps: Steps, newer: NewerEdges) -> None:
        self._stored: Stored = weakref.proxy(stored)
        self.steps, self.newer = steps, newer
        self._newer_by: dict[str, dict[str, list[Edge]]] = {}

    def into(self, nodes: Collection[Node]) -> dict[Node, list[Edge]]:
        return self._where("target", nodes)

    def out_of(self, nodes: Collection[Node]) -> dict[Node, list[Edge]]:
        return self._where("source", nodes)

    def owned_by(self, paths: Collection[str]) -> dict[str, list[Edge]]:
        return self._where("path", paths)

    def references(self, nodes: Collection[Node]) -> Iterator[tuple[Node, Edge]]:
        """Yield the uses of each node. One that goes through a hub keeps the hub as its target, and is no surer."""
        direct = [edge for edges in self.into(nodes).values() for edge in edges if KINDS[edge.kind].is_reference]
        behind = self.into({edge.source for edge in direct if not KINDS[edge.kind].length})
        for edge in direct:
            if KINDS[edge.kind].length:
                yield edge.target, edge
                continue
            for use in (each for each in behind[edge.source] if KINDS[each.kind].is_reference):
                yield edge.target, use._replace(confidence=min(use.confidence, edge.confidence))

    @cached_property
    def summaries(self) -> Mapping[str, FileSummary]:
        """Of the files that import, request or test anything, in order of path."""
        return {path: FileSummary._make(fields) for path, fields in self.steps.values(SUMMARIES).items()}

    def _where(self, column: str, keys: Collection[str]) -> dict[str, list[Edge]]:
        """Return the edges that have each key in a column. They have no order."""
        at, newer = Edge._fields.index(column), self.newer
        if column not in self._newer_by:
            self._newer_by[column] = _grouped((edge for edges in newer.values() for edge in edges), at)
        found = {key: list(self._newer_by[column].get(key, ())) for key in keys}
        query = f"SELECT edges.* FROM json_each(?) CROSS JOIN edges ON edges.{column} = value"
        for row in self._stored.rows(query, json.dumps(sorted(found))):
            if row[0] not in newer:
                found[row[at]].append(tuple.__new__(Edge, row))
        return found


def _grouped(edges: Iterable[Edge], at: int) -> dict[str, list[Edge]]:
    groups: dict[str, list[Edge]] = {}
    for edge in edges:
        groups.setdefault(str(edge[at]), []).append(edge)
    return groups
