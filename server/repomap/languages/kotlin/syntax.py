"""Kotlin's packages, imports and top-level functions."""

import re

from repomap.languages.dotted_names import by_scope, declared_types, dotted_names, outside_imports, without_members
from repomap.languages.grammar import Facts, Grammar, Reading
from repomap.languages.source import blank, child_of_type, line_of

# Valid code that the grammar misreads: each pattern's group, and the byte that stands in for it.
_MISREAD = (
    (re.compile(rb"(?m)^@[\w.]+(\((?![^\n]*::class)[^\n]*\))$"), b"_"),  # an annotation's arguments, as a call
    (re.compile(rb"(?m)^[ \t]+(g)et(?: \{|\([^)])"), b"_"),  # a call of get(), as the getter of the line above
    (re.compile(rb"(?m)^((?:@.*\n)?(?:\w+ ){1,3})constructor\("), b" "),  # a primary constructor's modifiers
    (re.compile(rb'[\s(](\$\$)"'), b" "),  # a multi-dollar string
    # the last member of a class on one line, which needs a separator
    (re.compile(rb"(?m)\b(?:class|object|interface) [^\n{}]{0,99}\{ (?:\w+ )*(?:va[lr]|fun) .{0,200}( )\}$"), b";"),
)


def _mask(data: bytes) -> bytes:
    masked = bytearray(data)
    for pattern, filler in _MISREAD:
        for match in pattern.finditer(data):
            masked[match.start(1) : match.end(1)] = blank(match[1]).replace(b" ", filler)
    return bytes(masked)


def _facts(reading: Reading) -> Facts:
    captures, source, symbols = reading
    imports = []
    for node in captures["import"]:
        alias = "*" if child_of_type(node, "*") else source.text(child_of_type(node, "identifier"))
        imports.append(
            [line_of(node), source.text(child_of_type(node, "qualified_identifier")).replace("`", ""), alias]
        )
    names = list(without_members(dotted_names(reading, captures["use"]), symbols))
    bound = {source.text(node) for node in captures["local"]} | {symbol.name for symbol in symbols}
    members: dict[str, int] = {}
    for node in outside_imports(reading, captures["use"]):
        name = source.text(node)
        if name[:1].islower() and name not in bound:
            is_call = source.data.startswith((b"(", b" {", b"<"), node.end_byte)
            if is_call and source.data[node.start_byte - 1 : node.start_byte] != b".":
                names.append((line_of(node), name))
            else:
                members.setdefault(name, line_of(node))
    public = [symbol for symbol in symbols if symbol.parent < 0 and not symbol.signature.startswith("private ")]
    lines = source.between(0, len(source.data)).split("\n")
    with_receiver = {symbol for symbol in public if lines[symbol.name_line - 1].endswith(".", 0, symbol.name_column)}
    extensions = {symbol.name for symbol in with_receiver}
    plain = {symbol.name for symbol in public if symbol not in with_receiver}
    nested = declared_types([symbol for symbol in symbols if symbol.parent >= 0])
    return {
        "packages": [source.text(child_of_type(node, "qualified_identifier")) for node in captures["package"]],
        "imports": imports,
        "declares": sorted({*plain, *nested}),
        "extensions": sorted(extensions),
        "private": sorted({symbol.name for symbol in symbols if symbol.parent < 0} - plain - extensions),
        "uses": by_scope(names, symbols),
        "members": members,
    }


GRAMMARS = {
    "kotlin": Grammar(
        "tree_sitter_kotlin:language",
        ("kotlin/symbols.scm",),
        _facts,
        mask=_mask,
        decorators={"annotation"},
        calls={"call_expression": ""},
        member_operators=(b".", b"::"),
    )
}
