"""From a grammar's tree to the neutral one. The grammars name their nodes so much alike that one table serves."""

import re
from collections.abc import Callable, Iterable, Sequence

from tree_sitter import Node as Syntax

from repomap.languages.grammar import Grammar
from repomap.languages.neutral import nodes
from repomap.languages.neutral.nodes import NOTHING, Node
from repomap.languages.neutral.refined_nodes import KeyedLoop, OnFlag, Subscript
from repomap.languages.source import Source, child_of_type, last_line_of, line_of
from repomap.languages.trees import Deadline, parse_tree

_LEVELS_AT_ONCE = 40  # each takes several frames of Python's stack
_ANNOTATIONS = frozenset({"decorator", "annotation", "marker_annotation", "attribute_item"})
_ANNOTATION_LISTS = frozenset({"modifiers", "attribute_list", "attribute_group"})
_ARGUMENT_LISTS = ("arguments", "argument_list", "value_arguments", "attribute_argument_list", "token_tree")
_PARAMETER_LISTS = ("function_value_parameters", "lambda_parameters")
_TRAILING_BLOCKS = ("annotated_lambda", "do_block")
_BASE_LISTS = ("base_list", "base_clause", "super_interfaces", "class_heritage", "delegation_specifiers")
_STRING_MARKS = frozenset({"string_start", "string_end", "interpolation_start", "interpolation_quote"})
_PAIR_SIGNS = frozenset({"=", "=>", ":"})
_DEFAULT_OPERATORS = frozenset({"or", "||", "??", "?:"})
_DOTTED = re.compile(r"[A-Za-z_$][\w$]*(?:(?:\.|::|\\)\w+)*")
_FLAG = re.compile(r"\(?\s*(!\s*|not\s+)?(\$?\w+)\s*\)?")
_SEPARATOR = re.compile(r"\.|::|\\")
_TYPE_WORDS = frozenset({"mut", "dyn", "impl", "extends", "implements", "final"})


def lower(grammar: Grammar, text: str) -> Node:
    """Return the neutral tree of `text`. Raises CutShortError as a parse does."""
    grammar = grammar.for_text(text)
    source = Source(text, grammar.mask_for_uses or grammar.mask)
    return _Lowering(grammar, source).whole([parse_tree(grammar.language, source.masked, Deadline())])


def dotted(name: str) -> Node:
    """Return the node for a name such as `a.b`, `a::b` or `\\A\\B`."""
    first, *rest = _SEPARATOR.split(name.lstrip("\\:"))
    node: Node = nodes.Name(first)
    for part in rest:
        node = nodes.Member(node, part)
    return node


def _field(syntax: Syntax, *names: str) -> Syntax | None:
    return next(filter(None, map(syntax.child_by_field_name, names)), None)


def _parts(syntax: Syntax) -> list[Syntax]:
    return [child for child in syntax.named_children if not child.is_extra]


def _first(syntax: Syntax) -> Syntax | None:
    return syntax.named_child(0) if syntax.named_child_count else None


