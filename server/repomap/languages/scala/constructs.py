"""How Scala binds and uses names."""

from tree_sitter import Node

from repomap.languages.uses.expressions import (
    Call,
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
from repomap.languages.uses.statements import (
    Class,
    Declare,
    Field,
    Function,
    Import,
    Scoped,
    TypeParameter,
)
from repomap.languages.uses.syntax import Construct, Syntax
from repomap.languages.uses.type_text import TypeSyntax
from repomap.languages.uses.walker import Walker


class _Assignment(Construct):
    """In `f(name = value)`, the name is a parameter's."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        is_argument = node.parent is not None and node.parent.type == "arguments"
        walker.skip(node.children_by_field_name("left") if is_argument else ())
        walker.read_rest(node)
        return UNKNOWN


SYNTAX = Syntax(
    {
        "field_expression": Member("value", "field"),
        "stable_type_identifier": Member("0", "-1", is_static=True),
        "call_expression": Call("function", "@arguments/*|arguments"),
        "infix_expression": Call("operator", "right", owner="left"),
        "assignment_expression": _Assignment(),
        "instance_expression": New("0"),
        **dict.fromkeys(("generic_function", "parenthesized_expression"), Same()),
        **dict.fromkeys(("string", "interpolated_string_expression"), Literal()),
        **dict.fromkeys(("val_definition", "var_definition", "typed_pattern"), Declare("pattern", "type", "value")),
        **dict.fromkeys(("parameter", "class_parameter", "binding"), Declare("name", "type", "default_value")),
        **dict.fromkeys(("val_declaration", "var_declaration"), Field("name", "type")),
        "tuple_pattern": Items(),
        "case_class_pattern": Declare("pattern"),
        "enumerator": Declare("0", value="1", iterates=True),
        "case_clause": Scoped(Declare("pattern")),
        **dict.fromkeys(("block", "indented_block", "for_expression"), Scoped()),
        **dict.fromkeys(
            ("function_definition", "function_declaration"),
            Function(result="return_type", body="body", getter=rb"def "),
        ),
        "lambda_expression": Function("parameters/*|parameters"),
        **dict.fromkeys(
            ("class_definition", "object_definition", "trait_definition", "enum_definition"), Class("extend/type")
        ),
        "type_definition": Class(alias="type"),
        "type_parameters": TypeParameter("name"),
        "package_clause": Ignored("name"),
        "import_declaration": Import(),
    },
    identifiers={"identifier", "type_identifier"},
    type_identifiers={"type_identifier"},
    types=TypeSyntax(square_arguments=True),
    capitals_match=True,
)
