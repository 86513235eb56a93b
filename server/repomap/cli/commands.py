"""What every command shares: how it is declared, and what it is handed."""

import argparse
import json
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from repomap.base.errors import RepoMapError
from repomap.base.settings import Settings
from repomap.base.wire import to_wire
from repomap.cli.terminal import Terminal

if TYPE_CHECKING:
    from repomap.api.facade import RepoMap

FINE = 0
NOT_FOUND = 1
ERROR = 2


class Invocation:
    """One run of one command."""

    def __init__(self, arguments: argparse.Namespace, terminal: Terminal) -> None:
        self.arguments = arguments
        self.terminal = terminal

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.terminal.end_progress()
        if "repo" in vars(self):
            self.repo.close()

    @cached_property
    def settings(self) -> Settings:
        settings = Settings.load()
        if settings.failure:
            raise RepoMapError(settings.failure)
        for problem in settings.problems:
            self.terminal.note(problem)
        return settings

    @cached_property
    def repo(self) -> "RepoMap":
        from repomap.api.facade import RepoMap  # --help and --version need none of it
        from repomap.base.settings import WorkspaceSettings

        repo = RepoMap(self.arguments.root, settings=self.settings, on_progress=self.terminal.show_progress)
        for problem in WorkspaceSettings.load(repo.root).problems:
            self.terminal.note(problem)
        return repo

    def print_json(self, result: Any) -> bool:
        """Print `result` as the protocol would return it, if --json was given."""
        if self.arguments.json:
            root = self.repo.root if "repo" in vars(self) else Path()
            self.terminal.write(json.dumps(to_wire(result, root), indent=2 if self.terminal.is_interactive else None))
        return bool(self.arguments.json)

    def shown(self, path: str) -> str:
        """Return a workspace path in a form that opens from the working folder."""
        absolute = self.repo.root / path
        return os.path.relpath(absolute) if absolute.is_relative_to(Path.cwd()) else str(absolute)

    def named(self, path: str) -> str:
        """Return a typed path for RepoMap: as it is, or absolute if it exists only from the working folder."""
        is_elsewhere = not os.path.lexists(self.repo.root / path) and os.path.lexists(path)
        return os.path.abspath(path) if is_elsewhere else path


class Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self._subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(
        self, name: str, run: Callable[[Invocation], int], summary: str, *, reports: bool = True
    ) -> argparse.ArgumentParser:
        """Add a command, and return its parser. One that `reports` takes --json."""
        parser = self._subparsers.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
        )
        parser.set_defaults(run=run)
        parser.add_argument("-C", dest="root", metavar="DIR", default=argparse.SUPPRESS, help="the workspace")
        parser.add_argument("--verbose", action="store_true", help="show the time of each phase on standard error")
        if reports:
            parser.add_argument("--json", action="store_true", help="print what the protocol returns")
        return parser
