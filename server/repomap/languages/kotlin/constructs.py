"""How Kotlin binds and uses names."""

from tree_sitter import Node

from repomap.languages.source import child_of_type
from repomap.languages.uses.expressions import (
    Call,
    Cast,
    Either,
    Ignored,
    Items,
    Literal,
    Member,
    New,
    Same,
)
from repomap.languages.uses.facts import (
    UNKNOWN,
    Expression,
)
from repomap.languages.uses.selectors import after, parts_of
from repomap.languages.uses.statements import (
    Class,
    Declare,
    Function,
    Import,
    Scoped,
    TypeParameter,
)
from repomap.languages.uses.syntax import Syntax
from repomap.languages.uses.walker import Walker

_TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type")


def _declared_type(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type in _TYPES][:1]


def _receiver(node: Node) -> list[Node]:
    name = node.child_by_field_name("name")
    return [child for child in _declared_type(node) if name and child.end_byte <= name.start_byte]


class _Lambda(Function):
    """Without parameters, it has one that is named `it`."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        argument = walker.argument
        with walker.scope():
            walker.locals[-1]["it"] = walker.make("parameter", *argument[1:], 0) if argument else UNKNOWN
            return super().read(walker, node, role)


class _Call(Call):
    """In `f(x) { … }`, the grammar calls the result of `f(x)` with the lambda."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        parts = parts_of(node)
        if len(parts) != 2 or (parts[0].type, parts[1].type) != ("call_expression", "annotated_lambda"):
            return super().read(walker, node, role)
        value = walker.read(parts[0])
        walker.read(parts[1])
        return value


_FUNCTION = Function(
    "@function_value_parameters/@parameter",
    after("function_value_parameters", *_TYPES),
    generics="@type_parameters",
    body="@function_body",
    receiver=_receiver,
)

SYNTAX = Syntax(
    {
        "navigation_expression": Member("0", "-1"),
        "call_expression": _Call("0", "@value_arguments/*,@annotated_lambda"),
        "value_argument": Ignored(lambda node: node.children[:1] if child_of_type(node, "=") else (), "-1"),
        "as_expression": Cast("right"),
        "index_expression": Same(operation="element"),
        **dict.fromkeys(("parenthesized_expression", "unary_expression", "function_body"), Same()),
        "binary_expression": Either("left,right", "?:"),
        "string_literal": Literal(),
        "property_declaration": Declare("@variable_declaration,@multi_variable_declaration", value=after("=")),
        **dict.fromkeys(
            ("variable_declaration", "parameter", "class_parameter"), Declare("@identifier", _declared_type)
        ),
        "multi_variable_declaration": Items(),
        "for_statement": Scoped(
            Declare("@variable_declaration,@multi_variable_declaration", value=after("in"), iterates=True)
        ),
        "catch_block": Scoped(Declare("@identifier", _declared_type)),
        "block": Scoped(),
        **dict.fromkeys(("function_declaration", "secondary_constructor", "anonymous_function"), _FUNCTION),
        "lambda_literal": _Lambda("@lambda_parameters/*"),
        **dict.fromkeys(
            ("class_declaration", "object_declaration"), Class("@delegation_specifiers/*", generics="@type_parameters")
        ),
        "constructor_invocation": New("0", "@value_arguments/*"),
        "type_alias": Class(alias="-1"),
        "type_parameter": TypeParameter("@identifier", _declared_type),
        "package_header": Ignored(),
        "import": Import(),
    },
    identifiers={"identifier", "this_expression", "super_expression"},
)
