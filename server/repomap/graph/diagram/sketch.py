"""The nodes and edges to draw: the view is rolled up as little as will fit, and what still does not is left out."""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set

from repomap.graph.diagram.cycles import edges_in_cycles, shortest_cycles
from repomap.graph.diagram.grouping import Node, View
from repomap.graph.diagram.layers import Pair, in_drawing_order, layered
from repomap.graph.diagram.selection import MAX_EDGES, chosen_edges
from repomap.languages.workspace import is_within
from repomap.resolve.stages.summaries import TYPE_IMPORT, WIRE_KINDS, Dependency

_NO_CYCLE = WIRE_KINDS | {TYPE_IMPORT}
MOST_CYCLES = 20
_MOST_UNCONNECTED = 8
_MOST_RED_EDGES = 8


class Sketch:
    def __init__(
        self, view: View, paths: Sequence[str], edges: Sequence[Dependency], from_tests: Set[Dependency]
    ) -> None:
        self.view, self._folders = view, view.folders
        self._file_edges = [edge for edge in edges if self._is_subject(edge.from_) or self._is_subject(edge.to)]
        self._group(paths)
        # Tests, type-only imports and edges from strings make no cycle.
        self.run_time = {
            pair: found
            for pair, bundle in self.bundles.items()
            if (found := [edge for edge in bundle if edge.kind not in _NO_CYCLE and edge not in from_tests])
        }
        self._find_cycles()
        self._choose()

    def _group(self, paths: Sequence[str]) -> None:
        def fits(folds: int) -> bool:
            return len(self._bundled(self.view.nodes(paths, folds))) <= MAX_EDGES

        nodes = self.view.nodes(paths, bisect.bisect_left(range(len(self.view.folds)), True, key=fits))
        unfolded = self.view.nodes(paths, 0)
        self.folded = {node for path, node in nodes.items() if node != unfolded[path]}
        self.bundles = self._bundled(nodes)
        self.members: defaultdict[Node, list[str]] = defaultdict(list)
        for path, node in nodes.items():
            self.members[node].append(path)

    def _find_cycles(self) -> None:
        self.cyclic = edges_in_cycles(self.run_time)
        weights = {pair: len(self.run_time[pair]) for pair in sorted(self.cyclic)}
        rank = layered(weights)
        back = sorted((pair for pair in weights if rank[pair[0]] > rank[pair[1]]), key=lambda pair: -weights[pair])
        self.cycles = list(itertools.islice(shortest_cycles(back, self.cyclic), MOST_CYCLES + 1))
        self.is_tangle = len(self.cyclic) > _MOST_RED_EDGES  # then nearly every edge is in some cycle
        self.red = set(back) if self.is_tangle else self.cyclic

    def _choose(self) -> None:
        weights = {pair: len(bundle) for pair, bundle in self.bundles.items()}
        minor = {node for node, paths in self.members.items() if not any(map(self._is_main, paths))}
        pairs = chosen_edges(weights, self.cycles, minor, weak=weights.keys() - self.run_time.keys())
        drawn = {pair: weights[pair] for pair in sorted(pairs)}
        rank = layered(drawn)
        connected = {node for pair in weights for node in pair}
        subjects = {node for node, paths in self.members.items() if any(map(self._is_subject, paths))}
        self.pairs = in_drawing_order(drawn, rank)
        self.nodes = [*rank, *sorted(self._worth_showing(subjects - connected, minor))]
        self.absent = (connected | subjects).difference(self.nodes)

    def _is_subject(self, path: str) -> bool:
        focus = self.view.focus
        return focus is None or path == focus or is_within(path, focus)

    def _is_main(self, path: str) -> bool:
        view = self.view
        is_wanted = path in self._folders.implementation or not self._folders.weight[view.frame]
        return view.focus in self._folders.files or (is_wanted and is_within(path, view.frame))

    def _bundled(self, nodes: Mapping[str, Node]) -> dict[Pair, list[Dependency]]:
        bundles = defaultdict(list)
        for edge in self._file_edges:
            if (from_ := nodes[edge.from_]) != (to := nodes[edge.to]):
                bundles[from_, to].append(edge)
        return dict(bundles)

    def _worth_showing(self, unconnected: Set[Node], minor: Set[Node]) -> list[Node]:
        """Return the largest of the nodes without edges, but no stray script or test where there is something else to
        see.
        """
        sizes = {node: sum(self._folders.files[path].lines for path in self.members[node]) for node in unconnected}
        largest_first = sorted(sizes, key=lambda node: (-sizes[node], node))
        if not self.bundles:
            return largest_first[:MAX_EDGES]
        shows_files = self.view.focus is not None or self._folders.is_flat(self.view.frame)
        telling = [
            node
            for node in largest_first
            if node not in minor and (node.kind == "folder" or (shows_files and not node.path.endswith("__init__.py")))
        ]
        return telling[:_MOST_UNCONNECTED]
