"""map."""

import dataclasses
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from repomap.base.errors import InvalidRequestError, RepoMapError
from repomap.cli.commands import FINE, NOT_FOUND, Commands, Invocation
from repomap.cli.terminal import printable

if TYPE_CHECKING:
    from repomap.context.results import Map


def register(commands: Commands) -> None:
    parser = commands.add("map", _map, "write repo-map.md: the diagram, modules, cycles and documents")
    parser.add_argument(
        "-o", "--output", default="repo-map.md", metavar="FILE", help="seen from the workspace; - prints the map"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--force", action="store_true", help="replace an existing file without asking")
    mode.add_argument("--check", action="store_true", help="write nothing; exit 1 with a diff if the file has drifted")


def _map(invocation: Invocation) -> int:
    arguments, terminal = invocation.arguments, invocation.terminal
    prints = arguments.output == "-"
    if prints and arguments.check:
        raise InvalidRequestError("--check needs a file to compare with, not `--output -`.")
    result = invocation.repo.map() if prints else invocation.repo.map(os.path.expanduser(arguments.output))
    if result.notice:
        terminal.note(result.notice)
    if prints:
        if not invocation.print_json(result):
            terminal.write(result.markdown.rstrip("\n"))
        return FINE
    file, name = invocation.repo.root / result.path, invocation.shown(result.path)
    if result.current:
        if not invocation.print_json(result):
            terminal.line(f"{name} is up to date.")
        return FINE
    return _report_drift(invocation, result, file, name) if arguments.check else _write(invocation, result, file, name)


def _report_drift(invocation: Invocation, result: "Map", file: Path, name: str) -> int:
    import difflib

    from repomap.context.map_file import read_map

    if not invocation.print_json(result) and result.exists:
        before, after = (read_map(file) or "").split("\n"), result.markdown.split("\n")
        for line in difflib.unified_diff(before, after, name, f"{name} (now)", n=1, lineterm=""):
            invocation.terminal.line((line, {"+": "green", "-": "red", "@": "cyan"}.get(line[0], "")))
    output = "" if result.path == "repo-map.md" else f" --output {result.path}"
    trouble = "has drifted" if result.exists else "does not exist"
    invocation.terminal.note(f"{name} {trouble}. `repomap map --force{output}` writes it.")
    return NOT_FOUND


def _write(invocation: Invocation, result: "Map", file: Path, name: str) -> int:
    from repomap.context.map_file import write_map

    if result.exists and not invocation.arguments.force:
        if not sys.stdin.isatty():
            raise RepoMapError(f"{name} exists and differs. Add --force to replace it, or --check to see how.")
        invocation.terminal.end_progress()
        print(printable(f"Replace {name}? [y/N] "), end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            invocation.terminal.note(f"{name} is unchanged.")
            return NOT_FOUND
    write_map(file, result.markdown)
    if not invocation.print_json(dataclasses.replace(result, exists=True, current=True)):
        invocation.terminal.line(f"Wrote {name}.")
    return FINE
