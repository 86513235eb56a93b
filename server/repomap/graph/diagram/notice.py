"""Say what a diagram folds and leaves out."""

from collections.abc import Iterable, Iterator

from repomap.graph.diagram.cycles import edges_in_cycles
from repomap.graph.diagram.grouping import Node
from repomap.graph.diagram.selection import MAX_EDGES
from repomap.graph.diagram.sketch import MOST_CYCLES, Sketch
from repomap.graph.file_graph import FileGraph
from repomap.graph.wording import counted, listed
from repomap.resolve.stages.summaries import DOCUMENT_LINK, MODULE_DECLARATION, TYPE_IMPORT, WIRE_KINDS


def notice_of(sketch: Sketch, graph: FileGraph) -> str:
    if not sketch.members:
        return "There is no code to draw."
    return " ".join([*_on_omissions(sketch), *_on_cycles(sketch, graph)])


def _on_omissions(sketch: Sketch) -> Iterator[str]:
    if folded := sketch.folded.intersection(sketch.nodes):
        yield f"Folded to fit {MAX_EDGES} edges: {_names(sketch, folded)}."
    drawn, total = len(sketch.pairs), len(sketch.bundles)
    if drawn < total:
        share = sum(len(sketch.bundles[pair]) for pair in sketch.pairs) / sum(map(len, sketch.bundles.values()))
        yield f"Left out {total - drawn:,} of {total:,} edges; those drawn carry {int(100 * share)}% of the imports."
    if sketch.absent:
        yield f"Left out {counted(len(sketch.absent), 'module')} with no drawn edge: {_names(sketch, sketch.absent)}."


def _on_cycles(sketch: Sketch, graph: FileGraph) -> Iterator[str]:
    if sketch.is_tangle:
        yield "Red boxes are in cycles; red arrows are the light edges that close them."
    if len(sketch.cycles) > MOST_CYCLES:
        yield f"Only {MOST_CYCLES} cycles are listed."
    if sketch.cycles:
        idle = (DOCUMENT_LINK, MODULE_DECLARATION, TYPE_IMPORT, *WIRE_KINDS)
        circular = edges_in_cycles((edge.from_, edge.to) for edge in graph.edges if edge.kind not in idle)
        if not any((edge.from_, edge.to) in circular for pair in sketch.cyclic for edge in sketch.run_time[pair]):
            yield "The cycles are between folders: no chain of files closes one."


def _names(sketch: Sketch, nodes: Iterable[Node]) -> str:
    largest_first = sorted(nodes, key=lambda node: (-len(sketch.members[node]), node))
    return listed([f"{node.path or '.'}/*" if node.kind == "rest" else node.path for node in largest_first])
