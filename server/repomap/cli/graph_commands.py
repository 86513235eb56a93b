"""graph, diagram and path."""

from typing import TYPE_CHECKING

from repomap.cli.commands import FINE, Commands, Invocation

if TYPE_CHECKING:
    from repomap.graph.file_graph import ImportCoverage


def register(commands: Commands) -> None:
    graph = commands.add("graph", _graph, "list which file imports which")
    graph.add_argument("--unresolved", action="store_true", help="list the imports that lead nowhere")


def coverage_text(coverage: "ImportCoverage") -> str:
    return (
        f"Of {coverage.total:,} imports, {coverage.resolved:,} lead into the workspace, "
        f"{coverage.external:,} are external and {coverage.unresolved:,} are unresolved."
    )


def _graph(invocation: Invocation) -> int:
    graph = invocation.repo.graph(unresolved=invocation.arguments.unresolved)
    if not invocation.print_json(graph):
        if graph.unresolved is None:
            rows = [(edge.from_, edge.line, edge.kind, invocation.shown(edge.to)) for edge in graph.edges]
        else:
            rows = [(entry.path, entry.line, entry.kind, entry.specifier) for entry in graph.unresolved]
        for path, line, kind, target in rows:
            invocation.terminal.line(
                (invocation.shown(path), "magenta"), (f":{line}: ", "green"), (f"{kind} ", "dim"), target
            )
        invocation.terminal.note(coverage_text(graph.coverage))
    return FINE
