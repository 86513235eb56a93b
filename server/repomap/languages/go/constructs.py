"""How Go binds and uses names."""

import re

from tree_sitter import Node

from repomap.languages.uses.expressions import (
    Call,
    Cast,
    Ignored,
    Items,
    Key,
    Literal,
    Member,
    New,
    Same,
    first_argument,
    first_as_type,
)
from repomap.languages.uses.facts import (
    LITERAL,
    NOTHING,
    UNKNOWN,
    Expression,
)
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.statements import (
    Bases,
    Class,
    Declare,
    Field,
    Function,
    Scoped,
    TypeParameter,
)
from repomap.languages.uses.syntax import Construct, Syntax
from repomap.languages.uses.type_text import TypeSyntax
from repomap.languages.uses.walker import Walker


class _Results(Items):
    """An expression list. Only a call gives several values: in `v, ok := m[k]`, the value is the first."""

    def bind(self, walker: Walker, node: Node, value: Expression) -> Expression:
        if node.named_child_count > 1 and value[0] != "call" and value[:2] != ("builtin", "tuple"):
            value = walker.make("builtin", "tuple", (), value, LITERAL)
        return super().bind(walker, node, value)


class _Range(Declare):
    def own_value(self, walker: Walker, node: Node, expected: Expression) -> Expression:
        element = super().own_value(walker, node, expected)
        has_two = any(left.named_child_count > 1 for left in node.children_by_field_name("left"))
        return walker.make("builtin", "tuple", (), UNKNOWN, element) if has_two else UNKNOWN


class _TypeSwitch(Construct):
    """In a case with one type, the switch's variable has that type."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        aliases = node.children_by_field_name("alias")
        walker.skip(aliases)
        with walker.scope():
            walker.take_first(node.children_by_field_name("initializer"))
            value = walker.take_first(node.children_by_field_name("value"))
            for case in (part for part in parts_of(node) if part.type.endswith("_case")):
                types = case.children_by_field_name("type")
                with walker.scope():
                    for alias in aliases:
                        walker.bind(alias, walker.type_of(types) if len(types) == 1 else value)
                    walker.read(case)
        return UNKNOWN


class _Element(Construct):
    """A part of a literal. One in bare braces has the type of the outer literal's elements."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        outer = walker.subject
        with walker.about(outer[-1] if outer[0] == "builtin" and len(outer) > 3 else walker.make("element", outer)):
            walker.read_rest(node)
        return UNKNOWN


class _Method(Function):
    """In `func (l *List[T]) First() T`, the receiver declares the type parameter."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        with walker.scope():
            for name in _TYPE_PARAMETERS.findall(walker.source.field(node, "receiver").partition("[")[2]):
                walker.locals[-1][name] = walker.make("variable", name, UNKNOWN)
            return super().read(walker, node, role)


_TYPE_PARAMETERS = re.compile(r"\w+")
_FUNCTION = Function(result="result")

SYNTAX = Syntax(
    {
        "selector_expression": Member("operand", "field"),
        "qualified_type": Member("package", "name", is_static=True),
        "call_expression": Call("function"),
        "composite_literal": New("type", ""),
        "literal_element": _Element(),
        "keyed_element": Key("0/0"),
        **dict.fromkeys(("type_assertion_expression", "type_conversion_expression"), Cast("type")),
        "index_expression": Same("operand", operation="element"),
        **dict.fromkeys(("unary_expression", "slice_expression"), Same("operand")),
        "parenthesized_expression": Same(),
        "nil": Literal(NOTHING),
        "expression_list": _Results(unwraps=True),
        **dict.fromkeys(("short_var_declaration", "receive_statement"), Declare("left", value="right")),
        **dict.fromkeys(("var_spec", "const_spec"), Declare("@identifier", "type", "value")),
        "parameter_declaration": Declare("name", "type"),
        "variadic_parameter_declaration": Declare("name", "type", is_variadic=True),
        "range_clause": _Range("left", value="right", iterates=True),
        "field_declaration": Field("name", "type"),
        "interface_type": Bases("@type_elem"),
        "type_switch_statement": _TypeSwitch(),
        **dict.fromkeys(("block", "if_statement", "for_statement", "expression_switch_statement"), Scoped()),
        **dict.fromkeys(("expression_case", "default_case", "communication_case"), Scoped()),
        **dict.fromkeys(("function_declaration", "func_literal", "method_elem", "function_type"), _FUNCTION),
        "method_declaration": _Method("receiver/*,parameters/*", "result"),
        **dict.fromkeys(("type_spec", "type_alias"), Class(alias="type")),
        "type_parameter_declaration": TypeParameter("name", "type"),
        **dict.fromkeys(("package_clause", "import_declaration"), Ignored()),
    },
    identifiers={"identifier", "type_identifier", "field_identifier", "package_identifier"},
    type_identifiers={"type_identifier", "package_identifier"},
    self_names=frozenset(),
    super_names=frozenset(),
    types=TypeSyntax(name_first=True, square_arguments=True),
    functions={b"new": first_as_type, b"make": first_as_type, b"append": first_argument},
)