class _Lowering:
    def __init__(self, grammar: Grammar, source: Source) -> None:
        self._grammar, self._source, self._text, self._head = grammar, source, source.text, source.head
        self._depth = 0
        self._ahead: list[Syntax] = []
        self._lowered: dict[Syntax, Node] = {}

    def whole(self, statements: Sequence[Syntax]) -> Node:
        """Lower code of any depth. The parts that lie too deep are lowered first, and then those above them again."""
        while True:
            node = self._statements(statements)
            if not self._ahead:
                return node
            while count := len(self._ahead):
                part = self.node(self._ahead[-1])
                if len(self._ahead) == count:
                    self._lowered[self._ahead.pop()] = part

    def node(self, syntax: Syntax | None) -> Node:
        if syntax is None:
            return NOTHING
        if self._depth >= _LEVELS_AT_ONCE:
            if syntax not in self._lowered:
                self._ahead.append(syntax)
            return self._lowered.get(syntax, NOTHING)
        self._depth += 1
        node = _BY_TYPE.get(syntax.type, _Lowering.block)(self, syntax)
        self._depth -= 1
        return node

    def block(self, syntax: Syntax) -> Node:
        return self._statements(_parts(syntax))

    def _statements(self, children: Iterable[Syntax]) -> Node:
        parts: list[Node] = []
        annotations: list[nodes.Call] = []  # some grammars put them before their definition, not in it
        for child in children:
            if child.type in _ANNOTATIONS:
                annotations += self._annotations([child])
            elif (part := self.node(child)) is not NOTHING:
                if isinstance(part, nodes.Function | nodes.Class):
                    part.annotations[:0] = annotations
                annotations = []
                parts.append(part)
        return nodes.Block(parts) if len(parts) > 1 else parts[0] if parts else NOTHING

    def conditional(self, syntax: Syntax) -> Node:
        condition, body = _field(syntax, "condition"), _field(syntax, "consequence", "body")
        flag = _FLAG.fullmatch(self._head(condition)) if condition else None
        if not flag or not body or _field(syntax, "initializer"):
            return nodes.Conditional(self.block(syntax))
        first = self.node(body)
        others = self._statements(each for each in _parts(syntax) if each not in (condition, body))
        is_negated = bool(flag[1]) != syntax.type.startswith("unless")
        return OnFlag(nodes.Block([first, others]), flag[2], *((others, first) if is_negated else (first, others)))

    def regex(self, syntax: Syntax) -> Node:
        pattern = nodes.Text(self._text(_field(syntax, "pattern") or _first(syntax)))
        return nodes.Call(nodes.Name("RegExp"), nodes.Collection([pattern]), line_of(syntax))

    def element(self, syntax: Syntax) -> Node:
        """Return JSX as a call of its tag, with the attributes as keywords and the children as arguments."""
        tag = _field(syntax, "open_tag") or syntax
        name, given = _field(tag, "name"), nodes.Collection()
        for each in [*tag.children_by_field_name("attribute"), *(_parts(syntax)[1:-1] if tag != syntax else ())]:
            if each.type == "jsx_attribute":
                key, *value = _parts(each)
                given.pairs.append((self._text(key), self.node(value[0]) if value else nodes.Name("true")))
            else:  # of `{a && <B />}` or `{a ? <B /> : <C />}`, each part may be a child
                child = self.node(each)
                parts = child.parts if type(child) is nodes.Block else [child]
                given.items += (part for part in parts if part is not NOTHING)
        return nodes.Call(dotted(self._text(name) or "Fragment"), given, line_of(syntax))

    def nothing(self, syntax: Syntax) -> Node:
        return NOTHING

    def first(self, syntax: Syntax) -> Node:
        return self.node(_first(syntax))

    def name(self, syntax: Syntax) -> Node:
        return dotted(self._text(syntax))

    def symbol(self, syntax: Syntax) -> Node:
        return nodes.Text(self._text(syntax).strip(": \n"))

    def string(self, syntax: Syntax) -> Node:
        parts: list[Node] = []
        for child in syntax.named_children:
            if child.type.endswith(("_content", "_fragment", "escape_sequence")):
                text = self._text(child)
                if parts and parts[-1] == nodes.Text("$") and (word := re.match(r"\w+", text)):
                    parts[-1], text = nodes.Name(word[0]), text[word.end() :]
                parts.append(nodes.Text(text))
            elif child.type not in _STRING_MARKS:
                parts.append(self.node(child))
        return parts[0] if len(parts) == 1 and isinstance(parts[0], nodes.Text) else nodes.Concatenation(parts)

    def binary(self, syntax: Syntax) -> Node:
        left, right = self.node(_field(syntax, "left")), self.node(_field(syntax, "right"))
        operator = self._text(_field(syntax, "operator"))
        if operator in ("+", ".", "<>"):
            return nodes.Concatenation([left, right])
        if operator == ">" and isinstance(right, nodes.Function) and isinstance(left, nodes.Block) and left.parts:
            callee, *types = left.parts[:2]  # `get<Type> { }`, which Kotlin's grammar takes for comparisons
            return nodes.Call(callee, nodes.Collection([*types, right]), right.line)
        if operator == "<-":
            return nodes.Assignment(left, right)
        return nodes.Default(left, right) if operator in _DEFAULT_OPERATORS else nodes.Block([left, right, NOTHING])

    def member(self, syntax: Syntax) -> Node:
        parts = _parts(syntax)
        if len(parts) < 2:
            return self.block(syntax)
        if syntax.type == "class_constant_access_expression" and self._text(parts[-1]) == "class":
            return self.node(parts[0])
        return nodes.Member(self.node(parts[0]), self._text(parts[-1]).partition("<")[0])

    def subscript(self, syntax: Syntax) -> Node:
        owner, *keys = [*map(self.node, _parts(syntax)), NOTHING]
        key = keys[0] if keys else NOTHING
        if isinstance(key, nodes.Text):
            return nodes.Member(owner, key.value)
        return Subscript([owner, NOTHING], owner, key)

    def call(self, syntax: Syntax) -> Node:
        owner, name = _field(syntax, "object", "scope", "receiver"), _field(syntax, "name", "method")
        head = name or _field(syntax, "function", "target", "constructor", "type", "macro") or _first(syntax)
        callee = nodes.Member(self.node(owner), self._text(name)) if owner else self.node(head)
        listed = _field(syntax, "arguments", "parameters") or child_of_type(syntax, *_ARGUMENT_LISTS)
        line = line_of(listed or name or syntax)
        if listed is None and isinstance(callee, nodes.Call):  # a block after the parentheses
            call = callee
        else:
            call = nodes.Call(callee, self.collection(listed) if listed else nodes.Collection(), line)
        if block := _field(syntax, "block") or child_of_type(syntax, *_TRAILING_BLOCKS):
            call.arguments.items.append(self.function(child_of_type(block, "lambda_literal") or block))
        return call

    def collection(self, syntax: Syntax) -> nodes.Collection:
        if syntax.type == "token_tree":
            return self._tokens(syntax)
        found = nodes.Collection()
        for child in _parts(syntax):
            if child.type == "keywords":
                found.pairs += self.collection(child).pairs
            elif pair := self._pair(child):
                found.pairs.append(pair)
            else:
                found.items.append(self.node(child))
        return found

    def _pair(self, syntax: Syntax) -> tuple[str, Node] | None:
        if syntax.type == "shorthand_property_identifier":
            return self._text(syntax), self.name(syntax)
        if syntax.type == "method_definition":
            return self._text(_field(syntax, "name")), self.node(syntax)
        if not syntax.type.endswith(("pair", "argument", "element_initializer", "keyed_element")):
            return None
        parts = _parts(syntax)
        if len(parts) == 2 and (syntax.type == "pair" or any(each.type in _PAIR_SIGNS for each in syntax.children)):
            return self._text(parts[0]).strip(": \n").strip("\"'"), self.node(parts[1])
        return None

    def _tokens(self, syntax: Syntax) -> nodes.Collection:
        """Return the arguments of a macro, of which only literals and paths are understood."""
        groups: list[list[Syntax]] = [[]]
        for token in syntax.children[1:-1]:
            if token.type == ",":
                groups.append([])
            elif not token.is_extra:
                groups[-1].append(token)
        found = nodes.Collection()
        for group in filter(None, groups):
            if len(group) == 3 and group[1].type == "=":
                found.pairs.append((self._text(group[0]), self.node(group[2])))
            elif _DOTTED.fullmatch(text := "".join(map(self._head, group))):
                found.items.append(dotted(text))
            else:
                found.items.append(self.node(group[0]) if len(group) == 1 else NOTHING)
        return found

    def typed_collection(self, syntax: Syntax) -> Node:
        body = _field(syntax, "body")
        found = self.collection(body) if body else nodes.Collection()
        found.type = self.node(_field(syntax, "type", "name"))
        return found

    def function(self, syntax: Syntax) -> Node:
        listed = _field(syntax, "parameters", "parameter") or child_of_type(syntax, *_PARAMETER_LISTS)
        body = _field(syntax, "body") or child_of_type(syntax, "function_body")
        receiver, grammar, source = _field(syntax, "receiver"), self._grammar, self._source
        return nodes.Function(
            self._text(_field(syntax, "name")),
            self._parameters(listed) if listed else (),
            next(iter(self._parameters(receiver)), None) if receiver else None,
            self._annotations(syntax.children),
            line_of(syntax),
            last_line_of(syntax),
            lambda: _Lowering(grammar, source).whole([body] if body else [it for it in _parts(syntax) if it != listed]),
        )

    def _parameters(self, listed: Syntax) -> list[nodes.Parameter]:
        found: list[nodes.Parameter] = []
        for each in _parts(listed) or [listed] * (listed.type == "identifier"):
            declared = _field(each, "type") or child_of_type(each, "user_type")
            names = each.children_by_field_name("name") or [_field(each, "pattern") or _first(each) or each]
            type_name = next(iter(self._type_names(declared)), "")
            default = self.node(_parts(each)[-1]) if child_of_type(each, "=") else None
            found += (nodes.Parameter(self._text(name).removeprefix("mut "), type_name, default) for name in names)
        return found

    def _type_names(self, syntax: Syntax | None) -> list[str]:
        text = re.sub(r"<[^<>]*>|\[[^\[\]]*\]|\w+\s*=[^,]*", "", self._head(syntax)) if syntax else ""
        return [name for name in _DOTTED.findall(text) if name not in _TYPE_WORDS]

    def _annotations(self, children: Iterable[Syntax]) -> list[nodes.Call]:
        found: list[nodes.Call] = []
        for child in children:
            if child.type in _ANNOTATION_LISTS or child.type == "attribute_item":
                found += self._annotations(child.named_children)
            elif child.type in _ANNOTATIONS or child.type == "attribute":
                is_call = child.type == "attribute" or _field(child, "name")
                node = self.call(child) if is_call else self.block(child)
                if isinstance(node, nodes.Name | nodes.Member) and "(" in self._text(child):  # masked as one name
                    node = lower(self._grammar, self._text(child).lstrip("@"))
                found.append(
                    node if isinstance(node, nodes.Call) else nodes.Call(node, nodes.Collection(), line_of(child))
                )
        return found

    def class_(self, syntax: Syntax) -> Node:
        lists = [_field(syntax, "superclasses", "superclass"), *(c for c in syntax.children if c.type in _BASE_LISTS)]
        return nodes.Class(
            self._text(_field(syntax, "name", "type")).partition("<")[0],
            [name for each in lists for name in self._type_names(each)],
            self._annotations(syntax.children),
            line_of(syntax),
            self.node(_field(syntax, "body") or child_of_type(syntax, "class_body")),
        )

    def assignment(self, syntax: Syntax) -> Node:
        if element := child_of_type(syntax, "property_element"):
            return nodes.Assignment(self.node(_field(element, "name")), self.node(_field(element, "default_value")))
        parts = [each for each in _parts(syntax) if each.type not in _ANNOTATION_LISTS]
        left = _field(syntax, "left", "name", "pattern", "property") or next(iter(parts), None)
        right = _field(syntax, "right", "value") or (parts[-1] if child_of_type(syntax, "=") else None)
        if left is None or right is None:
            return NOTHING
        is_list = left.type in ("expression_list", "variable_declaration")
        target = self.first(left) if is_list else self.node(left)
        value = self.first(right) if right.type == "expression_list" else self.node(right)
        if isinstance(value, nodes.Function) and isinstance(target, nodes.Name | nodes.Member):
            value.name = value.name or target.name
        is_addition = self._text(_field(syntax, "operator")) in ("+=", ".=")
        return nodes.Assignment(target, nodes.Concatenation([target, value]) if is_addition else value)

    def pattern(self, syntax: Syntax) -> Node:
        pairs = ((_field(each, "key") or each, _field(each, "value") or each) for each in _parts(syntax))
        return nodes.Collection(pairs=[(self._text(key), nodes.Name(self._text(value))) for key, value in pairs])

    def loop(self, syntax: Syntax) -> Node:
        header = child_of_type(syntax, "range_clause") or syntax
        left, right = _field(header, "left"), _field(header, "right")
        if left is None or right is None:
            return self.block(syntax)
        *keys, target = map(self.node, _parts(left) if left.type == "expression_list" else [left])
        items, body = self.node(right), self.node(_field(syntax, "body"))
        return KeyedLoop(target, items, body, keys[0]) if keys else nodes.Loop(target, items, body)

    def return_(self, syntax: Syntax) -> Node:
        value = _first(syntax)
        return nodes.Return(self.first(value) if value and value.type == "expression_list" else self.node(value))

    def export(self, syntax: Syntax) -> Node:
        inner = self.block(syntax)
        return nodes.Assignment(nodes.Name(nodes.DEFAULT_EXPORT), inner) if child_of_type(syntax, "default") else inner


