"""How Lua binds and uses names."""

from tree_sitter import Node

from repomap.languages.uses.expressions import (
    Call,
    Either,
    Ignored,
    Items,
    Literal,
    Member,
    Same,
    required_module,
)
from repomap.languages.uses.facts import (
    NOTHING,
    Expression,
)
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.statements import (
    Declare,
    Function,
    Return,
    Scoped,
)
from repomap.languages.uses.syntax import Syntax
from repomap.languages.uses.walker import Walker


class _Local(Declare):
    """`local a, b = x, y`, in which the grammar nests an assignment."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        inner = next((part for part in parts_of(node) if part.type == "assignment_statement"), node)
        return super().read(walker, inner, role)


SYNTAX = Syntax(
    {
        "dot_index_expression": Member("table", "field"),
        "method_index_expression": Member("table", "method"),
        "function_call": Call("name"),
        "bracket_index_expression": Same("table", operation="element"),
        "parenthesized_expression": Same(),
        "binary_expression": Either("left,right", "or"),
        "nil": Literal(NOTHING),
        "string": Literal(),
        "field": Ignored(lambda node: () if node.children[0].type == "[" else node.children_by_field_name("name")),
        **dict.fromkeys(("variable_list", "expression_list"), Items(unwraps=True)),
        "attribute": Ignored(),
        "variable_declaration": _Local("@variable_list", value="@expression_list"),
        "assignment_statement": Declare("@variable_list", value="@expression_list", assigns=True),
        "for_generic_clause": Declare("@variable_list"),
        "for_numeric_clause": Declare("name"),
        **dict.fromkeys(("block", "for_statement"), Scoped()),
        **dict.fromkeys(("function_declaration", "function_definition"), Function()),
        "return_statement": Return(),
    },
    self_names={"self"},
    super_names=frozenset(),
    functions={b"require": required_module},
    is_dynamic=True,
    member_nodes={"field"},
)
