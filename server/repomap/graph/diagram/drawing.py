"""From the file graph to a diagram that a newcomer can read."""

import bisect
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from repomap.base.errors import UnknownTargetError
from repomap.base.wire import Location
from repomap.graph.diagram import mermaid
from repomap.graph.diagram.cycles import Pair, back_edges, edges_in_cycles, shortest_cycles
from repomap.graph.diagram.folders import Folders
from repomap.graph.diagram.grouping import DEFAULT_DEPTH, DEFAULT_FOCUS_DEPTH, Node, View, view_of
from repomap.graph.diagram.labels import is_framed, labels_of, shortened
from repomap.graph.diagram.results import Cycle, Diagram, Import, Module, ModuleEdge
from repomap.graph.diagram.selection import MAX_EDGES, chosen_edges
from repomap.graph.file_graph import DOCUMENT_LINK, MODULE_DECLARATION, TYPE_IMPORT, Edge, file_graph
from repomap.graph.wording import counted, listed
from repomap.index.lookup import indexed_file, nearest, suggestion
from repomap.index.snapshot import Snapshot
from repomap.languages.workspace import is_within

_MOST_CYCLES = 20
_MOST_IMPORTS = 100
_MOST_UNCONNECTED = 8
_MOST_RED_EDGES = 12


def draw(
    snapshot: Snapshot,
    depth: int | None = None,
    focus: str | None = None,
    *,
    tests: bool = True,
    type_only: bool = True,
) -> Diagram:
    """`focus` is the workspace path of a folder or a file; "." opens the top folder."""
    folders, graph = snapshot.memo(Folders), file_graph(snapshot)
    subject = None if focus is None else _checked_focus(snapshot, folders, focus)
    shown = {
        path: None
        for path, file in folders.files.items()
        if tests
        or file.role != "test"
        or path == subject
        or (subject and not folders.weight[subject] and is_within(path, subject))
    }
    hidden_kinds = (DOCUMENT_LINK, MODULE_DECLARATION, *(() if type_only else (TYPE_IMPORT,)))
    edges = [edge for edge in graph.edges if edge.kind not in hidden_kinds and edge.from_ in shown and edge.to in shown]
    sketch = _Sketch(view_of(folders, subject, depth), list(shown), edges)
    modules, drawn = sketch.modules(), sketch.edges()
    text = mermaid.flowchart(modules, drawn, title=shortened(sketch.frame), framed=sketch.framed(), focus=subject or "")
    depth = depth or (DEFAULT_DEPTH if focus is None else DEFAULT_FOCUS_DEPTH)
    return Diagram(text, depth, focus or "", sketch.notice(), graph.coverage, modules, drawn, sketch.cycles())


def _checked_focus(snapshot: Snapshot, folders: Folders, focus: str) -> str:
    path = "" if focus == "." else focus
    if path in folders or path in folders.files:
        return path
    if any(other == path or is_within(other, path) for other in snapshot.files):
        raise UnknownTargetError(f"{path} holds no code in a language whose imports repomap reads.")
    names = [folder for folder, _ in folders.levels("") if folder]
    close = sorted(name for name in names if name.endswith(f"/{path}"))[:5] or nearest(path, sorted(names))
    if "." in path.rpartition("/")[2] or f"{path}/" in snapshot.skipped:
        indexed_file(snapshot, f"{path}/" if f"{path}/" in snapshot.skipped else path)
    raise UnknownTargetError(f"{path} is not a folder in the index.{suggestion(close)}")


