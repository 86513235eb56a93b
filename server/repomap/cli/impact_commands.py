"""impact, references, path and history."""

import argparse
import itertools
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from repomap.base.usage import Usage, guess_mark
from repomap.cli.commands import FINE, NOT_FOUND, Commands, Invocation

if TYPE_CHECKING:
    from repomap.graph.file_graph import ImportCoverage
    from repomap.graph.history import Commit
    from repomap.graph.impact import Impact, ImpactRow
    from repomap.graph.impact.results import CoChange
    from repomap.graph.targets import Target

_ROWS_PER_DISTANCE = 25  # on a terminal; a pipe gets them all
_FILE_AND_REST = re.compile(r"(.+?)(:.*)?", re.DOTALL)
_TARGET_HELP = "a file, a folder, FILE:LINE, FILE::Symbol, or a symbol such as Session.send"


def register(commands: Commands) -> None:
    impact = commands.add("impact", _impact, "show what a change would reach, and what it rests on")
    subject = impact.add_mutually_exclusive_group(required=True)
    subject.add_argument("target", nargs="?", metavar="FILE|SYMBOL", help=_TARGET_HELP)
    subject.add_argument("--diff", metavar="REF", help="all that differs from REF; REF... compares with the merge base")
    impact.add_argument("--depth", type=int, metavar="N", help="at most N steps (default: as far as stays readable)")
    impact.add_argument("--all", action="store_true", help="on a terminal, show every row")
    impact.add_argument("--tests", action="store_true", help="only the tests, as commands that run them")
    references = commands.add("references", _references, "list the uses of a symbol")
    references.add_argument("target", metavar="SYMBOL", help="such as Session.send, FILE::Symbol or FILE:LINE")
    for parser in (impact, references):
        parser.add_argument("--seconds", type=int, metavar="N", help="time for jedi to confirm Python references")
    path = commands.add("path", _path, "show the shortest chain of imports from A to B")
    path.add_argument("start", metavar="A", help=_TARGET_HELP)
    path.add_argument("end", metavar="B")
    history = commands.add("history", _history, "list the commits that shaped it, and the files that change with it")
    history.add_argument("target", metavar="FILE|SYMBOL", help=_TARGET_HELP)
    history.add_argument("-n", "--limit", type=int, default=20, metavar="N", help="at most N commits (default: 20)")


def note_coverage(invocation: Invocation, notice: str, coverage: "ImportCoverage") -> None:
    if notice:
        invocation.terminal.note(notice)
    invocation.terminal.note(
        f"Imports: {coverage.resolved:,} of {coverage.total:,} resolved in the workspace, "
        f"{coverage.external:,} external, {coverage.unresolved:,} unresolved."
        + "".join(f" Imports may be missed: {manifest}." for manifest in coverage.malformed_manifests)
    )


def _impact(invocation: Invocation) -> int:
    arguments = invocation.arguments
    options = {"depth": arguments.depth, "tests": arguments.tests, **_time_option(arguments)}
    if arguments.diff is None:
        impact = invocation.repo.impact(target_named(invocation, arguments.target), **options)
    else:
        impact = invocation.repo.impact_of_changes(arguments.diff, **options)
    if not invocation.print_json(impact):
        if arguments.tests:
            _print_commands(invocation, impact)
        else:
            (_print_impact if invocation.terminal.is_interactive else _pipe_impact)(invocation, impact)
            for gap in impact.gaps:
                invocation.terminal.note(f"{invocation.shown(gap.path)}:{gap.line}: {gap.message}")
        note_coverage(invocation, impact.notice, impact.coverage)
    return FINE


def _references(invocation: Invocation) -> int:
    arguments = invocation.arguments
    found = invocation.repo.references(target_named(invocation, arguments.target), **_time_option(arguments))
    if not invocation.print_json(found):
        for usage in found.references:
            _print_usage(invocation, usage, guess_mark(usage.confidence))
        for usage in () if found.references else found.unexplained:
            _print_usage(invocation, usage, "unexplained")
        name = _name(invocation, found.target)
        none = f"Nothing in the index refers to {name}. " if found.complete else f"No use of {name} is known. "
        none *= not found.references
        note_coverage(invocation, f"{none}{found.notice}".strip(), found.coverage)
    return FINE if found.references else NOT_FOUND


def _print_usage(invocation: Invocation, usage: Usage, mark: str) -> None:
    marks = ", ".join(filter(None, (mark, "test" * usage.test)))
    invocation.terminal.line(
        *_place(invocation, usage.path, f"{usage.line}:{usage.location.column + 1}"),
        (f"({marks}) " if marks else "", "yellow" if mark else "dim"),
        (f"{usage.symbol}: " if usage.symbol else "", "bold"),
        usage.text,
        wrap=False,
    )


def _mark(row: "ImpactRow") -> str:
    return f"({mark}) " if (mark := guess_mark(row.confidence)) else ""


def _path(invocation: Invocation) -> int:
    chain = invocation.repo.path(
        target_named(invocation, invocation.arguments.start), target_named(invocation, invocation.arguments.end)
    )
    if not invocation.print_json(chain):
        for hop in chain.hops:
            step = (f"{hop.kind} ", "dim"), (f"{invocation.shown(hop.to)}: ", "bold")
            invocation.terminal.line(*_place(invocation, hop.from_, hop.line), *step, hop.text, wrap=False)
        note_coverage(invocation, chain.notice, chain.coverage)
    return FINE if chain.found else NOT_FOUND


