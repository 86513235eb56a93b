"""How Java binds and uses names."""

from tree_sitter import Node

from repomap.languages.java.lombok import add_generated_members
from repomap.languages.uses.expressions import (
    Call,
    Cast,
    Either,
    Ignored,
    Key,
    Literal,
    Member,
    New,
    Same,
    first_argument,
)
from repomap.languages.uses.facts import (
    FUNCTION,
    NOTHING,
    Expression,
)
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


class _InstanceOf(Declare):
    def bind(self, walker: Walker, node: Node, value: Expression) -> Expression:
        walker.take_first(node.children_by_field_name("left"))
        return super().bind(walker, node, value)


class _Class(Class):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        value = super().read(walker, node, role)
        if walker.imports("lombok."):
            add_generated_members(walker, node)
        return value


_FUNCTION = Function("parameters/@formal_parameter,parameters/@spread_parameter", "type")

SYNTAX = Syntax(
    {
        "field_access": Member("object", "field"),
        **dict.fromkeys(("scoped_type_identifier", "scoped_identifier"), Member("0", "-1", is_static=True)),
        "method_reference": Member("0", "-1", role=FUNCTION),
        "method_invocation": Call("name", owner="object"),
        **dict.fromkeys(("annotation", "marker_annotation"), New("name", "")),
        "element_value_pair": Key("key"),
        "object_creation_expression": New("type", body="@class_body"),
        "cast_expression": Cast("type"),
        "class_literal": Literal(),
        "array_access": Same("array", operation="element"),
        **dict.fromkeys(("parenthesized_expression", "generic_type"), Same()),
        "ternary_expression": Either("consequence,alternative"),
        "null_literal": Literal(NOTHING),
        "string_literal": Literal(),
        **dict.fromkeys(
            ("local_variable_declaration", "field_declaration", "constant_declaration"), Declare("declarator", "type")
        ),
        **dict.fromkeys(("variable_declarator", "formal_parameter", "resource"), Declare("name", "type", "value")),
        "spread_parameter": Declare("@variable_declarator", "-2", is_variadic=True),
        "catch_formal_parameter": Declare("name", "@catch_type"),
        "instanceof_expression": _InstanceOf("name", "right"),
        **dict.fromkeys(("type_pattern", "record_pattern_component"), Declare("@identifier", "0")),
        "enhanced_for_statement": Scoped(Declare("name", "type", "value", iterates=True)),
        **dict.fromkeys(("block", "for_statement", "catch_clause", "try_with_resources_statement"), Scoped()),
        **dict.fromkeys(("method_declaration", "constructor_declaration"), _FUNCTION),
        "lambda_expression": Function("parameters/*|parameters", body="body"),
        **dict.fromkeys(
            ("class_declaration", "record_declaration", "enum_declaration", "interface_declaration"),
            _Class("superclass/*,interfaces/0/*,@extends_interfaces/0/*"),
        ),
        "type_parameter": TypeParameter("@type_identifier", "@type_bound/*"),
        **dict.fromkeys(("labeled_statement", "break_statement", "continue_statement"), Ignored("@identifier")),
        **dict.fromkeys(("package_declaration", "module_declaration"), Ignored()),
        "import_declaration": Import(),
    },
    identifiers={"identifier", "type_identifier", "this", "super"},
    type_identifiers={"type_identifier"},
    functions=dict.fromkeys((b"requireNonNull", b"Objects.requireNonNull", b"checkNotNull"), first_argument),
    calls_skip_locals=True,
)