class _Sketch:
    """Rolls the view up as little as will fit, then leaves out what still does not."""

    def __init__(self, view: View, paths: Sequence[str], edges: Sequence[Edge]) -> None:
        self._view, self._folders = view, view.folders
        self._file_edges = [edge for edge in edges if self._is_subject(edge.from_) or self._is_subject(edge.to)]
        self._folds = bisect.bisect_left(
            range(len(view.folds)), True, key=lambda folds: len(self._bundled(view.nodes(paths, folds))) <= MAX_EDGES
        )
        self._unfolded, self._nodes = view.nodes(paths, 0), view.nodes(paths, self._folds)
        self._bundles = self._bundled(self._nodes)
        self._members: defaultdict[Node, list[str]] = defaultdict(list)
        for path, node in self._nodes.items():
            self._members[node].append(path)

        self._run_time = {pair: found for pair, all_ in self._bundles.items() if (found := self._at_run_time(all_))}
        self._cyclic = edges_in_cycles(self._run_time)
        self._back = back_edges({pair: len(self._run_time[pair]) for pair in self._cyclic})
        self._cycles = list(itertools.islice(shortest_cycles(self._back, self._cyclic), _MOST_CYCLES + 1))

        weights = {pair: len(bundle) for pair, bundle in self._bundles.items()}
        minor = {node for node, paths in self._members.items() if not any(map(self._is_main, paths))}
        self._pairs = chosen_edges(weights, self._cycles, minor)
        connected = {node for pair in self._bundles for node in pair}
        self._subjects = {node for node, paths in self._members.items() if any(map(self._is_subject, paths))}
        self._candidates = connected | self._subjects
        drawn = {node for pair in self._pairs for node in pair} | self._worth_showing(self._subjects - connected)
        self._ids = {node: f"n{at}" for at, node in enumerate(_importers_first(drawn, weights))}
        has_box = view.focus not in self._folders.files and sum(is_framed(node, view.frame) for node in drawn) > 1
        self.frame = view.frame if has_box else ""

    def modules(self) -> tuple[Module, ...]:
        imported = Counter(edge.to for bundle in self._bundles.values() for edge in bundle)
        labels = labels_of(self._ids, self.frame)

        def prominence(path: str) -> tuple[bool, int, int]:
            return path in self._folders.implementation, imported[path], self._folders.files[path].lines

        modules = []
        for node, id_ in self._ids.items():
            paths = self._members[node]
            is_test = self._folders.implementation.isdisjoint(paths)
            label = f"{labels[node]} (tests)" if is_test and node.kind == "rest" else labels[node]
            location = Location(max(paths, key=prominence))
            modules.append(
                Module(
                    id_, _path(node), label, "file" if node.kind == "file" else "folder", len(paths), location, is_test
                )
            )
        return tuple(modules)

    def edges(self) -> tuple[ModuleEdge, ...]:
        rank = {node: at for at, node in enumerate(self._ids)}
        red = set(self._back) if self._is_tangle else self._cyclic
        edges = []
        for pair in sorted(self._pairs, key=lambda pair: (rank[pair[0]], rank[pair[1]])):
            bundle = sorted(self._bundles[pair], key=lambda edge: edge.from_ not in self._folders.implementation)
            is_type_only = all(edge.kind == TYPE_IMPORT for edge in bundle)
            imports = tuple(map(_import, bundle[:_MOST_IMPORTS]))
            ends = _path(pair[0]), _path(pair[1])
            edges.append(
                ModuleEdge(self._id(pair), *ends, len(bundle), is_type_only, pair in self._cyclic, pair in red, imports)
            )
        return tuple(edges)

    def cycles(self) -> tuple[Cycle, ...]:
        return tuple(
            Cycle(tuple(_path(from_) for from_, _ in steps), tuple(_import(self._run_time[pair][0]) for pair in steps))
            for steps in self._cycles[:_MOST_CYCLES]
        )

    def framed(self) -> set[str]:
        return {id_ for node, id_ in self._ids.items() if is_framed(node, self.frame)}

    def notice(self) -> str:
        if not self._members:
            return "There is no code to draw."
        sentences = []
        changed = {node for path, node in self._nodes.items() if node != self._unfolded[path] and node in self._ids}
        if changed:
            sentences.append(f"Folded to fit {MAX_EDGES} edges: {self._names(changed)}.")
        if len(self._pairs) < len(self._bundles):
            share = sum(len(self._bundles[pair]) for pair in self._pairs) / sum(map(len, self._bundles.values()))
            sentences.append(
                f"Left out {len(self._bundles) - len(self._pairs):,} of {len(self._bundles):,} edges; "
                f"the {len(self._pairs)} drawn carry {int(100 * share)}% of the imports."
            )
        if absent := self._candidates - self._ids.keys():
            sentences.append(f"Left out {counted(len(absent), 'module')} with no drawn edge: {self._names(absent)}.")
        if self._is_tangle:
            sentences.append("Red boxes are in cycles; red arrows run against the main direction.")
        if len(self._cycles) > _MOST_CYCLES:
            sentences.append(f"Only {_MOST_CYCLES} cycles are listed.")
        return " ".join(sentences)

    @property
    def _is_tangle(self) -> bool:
        return len(self._cyclic) > _MOST_RED_EDGES

    def _id(self, pair: Pair) -> str:
        return mermaid.edge_id(self._ids[pair[0]], self._ids[pair[1]])

    def _names(self, nodes: Iterable[Node]) -> str:
        largest_first = sorted(nodes, key=lambda node: (-len(self._members[node]), node))
        return listed([f"{_path(node)}/*" if node.kind == "rest" else node.path for node in largest_first])

    def _is_subject(self, path: str) -> bool:
        focus = self._view.focus
        return focus is None or path == focus or is_within(path, focus)

    def _is_main(self, path: str) -> bool:
        return path in self._folders.implementation and self._is_subject(path)

    def _bundled(self, nodes: Mapping[str, Node]) -> dict[Pair, list[Edge]]:
        bundles = defaultdict(list)
        for edge in self._file_edges:
            if (from_ := nodes[edge.from_]) != (to := nodes[edge.to]):
                bundles[from_, to].append(edge)
        return dict(bundles)

    def _at_run_time(self, bundle: Iterable[Edge]) -> list[Edge]:
        files = self._folders.files
        return [edge for edge in bundle if edge.kind != TYPE_IMPORT and files[edge.from_].role != "test"]

    def _worth_showing(self, unconnected: Iterable[Node]) -> set[Node]:
        """Of the nodes without edges the largest, but no stray script or test where there is something else to see."""
        sizes = {node: sum(self._folders.files[path].lines for path in self._members[node]) for node in unconnected}
        if not self._bundles:
            return set(sorted(sizes, key=lambda node: (-sizes[node], node))[:MAX_EDGES])
        frame = self._view.frame
        telling = [
            node
            for node, size in sizes.items()
            if size and any(map(self._is_main, self._members[node])) and is_within(node.path, frame)
            if node.kind == "folder" or (self._folders.is_flat(frame) and not node.path.endswith("__init__.py"))
        ]
        return set(sorted(telling, key=lambda node: (-sizes[node], node))[:_MOST_UNCONNECTED])


def _importers_first(nodes: Iterable[Node], weights: Mapping[Pair, int]) -> list[Node]:
    """Mermaid breaks cycles in the order of the text, so this makes arrows point one way."""
    given: Counter[Node] = Counter()
    traffic: Counter[Node] = Counter()
    for (from_, to), weight in weights.items():
        given[to] += weight
        traffic.update({from_: weight, to: weight})
    return sorted(nodes, key=lambda node: (given[node] / traffic[node] if traffic[node] else 2, node))


def _path(node: Node) -> str:
    return node.path or "."


def _import(edge: Edge) -> Import:
    return Import(edge.from_, edge.to, edge.line, edge.kind, Location(edge.from_, edge.line))
