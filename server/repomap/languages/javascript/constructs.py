"""How JavaScript, with TypeScript, binds and uses names."""

import re
from functools import partial

from tree_sitter import Node

from repomap.languages.javascript.imports import lazy_name
from repomap.languages.javascript.libraries import FUNCTIONS_BY_NAME, provide_context, read_call
from repomap.languages.javascript.object_literals import ObjectLiteral
from repomap.languages.javascript.vuex import read_handler_names
from repomap.languages.uses.expressions import (
    Call,
    Called,
    Cast,
    Either,
    Ignored,
    Items,
    Literal,
    Member,
    New,
    Same,
    first_argument,
    required_module,
)
from repomap.languages.uses.facts import (
    NOTHING,
    VALUE,
    Expression,
)
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.statements import (
    Class,
    Declare,
    Destructure,
    Entries,
    Field,
    Function,
    Import,
    Promoting,
    Return,
    Scoped,
    TypeParameter,
)
from repomap.languages.uses.syntax import Construct, Syntax
from repomap.languages.uses.type_text import TypeSyntax
from repomap.languages.uses.walker import Walker

_MOST_ITEMS = 4


class _Export(Construct):
    """An export list counts as an import: it passes a name on, and does nothing with it."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        is_list = any(child.type == "export_clause" for child in node.named_children)
        return (_IMPORT if is_list else _OTHER).read(walker, node, role)


class _Element(Called):
    """A JSX element. One in lower case is the browser's."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        names = node.children_by_field_name("name")
        walker.skip(name for name in names if name.type == "identifier" and walker.source.text(name)[:1].islower())
        provide_context(walker, node)
        return super().read(walker, node, role)


class _Call(Call):
    """A call, which may take names from `import()`."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        if not walker.source.data.startswith(b"import(", node.start_byte):
            value = read_call(walker, node, partial(super().read, walker, node, role))
            if value[0] == "call" and (given := self._arguments(node)):
                read_handler_names(walker, value[1], given)
            return value
        callee, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        first = next(iter(parts_of(arguments)), None) if arguments else None
        if callee is None or first is None:
            return super().read(walker, node, role)
        if callee.type == "import" and (name := lazy_name(node, walker.source)):
            default = walker.make("member", required_module(walker, [first]), "default", VALUE, "")
            walker.record(first, name, default, VALUE, walker.source.text(first).rfind(name))
        elif walker.source.field(callee, "property") == "then" and (body := first.child_by_field_name("body")):
            module = walker.take_first(callee.children_by_field_name("object"))
            parameters = first.child_by_field_name("parameters")
            with walker.scope():
                for parameter in (parts_of(parameters) if parameters else first.children_by_field_name("parameter"))[
                    :1
                ]:
                    walker.bind(parameter.child_by_field_name("pattern") or parameter, module)
                walker.take(body)
            walker.skip([first])
        return super().read(walker, node, role)


class _Array(Items):
    """An array. One that a function returns is mostly taken apart by position, as a hook's pair is."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        for part in parts_of(node)[:_MOST_ITEMS]:
            walker.take(part)
        value, parent = super().read(walker, node, role), node.parent
        if parent is None or parent.type not in ("return_statement", "arrow_function", "as_expression"):
            return value
        items = [walker.read(part) for part in parts_of(node)[:_MOST_ITEMS]]
        return walker.make("builtin", "tuple", (), *items) if any(each[0] == "symbol" for each in items) else value


def _heritage(node: Node) -> list[Node]:
    clauses = [each for child in node.children if child.type == "class_heritage" for each in parts_of(child)]
    named = [part for clause in clauses for part in (parts_of(clause) if clause.type.endswith("_clause") else [clause])]
    return [part for part in named if part.type != "type_arguments"]


_IMPORT, _OTHER = Import(), Construct()
_FUNCTION = Function("parameters/*,parameter", "return_type", body="body", getter=rb"\bget\s+$")

SYNTAX = Syntax(
    {
        "member_expression": Member("object", "property"),
        "nested_type_identifier": Member("module", "name", is_static=True),
        "nested_identifier": Member("0", "-1"),
        "call_expression": _Call("function", "@arguments/*"),
        "new_expression": New("constructor"),
        **dict.fromkeys(("jsx_opening_element", "jsx_self_closing_element"), _Element("name")),
        "jsx_closing_element": Ignored(),
        "subscript_expression": Same("object", operation="element"),
        "await_expression": Same(operation="await"),
        **dict.fromkeys(("parenthesized_expression", "non_null_expression", "satisfies_expression"), Same()),
        "instantiation_expression": Same(),
        "as_expression": Cast("1", "0"),
        "type_assertion": Cast("0/0", "1"),
        "binary_expression": Either("left,right", "||", "??"),
        "ternary_expression": Either("consequence,alternative"),
        **dict.fromkeys(("null", "undefined"), Literal(NOTHING)),
        **dict.fromkeys(("string", "template_string", "number", "regex", "true", "false"), Literal()),
        "array": _Array("list"),
        "object": ObjectLiteral(),
        "pair": Ignored("", "value"),
        "jsx_expression": Same(),
        "array_pattern": Items(),
        "object_pattern": Entries(),
        "shorthand_property_identifier_pattern": Destructure(""),
        "object_assignment_pattern": Destructure("left"),
        "pair_pattern": Destructure("key", "value"),
        "assignment_pattern": Declare("left", value="right"),
        "variable_declarator": Declare("name", "type", "value"),
        "assignment_expression": Declare("left", value="right", assigns=True),
        **dict.fromkeys(
            ("required_parameter", "optional_parameter"),
            Promoting("pattern|name", "type", "value", "accessibility_modifier", "readonly"),
        ),
        **dict.fromkeys(("public_field_definition", "property_signature"), Field("name", "type", "value")),
        "field_definition": Field("property", value="value"),
        "index_signature": Ignored("name"),
        "for_in_statement": Scoped(Declare("left", value="right", iterates=True)),
        "catch_clause": Scoped(Declare("parameter", "type")),
        **dict.fromkeys(("statement_block", "for_statement", "switch_body"), Scoped()),
        **dict.fromkeys(
            (
                *("function_declaration", "generator_function_declaration", "function_expression"),
                *("generator_function", "arrow_function", "method_definition"),
                *("function_signature", "method_signature", "abstract_method_signature"),
                *("function_type", "constructor_type", "call_signature", "construct_signature"),
            ),
            _FUNCTION,
        ),
        "return_statement": Return(),
        **dict.fromkeys(("class", "class_declaration", "abstract_class_declaration"), Class(_heritage)),
        "interface_declaration": Class("@extends_type_clause/*"),
        "type_alias_declaration": Class(alias="value"),
        "type_parameter": TypeParameter("name", "constraint/0"),
        "import_statement": _IMPORT,
        "export_statement": _Export(),
    },
    identifiers={"identifier", "type_identifier", "shorthand_property_identifier", "this", "super"},
    type_identifiers={"type_identifier"},
    types=TypeSyntax(wrappers={"Readonly", "Partial", "Required", "NonNullable", "Pick", "Omit", "Awaited", "Mocked"}),
    functions={b"require": required_module, b"import": required_module, b"Array.from": first_argument}
    | {name.encode(): function for name, function in FUNCTIONS_BY_NAME.items()},
    hook_name=re.compile(r"use[A-Z]"),
    is_dynamic=True,
    member_nodes={"pair", "method_definition"},
)