_TYPES: dict[Callable[[_Lowering, Syntax], Node], str] = {
    _Lowering.nothing: "import_statement import_from_statement import_declaration use_declaration using_directive "
    "namespace_use_declaration import package_declaration package_clause type_declaration type_alias_declaration "
    "type_arguments type_annotation",
    _Lowering.element: "jsx_element jsx_self_closing_element",
    _Lowering.regex: "regex",
    _Lowering.first: "as_expression satisfies_expression generic_function generic_name generic_type user_type",
    _Lowering.name: "identifier type_identifier constant name qualified_name variable_name alias this self "
    "property_identifier relative_scope scoped_type_identifier qualified_type instance_variable crate super true false",
    _Lowering.symbol: "simple_symbol atom",
    _Lowering.string: "string template_string interpreted_string_literal raw_string_literal string_literal "
    "encapsed_string interpolated_string_expression verbatim_string_literal concatenated_string bare_symbol "
    "bare_string",
    _Lowering.binary: "binary_operator binary_expression boolean_operator binary",
    _Lowering.member: "attribute member_expression selector_expression field_access navigation_expression "
    "member_access_expression scope_resolution class_constant_access_expression field_expression scoped_identifier "
    "dot method_reference",
    _Lowering.subscript: "subscript subscript_expression index_expression element_reference",
    _Lowering.call: "call call_expression new_expression method_invocation object_creation_expression "
    "invocation_expression member_call_expression scoped_call_expression function_call_expression macro_invocation "
    "constructor_invocation",
    _Lowering.collection: "list tuple set dictionary array object hash symbol_array string_array literal_value "
    "element_value_array_initializer collection_literal array_creation_expression array_expression "
    "initializer_expression pattern_list tuple_pattern array_pattern",
    _Lowering.typed_collection: "composite_literal struct_expression",
    _Lowering.function: "function_definition function_declaration method_declaration method_definition function_item "
    "arrow_function function_expression func_literal lambda lambda_expression lambda_literal anonymous_function "
    "closure_expression method local_function_statement constructor_declaration",
    _Lowering.class_: "class_definition class_declaration abstract_class_declaration interface_declaration "
    "object_declaration impl_item class",
    _Lowering.assignment: "assignment augmented_assignment assignment_expression augmented_assignment_expression "
    "variable_declarator short_var_declaration assignment_statement const_spec var_spec property_declaration "
    "const_element let_declaration const_item static_item public_field_definition field_definition enum_assignment",
    _Lowering.pattern: "object_pattern",
    _Lowering.conditional: "if_statement if_expression if unless if_modifier unless_modifier",
    _Lowering.loop: "for_statement for_in_statement",
    _Lowering.return_: "return_statement return_expression",
    _Lowering.export: "export_statement",
}
_BY_TYPE = {name: method for method, names in _TYPES.items() for name in names.split()}
