"""Kotlin's packages, imports and top-level functions."""

import re

from repomap.languages.grammar import Facts, Grammar, Reading
from repomap.languages.source import child_of_type, line_of
from repomap.languages.uses import by_scope, declared_types, dotted_names, outside_imports, without_members

_ANNOTATION_ARGUMENTS = re.compile(rb"(?m)^@[\w.]+(\([^\n]*\))$")
_ONE_LINE_BODY = re.compile(
    rb"\b(?:class|object|interface)\b[^\n{}]{0,200}\{ (?:\w+ ){0,4}(?:va[lr]|fun) [^\n]*( )\}$", re.M
)


def _mask(data: bytes) -> bytes:
    """The grammar reads `@A("x")` at the top as an expression, and wants a separator after a class's last member."""
    masked = bytearray(data)
    for match in _ANNOTATION_ARGUMENTS.finditer(data):
        if b"::class" not in match[1]:
            masked[match.start(1) : match.end(1)] = b"_" * len(match[1])
    for match in _ONE_LINE_BODY.finditer(data):
        masked[match.start(1)] = ord(";")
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
    extensions = {s.name for s in public if f".{s.name}" in s.signature and s.kind in ("function", "variable")}
    plain = {symbol.name for symbol in public if f".{symbol.name}" not in symbol.signature}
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
