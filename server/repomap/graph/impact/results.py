"""What an impact holds."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from repomap.base.usage import ConfidenceName
from repomap.base.wire import Location
from repomap.graph.file_graph import ImportCoverage
from repomap.graph.targets import Target

GapKind = Literal["unused", "request", "route", "process", "unexplained", "guess", "configuration", "runner"]


@dataclass(frozen=True, slots=True)
class ImpactRow:
    path: str
    line: int  # in `location`'s file: for a dependency that is `via`, where the import stands
    location: Location
    text: str
    symbol: str  # the definition in `path`, or "" for the file as a whole
    distance: int
    via: str  # the path one step nearer the target
    test: bool
    confidence: ConfidenceName = "confirmed"  # of the least sure step


@dataclass(frozen=True, slots=True)
class CoChange:
    """A file that `commits` of the latest `of` commits to `via` changed too."""

    path: str
    location: Location
    via: str
    commits: int
    of: int


@dataclass(frozen=True, slots=True)
class RunCommand:
    """A command that runs some test files."""

    runner: str
    folder: str  # where `arguments` are run; "" for the top of the workspace
    arguments: tuple[str, ...]
    command: str  # for a POSIX shell at the top of the workspace
    paths: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class StartedWorkflow:
    name: str
    path: str
    line: int
    location: Location
    reason: str


@dataclass(frozen=True, slots=True)
class Gap:
    """A reason why more may be reached than is listed."""

    kind: GapKind
    message: str
    path: str
    line: int
    location: Location


@dataclass(frozen=True, slots=True)
class Impact:
    target: Target
    dependents: tuple[ImpactRow, ...]  # without tests
    dependencies: tuple[ImpactRow, ...]
    tests: tuple[ImpactRow, ...]
    coverage: ImportCoverage
    notice: str
    complete: bool = True  # nothing was cut, and there is no gap
    changes: tuple[Target, ...] = ()  # for a diff: the changed symbols, and the files that changed as a whole
    documents: tuple[ImpactRow, ...] = ()
    test_cases: tuple[str, ...] = ()  # as path::Class::test
    changed_with: tuple[CoChange, ...] = ()  # by the commits alone: these are no edges
    gaps: tuple[Gap, ...] = ()
    commands: tuple[RunCommand, ...] = ()  # this and the rest only when the tests are asked for
    untested: tuple[Target, ...] = ()
    workflows: tuple[StartedWorkflow, ...] = ()
    script: str = ""  # all `commands` for a POSIX shell; it succeeds only if every chosen test ran and passed


def shell_line(folder: str, arguments: Sequence[str]) -> str:
    """Return a line for a POSIX shell that runs a program in a folder, and leaves the shell where it was."""
    if folder in ("", "."):
        return shlex.join(arguments)
    return f"(cd {shlex.quote(f'./{folder}' if folder[0] in '-+' else folder)} && {shlex.join(arguments)})"


def shell_script(lines: Sequence[str], without_runner: Sequence[str]) -> str:
    """Return the lines as one command, which fails if one of them does or if a test has no runner.

    Unlike `set -e`, `&&` is safe to paste into a terminal, and a runner that reads its input cannot swallow the rest.
    """
    complaint = shlex.join(["printf", r"No runner is known for %s\n", *without_runner])
    return " &&\n".join([*lines, f"{complaint} >&2", "false"] if without_runner else lines)
