"""The nodes of the neutral tree. All other syntax is a `Block` of the parts that it holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple


@dataclass(slots=True)
class Text:
    value: str


@dataclass(slots=True)
class Concatenation:
    parts: Sequence["Node"]


@dataclass(slots=True)
class Default:
    """`first or second`, in any spelling."""

    first: "Node"
    second: "Node"


@dataclass(slots=True)
class Name:
    name: str


@dataclass(slots=True)
class Member:
    owner: "Node"
    name: str


@dataclass(slots=True)
class Collection:
    """A list, a map, the arguments of a call, or an object literal of some `type`."""

    items: list["Node"] = field(default_factory=list)
    pairs: list[tuple[str, "Node"]] = field(default_factory=list)
    type: "Node | None" = None


@dataclass(slots=True)
class Call:
    """Also an annotation, a macro or `new`. A trailing block is its last argument."""

    callee: "Node"
    arguments: Collection
    line: int


class Parameter(NamedTuple):
    name: str
    type: str  # its last dotted name, without type arguments
    default: "Node | None" = None


@dataclass(eq=False)
class Function:
    name: str
    parameters: Sequence[Parameter]
    receiver: Parameter | None  # of a method that is declared outside its type
    annotations: list[Call]
    line: int
    end_line: int
    read_body: Callable[[], "Node"]

    @cached_property
    def body(self) -> "Node":
        return self.read_body()


@dataclass(slots=True, eq=False)
class Class:
    name: str
    bases: Sequence[str]
    annotations: list[Call]
    line: int
    body: "Node"


@dataclass(slots=True)
class Assignment:
    target: "Node"
    value: "Node"


@dataclass(slots=True)
class Loop:
    target: "Node"
    items: "Node"
    body: "Node"


@dataclass(slots=True)
class Return:
    value: "Node"


@dataclass(slots=True)
class Block:
    """Its value is that of its last part."""

    parts: Sequence["Node"]


@dataclass(slots=True)
class Conditional:
    """An `if` with all its branches."""

    body: "Node"


Node = (
    Text
    | Concatenation
    | Default
    | Name
    | Member
    | Collection
    | Call
    | Function
    | Class
    | Assignment
    | Loop
    | Return
    | Block
    | Conditional
)
NOTHING = Block(())
DEFAULT_EXPORT = "default"  # the name to which a module's own value is assigned
