"""How C# binds and uses names."""

from tree_sitter import Node

from repomap.languages.uses.expressions import (
    About,
    Call,
    Cast,
    Either,
    Ignored,
    Items,
    Key,
    Literal,
    Member,
    New,
    Same,
)
from repomap.languages.uses.facts import (
    FUNCTION,
    NOTHING,
    TYPE,
    UNKNOWN,
    VALUE,
    Expression,
)
from repomap.languages.uses.selectors import after, parts_of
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
from repomap.languages.uses.walker import Walker


class _Initializer(Construct):
    """In `new T { Name = value }`, each name is a member of the new object."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        for part in parts_of(node):
            if part.type == "assignment_expression":
                _ENTRY.read(walker, part, VALUE)
            else:
                walker.read(part)
        return UNKNOWN


class _Attribute(Construct):
    """`[Audit]` is a use of the class AuditAttribute."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        for name in (each for each in node.children_by_field_name("name") if each.type == "identifier"):
            whole = walker.source.text(name).removesuffix("Attribute") + "Attribute"
            walker.record(name, whole, walker.expression_for(whole, TYPE), FUNCTION)
            walker.skip([name])
        walker.read_rest(node)
        return UNKNOWN


_ENTRY = Key("left")
_PARAMETERS = "parameters/@parameter,parameters/name"
_FUNCTION = Function(_PARAMETERS, "returns|type", generics="type_parameters,@type_parameter_constraints_clause")

SYNTAX = Syntax(
    {
        "member_access_expression": Member("expression", "name"),
        "member_binding_expression": Member("", "name"),
        "conditional_access_expression": About("condition"),
        "qualified_name": Member("qualifier", "name", is_static=True),
        "invocation_expression": Call("function"),
        **dict.fromkeys(("argument", "attribute_argument"), Ignored("name", "-1")),
        "object_creation_expression": New("type"),
        "array_creation_expression": Cast("type"),
        "initializer_expression": _Initializer(),
        "anonymous_object_creation_expression": Literal(),
        "attribute": _Attribute(),
        "cast_expression": Cast("type"),
        "as_expression": Cast("right"),
        "typeof_expression": Literal(),
        "element_access_expression": Same("expression", operation="element"),
        "await_expression": Same(operation="await"),
        **dict.fromkeys(("parenthesized_expression", "postfix_unary_expression", "generic_name"), Same()),
        "arrow_expression_clause": Same(),
        "binary_expression": Either("left,right", "??"),
        "conditional_expression": Either("consequence,alternative"),
        **dict.fromkeys(("null_literal", "throw_expression"), Literal(NOTHING)),
        **dict.fromkeys(("string_literal", "interpolated_string_expression", "verbatim_string_literal"), Literal()),
        "tuple_expression": Items(),
        **dict.fromkeys(("parenthesized_variable_designation", "tuple_pattern"), Items()),
        "variable_declaration": Declare("@variable_declarator", "type"),
        "variable_declarator": Declare("name|0", value=after("=")),
        **dict.fromkeys(("parameter", "declaration_pattern", "catch_declaration"), Declare("name", "type")),
        **dict.fromkeys(("declaration_expression", "var_pattern"), Declare("name|-1", "type")),
        "recursive_pattern": Declare("name", "type"),
        "subpattern": Ignored("@identifier"),
        "tuple_element": Ignored("name"),
        "from_clause": Declare("name", "type", "-1", iterates=True),
        "property_declaration": Field("name", "type", "value"),
        "foreach_statement": Scoped(Declare("left", "type", "right", iterates=True)),
        **dict.fromkeys(("block", "for_statement", "catch_clause", "using_statement"), Scoped()),
        **dict.fromkeys(("switch_expression_arm", "query_expression"), Scoped()),
        **dict.fromkeys(
            (
                *("method_declaration", "constructor_declaration", "local_function_statement", "operator_declaration"),
                *("conversion_operator_declaration", "indexer_declaration", "anonymous_method_expression"),
            ),
            _FUNCTION,
        ),
        "lambda_expression": Function("parameters/@parameter|@implicit_parameter", body="body"),
        **dict.fromkeys(
            ("class_declaration", "record_declaration", "struct_declaration", "interface_declaration"),
            Class(
                "@base_list/@identifier,@base_list/@generic_name,@base_list/@qualified_name,"
                "@base_list/@primary_constructor_base_type/0",
                generics="@type_parameter_list,@type_parameter_constraints_clause",
            ),
        ),
        "delegate_declaration": _FUNCTION,
        "type_parameter": TypeParameter("name"),
        "type_parameter_constraints_clause": TypeParameter("0", "@type_parameter_constraint/type"),
        **dict.fromkeys(("namespace_declaration", "file_scoped_namespace_declaration"), Ignored("name")),
        "using_directive": Import(),
    },
    identifiers={"identifier", "implicit_parameter", "this", "base"},
    super_names={"base"},
)
