"""What the rules that resolve strings may ask about routes and entry points."""

from collections.abc import Sequence
from typing import Protocol

from repomap.frameworks.model import Defined, EntryPoint, Route
from repomap.frameworks.requests import Request


class WireTargets(Protocol):
    """Each question is narrow, so that a route which moves has only the files that request it resolved again."""

    @property
    def has_routes(self) -> bool: ...

    def routes_for(self, request: Request, *, is_test: bool) -> Sequence[Route]: ...

    def routes_declared_in(self, path: str) -> Sequence[Route]: ...

    def routes_run_in(self, path: str) -> Sequence[Route]:
        """Return the routes whose handler or middleware a file defines."""

    def entries_named(self, name: str) -> Sequence[EntryPoint]: ...

    def main_in(self, folder: str) -> Defined | None:
        """Return the `main` of the program whose package is this folder."""