def _history(invocation: Invocation) -> int:
    found = invocation.repo.history(
        target_named(invocation, invocation.arguments.target), limit=invocation.arguments.limit
    )
    if not invocation.print_json(found):
        for commit, older in itertools.zip_longest(found.commits, found.commits[1:]):
            origin = f" from {_name(invocation, older)}" if older and commit.change == "renamed" else ""
            invocation.terminal.line(
                (f"{commit.id[:8]} ", "yellow"),
                (f"{commit.date} ", "green"),
                (f"{commit.author}: ", "cyan"),
                commit.subject,
                (f" ({commit.change}{origin})" * (commit.change != "modified"), "dim"),
                wrap=False,
            )
        _print_co_changes(invocation, found.changed_with)
        if found.notice:
            invocation.terminal.note(found.notice)
    return FINE if found.commits else NOT_FOUND


def _print_co_changes(invocation: Invocation, files: Sequence["CoChange"]) -> None:
    terminal = invocation.terminal
    if files and terminal.is_interactive:
        terminal.line()
        terminal.line(("Often in the same commits", "bold"))
    for file in files:
        path, share = (
            invocation.shown(file.path),
            f"{file.commits} of {file.of} commits to {invocation.shown(file.via)}",
        )
        if terminal.is_interactive:
            terminal.line((f"    {path}  ", "magenta"), (share, "dim"), wrap=False)
        else:
            terminal.line(f"changed with: {path} ({share})")


def _print_commands(invocation: Invocation, impact: "Impact") -> None:
    """Print a shell script: the commands, and all else as comments."""
    from repomap.graph.impact.results import shell_line, shell_script

    terminal, shown = invocation.terminal, invocation.shown
    lines = [shell_line(shown(command.folder), command.arguments) for command in impact.commands]
    covered = {path for command in impact.commands for path in command.paths}
    if script := shell_script(lines, [shown(row.path) for row in impact.tests if row.path not in covered]):
        terminal.write(script)
    for change in impact.untested:
        terminal.line((f"# No test was found for {_name(invocation, change)}", "yellow"))
    for each in impact.workflows:
        terminal.line((f"# Would start {each.name} ({shown(each.path)}:{each.line}): {each.reason}", "dim"))
    for gap in impact.gaps:
        terminal.line((f"# {shown(gap.path)}:{gap.line}: {gap.message}", "dim"))


def _pipe_impact(invocation: Invocation, impact: "Impact") -> None:
    for change in impact.changes:
        line, verb = (change.location.line, "changed") if change.location else (1, "deleted")
        invocation.terminal.line(*_place(invocation, change.path, line), f"{verb} {change.symbol}".strip())
    groups = {"dependent": impact.dependents, "test": impact.tests, "document": impact.documents}
    for noun, rows in (groups | {"dependency": impact.dependencies}).items():
        for row in rows:
            name = _name(invocation, row) if noun == "dependency" else row.symbol
            label = " ".join(filter(None, (noun, str(row.distance), name, _mark(row).strip())))
            invocation.terminal.line(*_place(invocation, row.location.path, row.line), f"{label}: {row.text}")
    for case in impact.test_cases:
        invocation.terminal.line(f"test case: {case}")
    _print_co_changes(invocation, impact.changed_with)


def _print_impact(invocation: Invocation, impact: "Impact") -> None:
    terminal = invocation.terminal
    if impact.target.path or impact.target.symbol:
        terminal.line((f"Impact of {_name(invocation, impact.target)}", "bold"))
    if impact.changes:
        terminal.line((f"Changed ({len(impact.changes):,})", "bold"))
    for change in impact.changes:
        terminal.line((f"  {_name(invocation, change)}", "magenta"), ("" if change.location else " (deleted)", "red"))
    _print_rows(invocation, "Used by", impact.dependents)
    _print_rows(invocation, "Tests reached", impact.tests)
    for case in impact.test_cases:
        terminal.line(f"  {case}")
    if impact.documents:
        _print_rows(invocation, "Documents", impact.documents)
    _print_rows(invocation, "Depends on", impact.dependencies)
    _print_co_changes(invocation, impact.changed_with)
    terminal.line()


def _print_rows(invocation: Invocation, title: str, rows: Sequence["ImpactRow"]) -> None:
    terminal = invocation.terminal
    terminal.line()
    terminal.line((title, "bold"), (f" ({len(rows):,})" if rows else ": none", "dim"))
    for distance, group in itertools.groupby(rows, key=lambda row: row.distance):
        level = list(group)
        shown = level if invocation.arguments.all else level[:_ROWS_PER_DISTANCE]
        terminal.line(("  directly" if distance <= 1 else f"  {distance} steps away", "italic"))
        for row in shown:
            mark = (_mark(row), "yellow")
            place = _place(invocation, row.location.path, row.line)
            if title == "Depends on":
                spans = [(f"{_name(invocation, row)}  ", "bold"), mark, *((text, "dim") for text, _ in place)]
            else:
                spans = [*place, (f"{row.symbol}  " if row.symbol else "", "bold"), mark]
            terminal.line("    ", *spans, (row.text, "dim"), wrap=False)
        if len(shown) < len(level):
            terminal.line((f"    and {len(level) - len(shown):,} more; --all shows them", "dim"))


def _place(invocation: Invocation, path: str, position: object) -> list[tuple[str, str]]:
    return [(invocation.shown(path), "magenta"), (f":{position}: ", "green")]


def _name(invocation: Invocation, subject: "Target | ImpactRow | Commit") -> str:
    return "::".join(filter(None, (subject.path and invocation.shown(subject.path), subject.symbol)))


def target_named(invocation: Invocation, target: str) -> str:
    """Return the target with its file, if it has one, resolved from the working folder."""
    match = _FILE_AND_REST.fullmatch(target)
    return invocation.named(match[1]) + (match[2] or "") if match else target


def _time_option(arguments: argparse.Namespace) -> dict[str, Any]:
    return {} if arguments.seconds is None else {"seconds": arguments.seconds}
