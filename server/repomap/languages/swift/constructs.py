"""How Swift binds and uses names."""

from tree_sitter import Node

from repomap.languages.uses.expressions import (
    Call,
    Cast,
    Ignored,
    Items,
    Literal,
    Member,
    Same,
)
from repomap.languages.uses.facts import (
    UNKNOWN,
    Expression,
)
from repomap.languages.uses.selectors import after
from repomap.languages.uses.statements import (
    Class,
    Declare,
    Function,
    Scoped,
    TypeParameter,
)
from repomap.languages.uses.syntax import Construct, Syntax
from repomap.languages.uses.walker import Walker


class _Binding(Construct):
    """`if let` and `guard let`, whose names stand directly among the conditions."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        for name in node.children_by_field_name("bound_identifier"):
            is_assigned = name.next_sibling is not None and name.next_sibling.type == "="
            value = name.next_named_sibling if is_assigned else None
            walker.bind(name, walker.take(value) if value else walker.read(name))
        walker.read_rest(node)
        return UNKNOWN


SYNTAX = Syntax(
    {
        "navigation_expression": Member("target", "suffix/suffix"),
        "call_expression": Call("0", "@call_suffix/@value_arguments/*,@call_suffix/@lambda_literal"),
        "value_argument": Ignored("name", "value"),
        "as_expression": Cast("-1"),
        **dict.fromkeys(("try_expression", "await_expression"), Same("-1")),
        "postfix_expression": Same("target"),
        "prefix_expression": Member("", "@simple_identifier"),
        "tuple_expression": Items(unwraps=True),
        "line_string_literal": Literal(),
        "property_declaration": Declare("@pattern", "@type_annotation", "value"),
        **dict.fromkeys(("parameter", "lambda_parameter"), Declare("@simple_identifier", after(":"))),
        "for_statement": Scoped(Declare("item", value="collection", iterates=True)),
        "if_statement": Scoped(_Binding()),
        "guard_statement": _Binding(),
        "statements": Scoped(),
        **dict.fromkeys(
            ("function_declaration", "init_declaration", "protocol_function_declaration"),
            Function("@parameter", after("->"), generics="@type_parameters"),
        ),
        "lambda_literal": Function("type/@lambda_function_type_parameters/*"),
        **dict.fromkeys(
            ("class_declaration", "protocol_declaration"), Class("@inheritance_specifier", generics="@type_parameters")
        ),
        "typealias_declaration": Class(alias="-1"),
        "type_parameter": TypeParameter("0", after(":")),
        "import_declaration": Ignored(),
    },
    identifiers={"simple_identifier", "type_identifier", "self_expression", "super_expression"},
    type_identifiers={"type_identifier"},
    self_names={"self", "Self"},
)
