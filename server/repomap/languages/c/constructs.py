"""How C, with C++, binds and uses names."""

from tree_sitter import Node

from repomap.languages.model import CALLABLE_KINDS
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
)
from repomap.languages.uses.facts import (
    NOTHING,
    Expression,
)
from repomap.languages.uses.statements import (
    Class,
    Declare,
    Function,
    Scoped,
    TypeParameter,
    add_signature,
)
from repomap.languages.uses.syntax import Construct, Syntax
from repomap.languages.uses.type_text import TypeSyntax
from repomap.languages.uses.walker import Walker


class _FunctionDeclarator(Construct):
    """`name(parameters)`, which is given the type of the result. Only a definition's body sees the parameters."""

    def bind(self, walker: Walker, node: Node, value: Expression) -> Expression:
        names = node.children_by_field_name("declarator")
        if names and names[0].type == "parenthesized_declarator":  # a pointer to a function
            walker.bind(names[0], walker.make("builtin", "function", (), value))
        elif names and walker.context.kind in CALLABLE_KINDS:
            add_signature(walker, walker.context.holder, value, 0, -1, [])
        if walker.context.kind in CALLABLE_KINDS and _is_of_definition(node):
            walker.read_rest(node)
        else:
            with walker.scope():
                walker.read_rest(node)
        return value


def _is_of_definition(node: Node | None) -> bool:
    while node and node.type.endswith("_declarator"):
        node = node.parent
    return node is not None and node.type == "function_definition"


SYNTAX = Syntax(
    {
        "field_expression": Member("argument", "field"),
        "qualified_identifier": Member("scope", "name", is_static=True),
        "call_expression": Call("function"),
        **dict.fromkeys(("new_expression", "compound_literal_expression"), New("type")),
        "field_designator": Key("0"),
        "cast_expression": Cast("type"),
        "subscript_expression": Same("argument"),
        **dict.fromkeys(("parenthesized_expression", "pointer_expression", "template_function"), Same()),
        **dict.fromkeys(("template_type", "parenthesized_declarator", "reference_declarator"), Same()),
        **dict.fromkeys(("pointer_declarator", "array_declarator"), Same("declarator")),
        "conditional_expression": Either("consequence,alternative"),
        **dict.fromkeys(("null", "nullptr"), Literal(NOTHING)),
        **dict.fromkeys(
            ("declaration", "field_declaration", "parameter_declaration", "optional_parameter_declaration"),
            Declare("declarator", "type"),
        ),
        "type_definition": Declare("declarator", "type"),
        "init_declarator": Declare("declarator", value="value"),
        "function_declarator": _FunctionDeclarator(),
        "function_definition": Scoped(Declare("declarator", "type")),
        "for_range_loop": Scoped(Declare("declarator", "type", "right", iterates=True)),
        **dict.fromkeys(("compound_statement", "for_statement", "catch_clause", "template_declaration"), Scoped()),
        "lambda_expression": Function("declarator/parameters/*"),
        **dict.fromkeys(
            ("class_specifier", "struct_specifier"),
            Class(
                "@base_class_clause/@type_identifier,@base_class_clause/@template_type,"
                "@base_class_clause/@qualified_identifier"
            ),
        ),
        "alias_declaration": Class(alias="type"),
        "type_parameter_declaration": TypeParameter("@type_identifier"),
        "preproc_params": Ignored(),
        "preproc_include": Ignored(),
    },
    identifiers={"identifier", "type_identifier", "field_identifier", "namespace_identifier", "this"},
    type_identifiers={"type_identifier", "namespace_identifier"},
    super_names=frozenset(),
    types=TypeSyntax(wrappers={"unique_ptr", "shared_ptr", "weak_ptr", "optional", "reference_wrapper"}),
)
