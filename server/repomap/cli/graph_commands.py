"""graph and diagram."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from repomap.base.errors import InvalidRequestError
from repomap.base.writing import write_atomically
from repomap.cli import impact_commands
from repomap.cli.commands import FINE, Commands, Invocation
from repomap.cli.impact_commands import note_coverage


def register(commands: Commands) -> None:
    graph = commands.add("graph", _graph, "list which file imports which")
    graph.add_argument("--unresolved", action="store_true", help="list the imports that lead nowhere")
    diagram = commands.add("diagram", _diagram, "draw how the modules depend on each other, as Mermaid")
    diagram.add_argument("--depth", type=int, metavar="N", help="levels of folders (default: 2, or 1 below a focus)")
    diagram.add_argument("--focus", metavar="PATH", help="open this folder or file among its neighbours")
    diagram.add_argument("--no-tests", action="store_true", help="hide tests")
    diagram.add_argument("--no-type-only", action="store_true", help="hide type-only imports")
    diagram.add_argument("--html", metavar="FILE", help="write an interactive page that needs no network")
    diagram.add_argument("--links", metavar="URL", help="where the page's links start (default: this workspace)")
    impact_commands.register(commands)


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
        note_coverage(invocation, "", graph.coverage)
    return FINE


def _diagram(invocation: Invocation) -> int:
    arguments, terminal = invocation.arguments, invocation.terminal
    options: dict[str, Any] = {
        "depth": arguments.depth,
        "focus": arguments.focus and invocation.named(arguments.focus),
        "tests": not arguments.no_tests,
        "type_only": not arguments.no_type_only,
    }
    if arguments.html is not None:
        return _write_page(invocation, Path(arguments.html).expanduser(), options)
    if arguments.links is not None:
        raise InvalidRequestError("--links needs --html.")
    diagram = invocation.repo.diagram(**options)
    if not invocation.print_json(diagram):
        terminal.write(diagram.mermaid.rstrip())
        for cycle in diagram.cycles:
            remark = " (closed only by an import inside a function)" if cycle.deferred else ""
            terminal.note(f"Cycle: {' → '.join([*cycle.modules, cycle.modules[0]])}{remark}")
            for step in cycle.imports:
                terminal.note(f"  {invocation.shown(step.from_)}:{step.line}: {invocation.shown(step.to)}")
        note_coverage(invocation, diagram.notice, diagram.coverage)
    return FINE


def _write_page(invocation: Invocation, file: Path, options: dict[str, Any]) -> int:
    root, links = invocation.repo.root, invocation.arguments.links
    if not file.parent.resolve().is_relative_to(root):  # a link in the workspace could lead anywhere
        file = file.resolve()
    if links is None and file.parent.resolve().drive == root.drive:
        links = quote(os.fsencode(Path(os.path.relpath(root, file.parent.resolve())).as_posix()))
    page = invocation.repo.diagram_page(**options, links=links)
    write_atomically(file, page)
    if not invocation.print_json({"path": str(file.absolute())}):
        invocation.terminal.line(f"Wrote {file}.")
    return FINE
