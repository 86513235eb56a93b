"""The dependency graph, its diagram, impact and paths."""

from repomap.api.session import PathArgument, Session
from repomap.base.checks import checked_count, checked_flag
from repomap.base.limits import MAX_DEPTH
from repomap.graph.diagram import Diagram, draw
from repomap.graph.listing import Graph, list_graph


class Graphing(Session):
    def graph(self, *, unresolved: bool = False) -> Graph:
        """Every file-to-file edge, and with `unresolved` the imports that lead nowhere."""
        listed = checked_flag("unresolved", unresolved)
        return self._answer(
            lambda snapshot: list_graph(snapshot, unresolved=listed),
            lambda graph: [edge.from_ for edge in graph.edges] + [entry.path for entry in graph.unresolved or ()],
        )

    def diagram(
        self, *, depth: int | None = None, focus: PathArgument | None = None, tests: bool = True, type_only: bool = True
    ) -> Diagram:
        """How folders depend on each other, as Mermaid and as data. `focus` opens one folder or file."""
        levels = None if depth is None else checked_count("depth", depth, MAX_DEPTH)
        subject = None if focus is None or focus == "" else self._relative(focus, "focus")
        tests, type_only = checked_flag("tests", tests), checked_flag("typeOnly", type_only)
        return self._answer(
            lambda snapshot: draw(snapshot, levels, subject, tests=tests, type_only=type_only), _cited_by_diagram
        )


def _cited_by_diagram(diagram: Diagram) -> list[str]:
    imports = [*(edge.imports for edge in diagram.edges), *(cycle.imports for cycle in diagram.cycles)]
    return [each.from_ for group in imports for each in group] + [module.location.path for module in diagram.modules]
