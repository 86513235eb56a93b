"""Dart's definitions and directives. The grammar lays a definition's parts side by side, with no node around them."""

import re

from tree_sitter import Node

from repomap.languages.dart.type_arguments import without_type_arguments_of_calls
from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.source import Source, child_of_type, line_of

_TEST_CALL = re.compile(rb"(?:group|test(?:Widgets|Goldens)?|\w+Test)\s*[(<]")
_HOLDERS = (
    "method_signature",
    "declaration",
    "lambda_expression",
    "initialized_identifier_list",
    "static_final_declaration_list",
)
_BEFORE_A_NAME = frozenset(
    {"const_builtin", "final_builtin", "inferred_type", "late", "external", "type_identifier", "type_arguments", "."}
    | {"nullable_type", "function_type", "record_type", "void_type"}
)
_URI = re.compile(r"""r?["']+([^"']*)""")


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    node = definition.node
    if definition.kind == "test":
        return _TEST_CALL.match(source.data, node.start_byte) is not None
    if definition.kind == "impl":
        names = [each for each in node.children if each.type == "type_identifier"]
        is_first = definition.name_node == names[0]
        definition.name_node, definition.name = names[-1], source.text(names[-1])
        definition.owner = ".".join(map(source.text, names[:-1]))  # the prefix of an import
        return is_first
    start = node
    while (parent := start.parent) and parent.type in _HOLDERS:
        start = parent
    body = child_of_type(start, "function_body") or _next_code(start)
    if node.type.endswith("_signature") and body and body.type == "function_body":
        definition.last = body
    elif node.type.endswith("_signature"):
        definition.last = start
    while (before := start.prev_sibling) and before.type in _BEFORE_A_NAME:
        start = before
    definition.header_start = start.start_byte if start != node else 0
    if node.type == "static_final_declaration" and b"const" not in source.data[start.start_byte : node.start_byte]:
        definition.kind = "variable"
    definition.body = definition.body or child_of_type(node, "class_body")
    while (before := start.prev_sibling) and before.type == "annotation":
        start = before
    definition.first = start
    return True


def _next_code(node: Node) -> Node | None:
    following = node.next_sibling
    while following and following.is_extra:
        following = following.next_sibling
    return following


def _facts(reading: Reading) -> Facts:
    """Return the directives. An import is [line, URI, prefix, shown names, hidden names, whether it is an export]."""
    captures, source, _ = reading
    imports = []
    for node in captures["import"]:
        shown, hidden = (_combined(node, word, source) for word in ("show", "hide"))
        prefix, is_export = source.text(child_of_type(node, "identifier")), int(node.type == "library_export")
        imports += [[line_of(node), uri, prefix, shown, hidden, is_export] for uri in _uris(node, source)]
    return {
        "directives": imports,
        "parts": [[line_of(node), uri] for node in captures["part"] for uri in _uris(node, source)],
        "part_of": [[line_of(node), "".join(_uris(node, source))] for node in captures["part_of"]],
    }


def _combined(directive: Node, word: str, source: Source) -> list[str]:
    lists = (each for each in directive.children if each.type == "combinator" and child_of_type(each, word))
    return [source.text(name) for each in lists for name in each.children if name.type == "identifier"]


def _uris(node: Node, source: Source) -> list[str]:
    """Return the URI of a directive, with those that `if (dart.library.io)` may put in its place."""
    if node.type == "uri":
        return _URI.findall(source.text(node))[:1]
    return [uri for child in node.named_children if child.type.endswith("uri") for uri in _uris(child, source)]


GRAMMARS = {
    "dart": Grammar(
        "tree_sitter_dart:language",
        ("dart/symbols.scm",),
        _facts,
        _refine,
        mask=without_type_arguments_of_calls,
        unmasked_signatures=True,
        decorators={"annotation"},
    )
}
