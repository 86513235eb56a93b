"""How Elixir binds and uses names."""

from tree_sitter import Node

from repomap.languages.uses.expressions import (
    Call,
    Literal,
    Member,
    Path,
)
from repomap.languages.uses.facts import (
    FUNCTION,
    UNKNOWN,
    VALUE,
    Expression,
)
from repomap.languages.uses.syntax import Construct, Syntax
from repomap.languages.uses.walker import Walker


class _Operator(Construct):
    """`x |> name` and `&name/1` call a function without brackets."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        operator = walker.source.field(node, "operator")
        is_capture = operator == "/" and walker.source.data[node.start_byte - 1] == ord("&")
        if operator == "|>" or is_capture:
            walker.take_first(node.children_by_field_name("left" if is_capture else "right"), FUNCTION)
        walker.read_rest(node)
        return UNKNOWN


class _Identifier(Construct):
    """A bare name is a variable, unless it is called or is a module attribute's."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        if role == VALUE and walker.source.data[node.start_byte - 1] != ord("@"):
            return UNKNOWN
        return walker.read_name(node, walker.source.text(node), role)


SYNTAX = Syntax(
    {
        "identifier": _Identifier(),
        "alias": Path(".", splits=True),
        "dot": Member("left", "right"),
        "call": Call("target", "@arguments/*"),
        "binary_operator": _Operator(),
        "atom": Literal(),
    },
    identifiers=frozenset(),
    self_names=frozenset(),
    super_names=frozenset(),
)
