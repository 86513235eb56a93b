"""What an expression can stand for while routes are worked out. No workspace code runs."""

from collections import ChainMap
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from repomap.frameworks.model import Defined
from repomap.languages.neutral import nodes

if TYPE_CHECKING:
    from repomap.frameworks.framework import Framework

# The functions around an effect that were read without a caller, or the controller that may be only a base.
# The effect is void once one of them has a caller, or a subclass that takes over its routes.
Origin = tuple[nodes.Function | nodes.Class, ...]


@dataclass(slots=True)
class Scope:
    path: str
    variables: ChainMap[str, "Value"]
    origin: Origin
    router: "Router | None" = None  # to which a call without a receiver adds
    returned: "Value" = None
    is_conditional: bool = False
    given: tuple[tuple[nodes.Parameter, "Value"], ...] = ()  # the arguments of the functions around it

    def inner(self, variables: dict[str, "Value"] | None = None) -> "Scope":
        return Scope(self.path, self.variables.new_child(variables), self.origin, self.router, given=self.given)


@dataclass(slots=True, eq=False)
class Reference:
    """A name that its file does not assign, to be looked up when its value is needed."""

    path: str
    name: str


@dataclass(slots=True, eq=False)
class Attribute:
    owner: "Value"
    name: str
    path: str


@dataclass(slots=True, eq=False)
class Application:
    """A call that no rule knows. Its callee is read only if the result is needed."""

    callee: "Value"
    arguments: "Record"
    scope: Scope
    line: int
    variable: str = ""  # to which it was first assigned
    is_read: bool = False
    result: "Value" = None


@dataclass(slots=True, eq=False)
class Record:
    """A list, a map, or an instance of `type`."""

    items: list["Value"] = field(default_factory=list)
    fields: dict[str, "Value"] = field(default_factory=dict)
    type: "Value" = None


@dataclass(slots=True, eq=False)
class Closure:
    node: nodes.Function
    scope: Scope


@dataclass(slots=True, eq=False)
class ClassValue:
    node: nodes.Class
    scope: Scope
    methods: list[Closure] = field(default_factory=list)

    @property
    def members(self) -> dict[str, "Value"]:
        return dict(self.scope.variables.maps[0])


@dataclass(slots=True, frozen=True)
class Module:
    path: str


@dataclass(slots=True, eq=False)
class Registration:
    """A route as one router knows it. Later calls in a chain may change it."""

    router: "Router"
    methods: list[str]
    url: str
    handler: "Value"
    path: str
    line: int
    origin: Origin
    middleware: list["Value"] = field(default_factory=list)
    name: str = ""
    number: int = 0  # routes and mounts are counted as they are added
    may_decline: bool = False  # it has a constraint, or stands under a condition
    hooks: frozenset[str] | None = None
    is_page: bool = False


@dataclass(slots=True, eq=False)
class Mount:
    child: "Router"
    prefix: str
    origin: Origin
    middleware: list["Value"]
    path: str
    line: int
    replaces_prefix: bool = False
    number: int = 0
    may_decline: bool = False


@dataclass(slots=True, eq=False)
class Router:
    framework: "Framework"
    prefix: str = ""
    name_prefix: str = ""
    middleware: list["Value"] = field(default_factory=list)  # for what is added from now on
    path_middleware: list[tuple[str, "Value"]] = field(default_factory=list)  # the same, below one path each
    routes: list[Registration] = field(default_factory=list)
    mounts: list[Mount] = field(default_factory=list)
    needs_mount: bool = False  # it holds handlers that get their path from a mount
    options: dict[str, Any] = field(default_factory=dict)  # its framework's own; a group inherits them
    attached_at: dict["Value", tuple[str, int]] = field(default_factory=dict)  # the path and line of its middleware
    part_in: str = ""  # the file that makes it, if it is of a kind that applications mount
    is_assumed: bool = False  # only its name says that it is a router, so it may be another framework's
    is_unknown: bool = False  # it stands for one of the workspace's that could not be worked out

    def note_attached(self, path: str, line: int) -> None:
        """Give this place to the middleware that has none yet."""
        for added in (reversed(self.middleware), (each for _, each in reversed(self.path_middleware))):
            self.attached_at |= dict.fromkeys(takewhile(lambda each: each not in self.attached_at, added), (path, line))

    def middleware_for(self, url: str) -> list["Value"]:
        below = (each for path, each in self.path_middleware if f"{url}/".startswith(f"{path.rstrip('/*')}/"))
        return [*self.middleware, *below]


Value = (
    str
    | Reference
    | Attribute
    | Application
    | Record
    | Closure
    | ClassValue
    | Module
    | Defined
    | Registration
    | Router
    | None
)


def spelling(value: Value, steps: int = 32) -> str:
    """Return the dotted name by which the code knows a value, or "". Of a long chain of calls, it is the end."""
    if not steps:
        return ""
    match value:
        case str():
            return value
        case Reference():
            return value.name
        case Attribute():
            return f"{spelling(value.owner, steps - 1)}.{value.name}".lstrip(".")
        case Application():
            callee = spelling(value.callee, steps - 1)
            return value.variable if callee == "require" else callee
        case Closure() | ClassValue():
            return value.node.name
        case Defined():
            return value.symbol.qualified_name
        case Record():
            return spelling(value.type, steps - 1)
    return ""


def last_name(value: Value) -> str:
    return spelling(value).rpartition(".")[2]


def truth_of(value: Value) -> bool | None:
    """Return what a literal `true` or `false` says; None for anything else."""
    return {"true": True, "false": False}.get(value.name.lower()) if isinstance(value, Reference) else None
