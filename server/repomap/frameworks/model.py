"""What the rules of the frameworks read, and what they find."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol, TypeVar, TypeVarTuple

from repomap.languages.model import Link, Symbol
from repomap.languages.neutral.nodes import Node

T = TypeVar("T")
Key = TypeVarTuple("Key")

UNKNOWN_PART = "…"  # in a string or a path: what only a running program knows
ANY_METHOD = "ANY"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE")


class SourceFile(Protocol):
    @property
    def language(self) -> str: ...

    @property
    def role(self) -> str: ...


class Project(Protocol):
    """A workspace as the rules see it: never the disk."""

    @property
    def files(self) -> Mapping[str, SourceFile]: ...

    def text(self, path: str) -> str: ...

    def symbols(self, path: str) -> Sequence[Symbol]: ...

    def links(self, path: str) -> Sequence[Link]: ...

    def tree(self, path: str) -> Node: ...

    def definitions_named(self, name: str) -> Sequence[tuple[str, str, str]]:
        """Return the path, qualified name and kind of each symbol with this name."""

    def fixtures(self, path: str) -> "FileFixtures": ...

    def ending_with(self, tail: str, *, with_skipped: bool = False) -> Sequence[str]:
        """Return the files whose last path parts are `tail`, and `with_skipped` also those whose content is skipped."""

    def templates(self, stem: str) -> Sequence[str]:
        """Return the templates that have this `template_stem`."""

    def derived(self, compute: Callable[["Project", *Key], T], *key: *Key) -> T:
        """Return `compute(self, *key)`, computed once."""


class Fixture(NamedTuple):
    symbol: Symbol
    is_automatic: bool  # every test gets it


class FileFixtures(NamedTuple):
    plugins: list[str]  # the modules whose fixtures it offers too
    declared: dict[str, Fixture]


class Defined(NamedTuple):
    """A definition in the workspace. For a function without a name, the symbol is made up."""

    path: str
    symbol: Symbol


class Middleware(NamedTuple):
    name: str
    definition: Defined | None
    attached_at: tuple[str, int] | None = None  # the path and line, unless they are the route's own


class Turn(NamedTuple):
    """A route's place in an application that runs the first route which matches."""

    application: str
    number: int
    is_sure: bool  # no constraint or condition is known by which it may pass a request on


class Route(NamedTuple):
    method: str
    url: str  # the whole path, with parameters as the framework spells them
    handler: Defined | None  # None if it lies outside the workspace, or could not be worked out
    path: str  # of the file that registers it
    line: int
    framework: str
    name: str = ""  # by which code asks for its URL
    middleware: tuple[Middleware, ...] = ()
    written_as: str = ""  # the name that the registration gives for a handler that was not found
    is_page: bool = False  # of a front end, so that its scripts link to it and do not fetch it
    turn: Turn | None = None
    hooks: frozenset[str] | None = None  # if the handler is a class, the methods that its inherited action may call

    @property
    def label(self) -> str:
        return f"{self.method} {self.url}"

    @property
    def is_resolved(self) -> bool:
        return UNKNOWN_PART not in self.url


class RouteGap(NamedTuple):
    """A place where a limit was reached, so that routes may be missing or lack their handler."""

    path: str
    line: int
    cause: str


class RouteTable(NamedTuple):
    routes: list[Route]  # in order of file and line
    gaps: list[RouteGap]  # the first of each cause in each file
    pages: Sequence[Route] = ()  # those that a router in the browser shows, and no server knows


def unnamed_symbol(name: str, line: int, end_line: int) -> Symbol:
    """Return a symbol that stands for some lines which define no name, such as an inline handler."""
    return Symbol(name, name, "function", "", line, end_line, line, line, 0, -1, "", "")


EntryKind = Literal["route", "page", "rpc", "command", "job", "task", "workflow", "main"]


class EntryPoint(NamedTuple):
    """A way into the system other than a route."""

    kind: EntryKind
    name: str
    handler: Defined
    tool: str = ""  # by which a shell command starts it, given its name; "shell" if it needs none
    commands: tuple[tuple[int, str], ...] = ()  # the lines of shell that it runs, each with its line number
    needs: tuple[str, ...] = ()  # the names of entry points in the same file that run first, or for a workflow in it
    declared_at: tuple[str, int] | None = None  # the manifest's line, if the handler lies elsewhere


class Wire(NamedTuple):
    """A use that no import or identifier shows."""

    path: str
    line: int
    kind: Literal["request", "name", "file", "runs", "fixture"]
    target: str
    symbol: Symbol | None = None  # in `target`; None for the whole file
    route: Route | None = None
    is_link: bool = False  # a request that a browser makes later, if at all
    is_certain: bool = False  # a request that names its route, or whose method and URL fit only this one
