"""How a grammar's nodes bind and use names. Each language's `constructs` module fills this in."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tree_sitter import Node

from repomap.languages.uses.facts import UNKNOWN, Expression
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.type_text import TypeSyntax

if TYPE_CHECKING:
    from repomap.languages.uses.walker import Walker

# Gives the result of a call, from its argument nodes; None if it is another function of that name.
KnownFunction = Callable[["Walker", Sequence[Node]], Expression | None]


class Construct:
    """What one type of node does. The default reads its children, and knows nothing of its value."""

    def read(self, walker: "Walker", node: Node, role: int) -> Expression:
        """Record the uses in the node, and return its value."""
        walker.read_rest(node, role)
        return UNKNOWN

    def bind(self, walker: "Walker", node: Node, value: Expression) -> Expression:
        """Give `value` to the node as a pattern, and return the value that it took."""
        parts = parts_of(node)
        for part in parts:
            walker.bind(part, value if len(parts) == 1 else UNKNOWN)
        return value


@dataclass(frozen=True)
class Syntax:
    constructs: Mapping[str, Construct]  # by type of node
    other: Construct | None = None  # for any other node with children, if reading them one by one will not do
    identifiers: Set[str] = frozenset({"identifier"})
    type_identifiers: Set[str] = frozenset()  # those that can only name a type or a module
    called_identifiers: Set[str] = frozenset()  # those that call a method, unless they are local variables
    self_names: Set[str] = frozenset({"this"})
    super_names: Set[str] = frozenset({"super"})
    types: TypeSyntax = field(default_factory=TypeSyntax)
    functions: Mapping[bytes, KnownFunction] = field(default_factory=dict)  # by the callee's text
    is_dynamic: bool = False  # a variable may hold a type, or later a value of another type
    assignment_declares: bool = False
    sees_class_body: bool = False  # code directly in a class's body sees the members above it
    calls_skip_locals: bool = False  # `name()` is a method even where a variable has the name
    capitals_match: bool = False  # in a pattern, a capitalised name is a constant to compare with
    hook_name: re.Pattern[str] | None = None  # of the functions whose purpose is to hand out other functions
    member_nodes: Set[str] = frozenset()  # definitions inside a function that are no local names
