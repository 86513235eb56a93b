"""entries and trace."""

from typing import TYPE_CHECKING

from repomap.base.usage import guess_mark
from repomap.cli.commands import FINE, NOT_FOUND, Commands, Invocation
from repomap.cli.impact_commands import target_named

if TYPE_CHECKING:
    from repomap.graph.trace import TraceStep

_MOST_REQUESTERS = 3


def register(commands: Commands) -> None:
    entries = commands.add("entries", _entries, "list routes, commands, jobs, tasks, workflows and main functions")
    entries.add_argument("query", nargs="?", default="", help="words of a name, handler or path, or a request")
    entries.add_argument("--kind", metavar="K", help="route, page, rpc, command, job, task, workflow or main")
    trace = commands.add("trace", _trace, "show the calls from a symbol or entry point, or the chains to another")
    trace.add_argument("start", metavar="FROM", help="a symbol, a file, 'POST /orders' or an entry point's name")
    trace.add_argument("end", nargs="?", metavar="TO")
    trace.add_argument("--callers", action="store_true", help="follow the calls backwards")
    trace.add_argument("--depth", type=int, metavar="N", help="at most N steps (default: as many as fit a screen)")
    trace.add_argument("--mermaid", action="store_true", help="print a flowchart")


def _entries(invocation: Invocation) -> int:
    from repomap.graph.entries import handler_text

    found = invocation.repo.entries(invocation.arguments.query, kind=invocation.arguments.kind)
    if not invocation.print_json(found):
        for entry in found.entries:
            notes = [f"through {', '.join(entry.middleware)}"] * bool(entry.middleware and invocation.arguments.query)
            for title, places in (("requested by", entry.requested_by), ("tested by", entry.tested_by)):
                shown = [f"{invocation.shown(each.path)}:{each.line}" for each in places[:_MOST_REQUESTERS]]
                more = f" and {len(places) - len(shown)} more" * (len(places) > len(shown))
                notes += [f"{title} {', '.join(shown)}{more}"] * bool(places)
            invocation.terminal.line(
                (invocation.shown(entry.path), "magenta"),
                (f":{entry.line}: ", "green"),
                (f"{entry.kind} ", "dim"),
                (entry.name, "bold"),
                (f"  {handler_text(entry)}".rstrip(), "cyan"),
                (f"  {'; '.join(notes)}".rstrip(), "dim"),
                wrap=False,
            )
        if found.notice:
            invocation.terminal.note(found.notice)
    return FINE if found.entries else NOT_FOUND


def _trace(invocation: Invocation) -> int:
    from repomap.graph.trace import title_of
    from repomap.languages.workspace import name_of

    arguments = invocation.arguments
    start, end = target_named(invocation, arguments.start), arguments.end and target_named(invocation, arguments.end)
    found = invocation.repo.trace(start, end, callers=arguments.callers, depth=arguments.depth)
    if not invocation.print_json(found):
        if arguments.mermaid:
            invocation.terminal.write(found.mermaid.rstrip("\n"))
        for step in () if arguments.mermaid else found.steps:
            invocation.terminal.line(
                "  " * step.depth,
                (f"{step.kind} " * (step.kind not in ("start", "call")), "dim"),
                (title_of(step), "bold"),
                (f" ({mark})" if (mark := guess_mark(step.confidence)) else "", "yellow"),
                (f"  {invocation.shown(step.path)}:{step.line}", "magenta"),
                (f"  in {name_of(step.definition.path)}" * _is_elsewhere(step), "dim"),
                (f"  +{step.folded} folded" * bool(step.folded), "dim"),
                wrap=False,
            )
        if found.notice:
            invocation.terminal.note(found.notice)
    return FINE if found.found else NOT_FOUND


def _is_elsewhere(step: "TraceStep") -> bool:
    """Return whether a step is defined in another file than its call site, which its name does not tell."""
    path = step.definition.path
    return path != step.path and path != step.symbol and "." not in step.symbol.removeprefix(step.route)
