"""Ruby's accessors, test blocks, requires and constants."""

import re

from tree_sitter import Node

from repomap.languages.computed_paths import relative_path, starts_at_own_place
from repomap.languages.dotted_names import by_scope
from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.source import Source, line_of

_ACCESSORS = frozenset({"attr_reader", "attr_writer", "attr_accessor", "has_many", "has_one", "belongs_to"})
_METHOD_MAKERS = frozenset({"define_method", "alias_method", "scope"})
_TEST_CALLS = frozenset({"it", "describe", "context", "specify", "test", "scenario", "feature", "shared_examples"})
_REQUIRE = re.compile(r"(require_relative|require|load|autoload)\b[ (]*(?::\w+,\s*)?(.*)", re.DOTALL)
_LITERAL = re.compile(r"""(?:File\.expand_path\(|Rails\.root\.join\()?["']([^"'#\n]+)["'][\s)]*""")
_INTERPOLATION = re.compile(r"#\{([^{}]*)\}")
_PATH_WORDS = frozenset({"File", "Pathname", "new", "join", "expand_path", "realpath", "absolute_path", "to_s"})
_CONSTANT_PATH = re.compile(rb"(?:::)?[A-Z]\w*(?:::[A-Z]\w*){0,12}")


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    node = definition.node
    if definition.kind == "test":
        return source.field(node, "method") in _TEST_CALLS
    if node.type == "call":
        macro = source.field(node, "method")
        definition.name = definition.name.removeprefix(":")
        definition.kind = "method" if macro in _METHOD_MAKERS else "property"
        if macro == "alias_method" and definition.name_node.prev_named_sibling:
            return False
        return macro in _ACCESSORS or macro in _METHOD_MAKERS
    if definition.name_node.type == "scope_resolution":
        definition.owner = source.field(definition.name_node, "scope").replace("::", ".").lstrip(".")
        definition.name_node = definition.name_node.child_by_field_name("name") or definition.name_node
        definition.name = source.text(definition.name_node)
    if definition.kind == "function":
        definition.body = None
        definition.header_end = (node.child_by_field_name("parameters") or definition.name_node).end_byte
        if (parent := node.parent) and parent.type != "program":
            definition.kind = "method"
    elif definition.kind in ("class", "module"):
        definition.body = None
    return True


def _require(call: Node, source: Source) -> tuple[int, str, int] | None:
    found = _REQUIRE.match(source.between(call.start_byte, min(call.end_byte, call.start_byte + 400)))
    if found is None:
        return None
    if literal := _LITERAL.fullmatch(found[2]):
        return line_of(call), "./" * found[2].startswith("Rails") + literal[1], int(found[1] == "require_relative")
    if starts_at_own_place(found[2]) or (found[1] == "require_relative" and found[2].startswith("File.join")):
        path = relative_path(_INTERPOLATION.sub(r'" \1 "', found[2]), "/", _PATH_WORDS)
        return line_of(call), path or " ".join(found[2].split()), 1
    return None


def _facts(reading: Reading) -> Facts:
    """Return the requires, declarations and constants. A require is [line, path, is relative to the file]."""
    captures, source, symbols = reading
    requires = [each for node in dict.fromkeys(captures["call"]) if (each := _require(node, source))]
    defined = {
        (symbol.name_line, symbol.qualified_name.rpartition(".")[2]) for symbol in symbols if symbol.kind != "test"
    }
    names = []
    for node in captures["use"]:
        start = node.start_byte
        if source.data[start - 2 : start] == b"::":
            start -= 2
            if re.fullmatch(rb"[\w)]", source.data[start - 1 : start]):
                continue
        if path := _CONSTANT_PATH.match(source.data, start):
            name = path[0].decode().replace("::", ".")
            if (line_of(node), name.rpartition(".")[2]) not in defined:
                names.append((line_of(node), name))
    return {
        "requires": requires,
        "declares": sorted({each.qualified_name for each in symbols if each.kind in ("class", "module", "constant")}),
        "creates": sorted(
            each.name for each in symbols if each.parent < 0 and (each.kind == "constant" or " < " in each.signature)
        ),
        "uses": by_scope(names, symbols),
    }


GRAMMARS = {
    "ruby": Grammar(
        "tree_sitter_ruby:language",
        ("ruby/symbols.scm",),
        _facts,
        _refine,
        constructors={"initialize"},
        line_comment=b"#",
        closes_with_end=True,
    )
}
