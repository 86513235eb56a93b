"""How PHP binds and uses names."""

from repomap.languages.uses.expressions import Call, Either, Ignored, Literal, Member, New, Path, Same
from repomap.languages.uses.facts import NOTHING
from repomap.languages.uses.statements import (
    Bases,
    Branch,
    Class,
    Declare,
    Field,
    Function,
    Import,
    Promoting,
    Return,
)
from repomap.languages.uses.syntax import Syntax

_CLASS = Class("@base_clause/*,@class_interface_clause/*")

SYNTAX = Syntax(
    {
        **dict.fromkeys(("member_access_expression", "nullsafe_member_access_expression"), Member("object", "name")),
        "scoped_property_access_expression": Member("scope", "name", is_static=True),
        "class_constant_access_expression": Member("0", "-1", is_static=True),
        "qualified_name": Path("\\", splits=False),
        "function_call_expression": Call("function"),
        **dict.fromkeys(("member_call_expression", "nullsafe_member_call_expression"), Call("name", owner="object")),
        "scoped_call_expression": Call("name", owner="scope", is_static=True),
        "argument": Ignored("name", "-1"),
        "object_creation_expression": New("@name,@qualified_name,@variable_name", "@arguments/*"),
        "attribute": New("0", ""),
        "subscript_expression": Same(operation="element"),
        **dict.fromkeys(("parenthesized_expression", "clone_expression"), Same()),
        "binary_expression": Either("left,right", "??"),
        "conditional_expression": Either("body,alternative"),
        "null": Literal(NOTHING),
        "assignment_expression": Declare("left", value="right", assigns=True),
        "simple_parameter": Declare("name", "type", "default_value"),
        "variadic_parameter": Declare("name", "type", is_variadic=True),
        "property_promotion_parameter": Promoting("name", "type", "default_value", "visibility_modifier"),
        "property_declaration": Field("@property_element/name/0", "type"),
        "property_element": Ignored("name"),
        "foreach_statement": Declare("1", value="0", iterates=True),
        "catch_clause": Declare("name", "type"),
        "compound_statement": Branch(),
        **dict.fromkeys(
            (
                "function_definition",
                "method_declaration",
                "anonymous_function",
                "anonymous_function_creation_expression",
            ),
            Function(result="return_type"),
        ),
        "arrow_function": Function(result="return_type", body="body"),
        "return_statement": Return(),
        **dict.fromkeys(
            ("class_declaration", "interface_declaration", "trait_declaration", "enum_declaration"), _CLASS
        ),
        "use_declaration": Bases("@name,@qualified_name"),
        "namespace_definition": Ignored("name"),
        "namespace_use_declaration": Import("@namespace_name"),
    },
    identifiers={"name", "variable_name", "relative_scope"},
    self_names={"$this", "self", "static"},
    super_names={"parent"},
    is_dynamic=True,
    assignment_declares=True,
)
