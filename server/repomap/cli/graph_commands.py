"""graph, diagram and path."""

from typing import TYPE_CHECKING

from repomap.cli.commands import FINE, Commands, Invocation

if TYPE_CHECKING:
    from repomap.graph.file_graph import ImportCoverage


def register(commands: Commands) -> None:
    graph = commands.add("graph", _graph, "list which file imports which")
    graph.add_argument("--unresolved", action="store_true", help="list the imports that lead nowhere")
    diagram = commands.add("diagram", _diagram, "draw how the modules depend on each other, as Mermaid")
    diagram.add_argument("--depth", type=int, metavar="N", help="levels of folders (default: 2, or 1 below a focus)")
    diagram.add_argument("--focus", metavar="PATH", help="open this folder or file among its neighbours")
    diagram.add_argument("--no-tests", action="store_true", help="hide tests")
    diagram.add_argument("--no-type-only", action="store_true", help="hide type-only imports")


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


def _diagram(invocation: Invocation) -> int:
    arguments, terminal = invocation.arguments, invocation.terminal
    diagram = invocation.repo.diagram(
        depth=arguments.depth,
        focus=arguments.focus and invocation.named(arguments.focus),
        tests=not arguments.no_tests,
        type_only=not arguments.no_type_only,
    )
    if not invocation.print_json(diagram):
        terminal.write(diagram.mermaid.rstrip())
        for cycle in diagram.cycles:
            terminal.note(f"Cycle: {' → '.join([*cycle.modules, cycle.modules[0]])}")
            for step in cycle.imports:
                terminal.note(f"  {invocation.shown(step.from_)}:{step.line}: {invocation.shown(step.to)}")
        terminal.note(f"{diagram.notice} {coverage_text(diagram.coverage)}".strip())
    return FINE
