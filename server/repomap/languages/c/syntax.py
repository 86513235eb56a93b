"""Find the name in a C or C++ declarator, and tell what it declares."""

import re

from tree_sitter import Node

from repomap.languages.c.modules import module_facts, without_module_syntax
from repomap.languages.c.preprocessor import mask
from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.source import Source, line_of

_MACRO_HEAD = re.compile(
    rb"([A-Z]+_[A-Z0-9_]+|TEST|BENCHMARK|SCENARIO)"
    rb'\s*\(\s*"?((?<=")[^"\n]+|\w+)(?:,\s*(\w+))?[^{};]{0,300}\{'
)
_TEST_MACRO = re.compile(rb"(?:[A-Z]+_)*(?:TEST|BENCHMARK|SCENARIO)(?:_[A-Z]+)*")
_KEYWORDS = frozenset({"if", "else", "for", "while", "switch", "return", "catch", "do", "void", "int", "const", "auto"})
_UNNAMED_FIELD = ("reference_declarator", "parenthesized_declarator", "attributed_declarator")
_FILE_LEVEL = ("translation_unit", "declaration_list", "field_declaration_list", "template_declaration", "ERROR")


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    node = definition.node
    if node.type == "declaration" and not ((parent := node.parent) and parent.type in _FILE_LEVEL):
        return False
    if definition.kind == "function" and (macro := _MACRO_HEAD.match(source.masked, node.start_byte)):
        return _name_by_macro(definition, macro, source)
    function = _find_name(definition, source)
    if function and (written := source.field(node, "type")).endswith("::operator"):  # a conversion, outside its class
        definition.name = f"operator {definition.name}"
        definition.owner = written.removesuffix("::operator").partition("<")[0].replace("::", ".")
    if definition.kind in ("variable", "property"):
        if function:
            definition.kind = "function"
            # FOO(x); has no type: it calls a macro.
            if definition.name.isupper():
                return False
        definition.is_stub = bool(function) or source.data.startswith(b"extern ", node.start_byte)
    if definition.kind == "function":
        return function is not None and _refine_function(definition)
    if node.type.endswith("_specifier") and (parent := node.parent) and parent.type == "type_definition":
        # typedef struct tag { … } name; is one symbol, unless the tag is another name to search for.
        return source.field(parent, "declarator") != definition.name
    if node.type == "type_definition":
        tagged = node.child_by_field_name("type")
        tag = source.field(tagged, "name") if tagged else ""
        if tag and tag != definition.name and definition.body:
            definition.kind = "type"
        definition.is_stub = tag == definition.name and not definition.body
    return definition.name not in _KEYWORDS and definition.name_node.type != "structured_binding_declarator"


def _find_name(definition: MatchedDefinition, source: Source) -> Node | None:
    """Set the name and the owner. Return the function declarator, if it declares a function and not a pointer."""
    node, function, owners = definition.name_node, None, []
    while node.type != "operator_cast":
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        if node.type in _UNNAMED_FIELD and node.named_child_count:
            inner = node.named_child(0 if node.type == "attributed_declarator" else node.named_child_count - 1)
        if inner is None:
            break
        if node.type == "qualified_identifier":
            owners.append(source.field(node, "scope").partition("<")[0])
        elif node.type.endswith("_declarator") and node.type != "parenthesized_declarator":
            function = node if node.type == "function_declarator" else None
        node = inner
    definition.name_node, definition.name = node, " ".join(source.text(node).split()).replace("::", ".")
    definition.owner = ".".join(filter(None, owners))
    if node.type == "operator_cast":
        definition.name = definition.name.partition("(")[0]
        return node
    return function


def _refine_function(definition: MatchedDefinition) -> bool:
    name, node = definition.name, definition.node
    if node.child_by_field_name("type") or name.startswith(("~", "operator")):
        definition.kind = "method" if definition.owner else "function"
    elif definition.owner or _is_in_class(node):
        definition.kind = "constructor"
    elif definition.is_stub:
        return False
    return name not in _KEYWORDS


def _name_by_macro(definition: MatchedDefinition, macro: re.Match[bytes], source: Source) -> bool:
    """Name a block such as TEST(suite, name) { … }, and return whether it defines it: in a function, it is a loop."""
    node = definition.node
    is_test = _TEST_MACRO.fullmatch(macro[1]) is not None
    start, end = macro.span(3 if is_test and macro[3] else 2)
    definition.name_node = node.descendant_for_byte_range(start, end) or node
    definition.name, definition.kind = source.between(start, end), "test" if is_test else "function"
    definition.owner = macro[2].decode("utf-8", "replace") if is_test and macro[3] else ""
    return (parent := node.parent) is not None and parent.type != "compound_statement"


def _is_in_class(node: Node) -> bool:
    parent = node.parent
    if parent and parent.type == "template_declaration":
        parent = parent.parent
    return parent is not None and parent.type == "field_declaration_list"


def _facts(reading: Reading) -> Facts:
    includes = ((line_of(node), reading.source.field(node, "path")) for node in reading.captures["import"])
    facts = module_facts(reading.source.data)
    return facts | {"includes": [[line, path] for line, path in includes if path.startswith(('"', "<"))]}


def _mask(data: bytes) -> bytes:
    return without_module_syntax(mask(data))


def _grammar(wheel: str, queries: tuple[str, ...]) -> Grammar:
    return Grammar(
        wheel,
        queries,
        _facts,
        _refine,
        mask=_mask,
        wrappers={"template_declaration", "friend_declaration"},
    )


GRAMMARS = {
    "c": _grammar("tree_sitter_c:language", ("c/c.scm",)),
    "cpp": _grammar("tree_sitter_cpp:language", ("c/c.scm", "c/cpp.scm")),
}
