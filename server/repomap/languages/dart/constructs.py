"""How Dart binds and uses names."""

from tree_sitter import Node

from repomap.languages.dart.declarations import (
    Construction,
    Definitions,
    FunctionLiteral,
    FunctionType,
    Initializer,
    LocalVariables,
    Type,
    Typed,
)
from repomap.languages.dart.patterns import Case, Condition, LoopHeader, PatternDeclaration, Switch, Try, TypeTest
from repomap.languages.dart.runs import read_run, read_type, value_of
from repomap.languages.source import child_of_type
from repomap.languages.uses.expressions import Ignored, Items
from repomap.languages.uses.facts import NOTHING, UNKNOWN, Expression
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.statements import Import, Scoped, TypeParameter
from repomap.languages.uses.syntax import Construct, Syntax
from repomap.languages.uses.type_text import TypeText, parse_type
from repomap.languages.uses.walker import Walker


class _Run(Construct):
    """A node whose children are read as runs. Its own value is not known."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        return self.value(walker, node, read_run(walker, node.children))

    def value(self, walker: Walker, node: Node, parts: list[Expression]) -> Expression:
        return UNKNOWN


class _Last(_Run):
    def value(self, walker: Walker, node: Node, parts: list[Expression]) -> Expression:
        return parts[-1] if parts else UNKNOWN


class _IfNull(_Run):
    def value(self, walker: Walker, node: Node, parts: list[Expression]) -> Expression:
        return walker.either(parts)


class _Await(_Run):
    def value(self, walker: Walker, node: Node, parts: list[Expression]) -> Expression:
        return walker.make("await", parts[-1]) if parts and parts[-1] is not UNKNOWN else UNKNOWN


class _Return(_Run):
    def value(self, walker: Walker, node: Node, parts: list[Expression]) -> Expression:
        walker.results += parts[-1:]
        return NOTHING


class _String(_Run):
    def value(self, walker: Walker, node: Node, parts: list[Expression]) -> Expression:
        return walker.value_of_type(TypeText("named", ("String",)))  # by name, for the extensions on it


class _Nothing(_Run):
    def value(self, walker: Walker, node: Node, parts: list[Expression]) -> Expression:
        return NOTHING


class _List(_Run):
    def value(self, walker: Walker, node: Node, parts: list[Expression]) -> Expression:
        if given := child_of_type(node, "type_arguments"):
            return walker.value_of_type(parse_type(f"List{walker.source.head(given)}", walker.syntax.types))
        return walker.make("builtin", "List", (), walker.either(parts[:2]))


class _Record(_Run):
    def value(self, walker: Walker, node: Node, parts: list[Expression]) -> Expression:
        return UNKNOWN if child_of_type(node, "label") else walker.make("builtin", "tuple", (), *parts[:8])


class _Cast(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        *value, cast = parts_of(node)
        value_of(walker, value)
        return read_type(walker, cast.children)


class _Qualified(Construct):
    """A dotted name in a pattern or an annotation."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        first, *rest = parts_of(node) or [node]
        value = walker.read(first) if rest else UNKNOWN
        for name in rest:
            value = walker.read_member(value, name, role)
        return value


_RUN = _Run()
_TYPES = ("class_definition", "mixin_declaration", "enum_declaration", "extension_declaration", "type_alias")

SYNTAX = Syntax(
    {
        **dict.fromkeys(("program", "class_body", "enum_body", "extension_body", "lambda_expression"), Definitions()),
        **dict.fromkeys((*_TYPES, "extension_type_declaration"), Type()),
        "type_parameter": TypeParameter("@type_identifier", "@type_bound/0"),
        "function_type": FunctionType(),
        **dict.fromkeys(("normal_parameter_type", "typed_identifier", "record_type_field"), Typed()),
        "representation_declaration": Typed(),
        "record_type": Items(),
        "function_expression": FunctionLiteral(),
        **dict.fromkeys(("initializer_list_entry", "field_initializer", "redirection"), Initializer()),
        "initialized_variable_definition": LocalVariables(),
        "pattern_variable_declaration": PatternDeclaration(),
        **dict.fromkeys(("new_expression", "const_object_expression", "constructor_invocation"), Construction()),
        **dict.fromkeys(("argument", "named_argument", "parenthesized_expression", "unary_expression"), _Last()),
        "record_literal": _Record(),
        "record_field": _Last(),
        "if_null_expression": _IfNull(),
        "await_expression": _Await(),
        "return_statement": _Return(),
        "type_cast_expression": _Cast(),
        "type_test_expression": TypeTest(),
        **dict.fromkeys(("qualified", "scoped_identifier"), _Qualified()),
        **dict.fromkeys(("if_statement", "if_element", "conditional_expression"), Condition()),
        **dict.fromkeys(("switch_statement", "switch_expression"), Switch()),
        **dict.fromkeys(("switch_statement_case", "switch_expression_case"), Case()),
        "for_loop_parts": LoopHeader(),
        "try_statement": Try(),
        **dict.fromkeys(("block", "for_statement", "for_element"), Scoped(_RUN)),
        "string_literal": _String(),
        "list_literal": _List(),
        **dict.fromkeys(("null_literal", "throw_expression"), _Nothing()),
        **dict.fromkeys(("label", "dot_shorthand", "symbol_literal", "library_name", "part_of_directive"), Ignored()),
        **dict.fromkeys(("break_statement", "continue_statement", "labeled_statement"), Ignored("@identifier")),
        **dict.fromkeys(("configurable_uri", "uri"), Ignored()),
        **dict.fromkeys(("import_specification", "library_export"), Import("@identifier")),
    },
    identifiers={"identifier", "type_identifier", "identifier_dollar_escaped", "this", "super"},
    type_identifiers={"type_identifier"},
    other=_RUN,
)
