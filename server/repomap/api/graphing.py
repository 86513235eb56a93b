"""The dependency graph, its diagram, impact and paths."""

from repomap.api.session import Session
from repomap.base.checks import checked_flag
from repomap.graph.listing import Graph, list_graph


class Graphing(Session):
    def graph(self, *, unresolved: bool = False) -> Graph:
        """Every file-to-file edge, and with `unresolved` the imports that lead nowhere."""
        listed = checked_flag("unresolved", unresolved)
        return self._answer(
            lambda snapshot: list_graph(snapshot, unresolved=listed),
            lambda graph: [edge.from_ for edge in graph.edges] + [entry.path for entry in graph.unresolved or ()],
        )
