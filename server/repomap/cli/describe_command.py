"""describe."""

import os
import sys
from typing import TYPE_CHECKING

from repomap.base.errors import InvalidRequestError, RepoMapError
from repomap.base.limits import DEFAULT_DESCRIBED, MAX_DESCRIPTIONS_BYTES
from repomap.cli.commands import ERROR, FINE, NOT_FOUND, Commands, Invocation

if TYPE_CHECKING:
    from repomap.descriptions.results import Descriptions, SendingPlan


class _DeclinedError(Exception):
    pass


def register(commands: Commands) -> None:
    parser = commands.add("describe", _describe, "have your chat model write what the code does, for search to use")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--from", dest="source", metavar="FILE", help="import rows of PATH:LINE, a tab and a sentence; - reads stdin"
    )
    mode.add_argument("--check", action="store_true", help="write nothing; list stale descriptions, and exit 1 if any")
    mode.add_argument("--prune", action="store_true", help="remove the descriptions of code that is gone")
    mode.add_argument("--dry-run", action="store_true", help="only say how much code would be sent, and where")
    parser.add_argument(
        "-n", "--limit", type=int, metavar="N", help=f"at most N definitions and folders (default: {DEFAULT_DESCRIBED})"
    )
    parser.add_argument(
        "-p", "--path", action="append", metavar="GLOB", help="only this folder, file or glob; !GLOB leaves out"
    )
    parser.add_argument("--yes", action="store_true", help="send code to another machine without asking")


def _describe(invocation: Invocation) -> int:
    from repomap.api.status import Activity

    arguments, terminal = invocation.arguments, invocation.terminal
    rows = None if arguments.source is None else _read(arguments.source)
    try:
        result = invocation.repo.describe(
            rows=rows,
            check=arguments.check,
            prune=arguments.prune,
            dry_run=arguments.dry_run,
            limit=arguments.limit,
            path=arguments.path,
            on_plan=lambda plan: _announce(invocation, plan),
            on_written=lambda done, total: terminal.show_progress(Activity("ready", "Describing", done, total)),
        )
    except _DeclinedError:
        terminal.note("Nothing was sent.")
        return NOT_FOUND
    if not invocation.print_json(result):
        _print(invocation, result)
    if result.failure:
        terminal.error(f"{result.failure} What was written is kept, and the next run goes on from there.")
        return ERROR
    has_failed_check = arguments.check and (result.stale or result.gone or result.damaged_rows)
    return NOT_FOUND if result.bad_rows or has_failed_check else FINE


def _read(source: str) -> str:
    from repomap.descriptions.store import text_of

    name = "Standard input" if source == "-" else source
    try:
        with open(0 if source == "-" else os.path.expanduser(source), "rb", closefd=source != "-") as stream:
            text = text_of(stream.read(MAX_DESCRIPTIONS_BYTES + 1), name)
    except OSError as error:
        raise RepoMapError(f"Cannot read {name}: {error.strerror}.") from error
    if not text.strip():
        raise InvalidRequestError(f"{name} is empty. A row is PATH:LINE, a tab and a sentence.")
    return text


def _announce(invocation: Invocation, plan: "SendingPlan") -> None:
    arguments = invocation.arguments
    invocation.terminal.note(plan.summary)
    if plan.requests and sys.stdin.isatty() and not (plan.is_local or arguments.yes or arguments.dry_run):
        print("Send it? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise _DeclinedError


def _print(invocation: Invocation, result: "Descriptions") -> None:
    arguments, terminal = invocation.arguments, invocation.terminal
    for bad in result.bad_rows:
        terminal.note(f"{'stdin' if arguments.source == '-' else arguments.source}:{bad.row}: {bad.problem}")
    if arguments.check:
        for bad in result.damaged_rows:
            terminal.line(f"{invocation.shown(result.path)}:{bad.row}: {bad.problem}")
        for state, descriptions in (("stale", result.stale), ("gone", result.gone)):
            for each in descriptions:
                place = invocation.shown(each.path) + (f":{each.line}" if each.line else "")
                name = f"{each.symbol}: " if each.symbol else ""
                terminal.line((place, "magenta"), f": {name}", (state, "bold"), f" | {each.sentence}")
    terminal.line(result.summary)
