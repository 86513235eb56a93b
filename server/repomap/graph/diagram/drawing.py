"""From the file graph to a diagram that a newcomer can read."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Set

from repomap.base.errors import UnknownTargetError
from repomap.base.wire import Location
from repomap.graph.diagram import mermaid
from repomap.graph.diagram.folders import Folders
from repomap.graph.diagram.grouping import DEFAULT_DEPTH, DEFAULT_FOCUS_DEPTH, Node, view_of
from repomap.graph.diagram.labels import is_framed, labels_of, shortened
from repomap.graph.diagram.notice import notice_of
from repomap.graph.diagram.results import Cycle, Diagram, Import, Module, ModuleEdge
from repomap.graph.diagram.sketch import MOST_CYCLES, Sketch
from repomap.graph.file_graph import file_graph
from repomap.index.lookup import indexed_file, nearest, suggestion
from repomap.index.outline import outline_of, rules_for
from repomap.index.snapshot import Snapshot
from repomap.languages.model import CALLABLE_KINDS
from repomap.languages.testing import is_test_code
from repomap.languages.workspace import is_within
from repomap.resolve.stages.summaries import DOCUMENT_LINK, MODULE_DECLARATION, TYPE_IMPORT, Dependency

_MOST_IMPORTS = 100


def draw(
    snapshot: Snapshot,
    depth: int | None = None,
    focus: str | None = None,
    *,
    tests: bool = True,
    type_only: bool = True,
) -> Diagram:
    """Return the diagram. `focus` is the workspace path of a folder or a file; "." opens the top folder."""
    folders, graph = snapshot.memo(Folders), file_graph(snapshot)
    subject = None if focus is None else _checked_focus(snapshot, folders, focus)
    shown = {path: None for path, file in folders.files.items() if tests or file.role != "test"}
    kinds = (DOCUMENT_LINK, MODULE_DECLARATION, *(() if type_only else (TYPE_IMPORT,)))
    edges = [edge for edge in graph.edges if edge.kind not in kinds and edge.from_ in shown and edge.to in shown]
    from_tests = {edge for edge in edges if is_from_a_test(snapshot, edge)}
    edges = edges if tests else [edge for edge in edges if edge not in from_tests]

    sketch = Sketch(view_of(folders, subject, depth), list(shown), edges, from_tests)
    ids = {node: f"n{at}" for at, node in enumerate(sketch.nodes)}
    framed = {ids[node] for node in ids if subject not in folders.files and is_framed(node, sketch.view.frame)}
    frame = sketch.view.frame if len(framed) > 1 else ""
    modules, drawn = tuple(_modules(sketch, ids, frame)), tuple(_edges(sketch, ids, from_tests))
    return Diagram(
        mermaid.flowchart(modules, drawn, title=shortened(frame), framed=framed if frame else set(), focus=focus or ""),
        depth or (DEFAULT_DEPTH if focus is None else DEFAULT_FOCUS_DEPTH),
        focus or "",
        notice_of(sketch, graph),
        graph.coverage,
        modules,
        drawn,
        tuple(_cycles(snapshot, sketch)),
    )


def _checked_focus(snapshot: Snapshot, folders: Folders, focus: str) -> str:
    path = "" if focus == "." else focus
    if path in folders or path in folders.files:
        return path
    if any(other == path or is_within(other, path) for other in snapshot.files):
        raise UnknownTargetError(f"{path} holds no code in a language whose imports repomap reads.")
    if "." in path.rpartition("/")[2] or any(f"{path}/".startswith(skipped) for skipped in snapshot.skipped):
        indexed_file(snapshot, f"{path}/" if f"{path}/" in snapshot.skipped else path)  # says why
    names = sorted(folder for folder, _ in folders.levels("") if folder)
    close = [name for name in names if name.endswith(f"/{path}")][:5] or nearest(path, names)
    raise UnknownTargetError(f"{path} is not a folder in the index.{suggestion(close)}")


def is_from_a_test(snapshot: Snapshot, edge: Dependency) -> bool:
    has_own_tests = bool(rules_for(snapshot, edge.from_).test_modules)
    around = outline_of(snapshot, edge.from_).around(edge.line) if has_own_tests else []
    return is_test_code(snapshot.files[edge.from_].role, around[-1] if around else None)


def _modules(sketch: Sketch, ids: Mapping[Node, str], frame: str) -> Iterator[Module]:
    folders = sketch.view.folders
    imported = Counter(edge.to for bundle in sketch.bundles.values() for edge in bundle)
    labels = labels_of(ids, frame, folders)
    for node, id_ in ids.items():
        paths = sketch.members[node]
        main = max(paths, key=lambda path: (path in folders.implementation, imported[path], folders.files[path].lines))
        test = main not in folders.implementation
        label = f"{labels[node]} (tests)" if test and node.kind == "rest" else labels[node]
        yield Module(
            id_, _path(node), label, "file" if node.kind == "file" else "folder", len(paths), Location(main), test
        )


def _edges(sketch: Sketch, ids: Mapping[Node, str], from_tests: Set[Dependency]) -> Iterator[ModuleEdge]:
    for pair in sketch.pairs:
        bundle = sorted(sketch.bundles[pair], key=from_tests.__contains__)
        yield ModuleEdge(
            id=mermaid.edge_id(ids[pair[0]], ids[pair[1]]),
            from_=_path(pair[0]),
            to=_path(pair[1]),
            count=len(bundle),
            type_only=all(edge.kind == TYPE_IMPORT for edge in bundle),
            test_only=bundle[0] in from_tests,
            in_cycle=pair in sketch.cyclic,
            red=pair in sketch.red,
            imports=tuple(map(_import, bundle[:_MOST_IMPORTS])),
        )


def _cycles(snapshot: Snapshot, sketch: Sketch) -> Iterator[Cycle]:
    def is_deferred(edge: Dependency) -> bool:
        if not rules_for(snapshot, edge.from_).nested_imports_wait:
            return False
        return any(holder.kind in CALLABLE_KINDS for holder in outline_of(snapshot, edge.from_).around(edge.line))

    for steps in sketch.cycles[:MOST_CYCLES]:
        bundles = [sketch.run_time[pair] for pair in steps]
        edges = [next(itertools.filterfalse(is_deferred, bundle), bundle[0]) for bundle in bundles]
        yield Cycle(tuple(_path(from_) for from_, _ in steps), tuple(map(_import, edges)), any(map(is_deferred, edges)))


def _path(node: Node) -> str:
    return node.path or "."


def _import(edge: Dependency) -> Import:
    return Import(edge.from_, edge.to, edge.line, edge.kind, Location(edge.from_, edge.line))
