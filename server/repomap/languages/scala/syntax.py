"""Scala's packages, imports and test blocks."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from repomap.languages.dotted_names import by_scope, declared_types, dotted_names, without_members
from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.source import Source, line_of

_TEST_CALL = re.compile(rb"(?:test|it|describe|property|scenario|suite)\(")
_TEST_WORDS = ("in", "should", "must", "when", ">>", "-")


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    node = definition.node
    if definition.kind == "test":
        return bool(_TEST_CALL.match(source.data, node.start_byte)) or source.field(node, "operator") in _TEST_WORDS
    return True


def _facts(reading: Reading) -> Facts:
    captures, source, symbols = reading
    objects = [symbol.qualified_name for symbol in symbols if symbol.kind == "module"]
    top = [symbol.name for symbol in symbols if symbol.parent < 0 and symbol.kind != "test"]
    return {
        "packages": [source.text(node) for node in captures["package"]],
        "imports": [[line_of(node), *each] for node in captures["import"] for each in _import_paths(node, source)],
        "declares": sorted({*declared_types(symbols), *objects, *top}),
        "uses": by_scope(without_members(dotted_names(reading, captures["use"]), symbols), symbols),
    }


def _import_paths(node: Node, source: Source) -> Iterator[tuple[str, str]]:
    prefix: list[str] = []
    for child in node.children[1:]:
        if child.type in ("identifier", "operator_identifier"):
            prefix.append(source.text(child).strip("`"))
        elif child.type == "," and prefix:
            yield ".".join(prefix), ""
            prefix = []
        elif child.is_named and not child.is_extra:
            for item in child.named_children if child.type == "namespace_selectors" else [child]:
                if item.type == "namespace_wildcard":
                    yield ".".join(prefix), "*"
                elif not item.is_extra and (alias := source.field(item, "alias")) != "_":
                    yield ".".join([*prefix, source.field(item, "name") or source.text(item)]), alias
            prefix = []
    if prefix:
        yield ".".join(prefix), ""


GRAMMARS = {
    "scala": Grammar(
        "tree_sitter_scala:language",
        ("scala/symbols.scm",),
        _facts,
        _refine,
        decorators={"annotation"},
        constructors={"this"},
    )
}
