"""Kotlin's packages, imports and top-level functions."""

import re

from repomap.languages.dotted_names import by_scope, declared_types, dotted_names, outside_imports, without_members
from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.source import Source, blank, child_of_type, line_of

_SOFT_KEYWORDS = b"abstract|dynamic|external|final|internal|open|override|private|protected|public|sealed"
_TYPE_KEYWORD = re.compile(rb"(?:(enum)|\w+) (?:class|object|(interface)) (?=\w)")
_JVM_NAME = re.compile(rb'@file:(?:\[\s*)?JvmName\("(\w+)"')
# Valid code that the grammar misreads: each pattern's group, and the byte that stands in for it.
_MISREAD = (
    # an annotation's arguments, as a call
    (re.compile(rb'(?m)^@[\w.]+(\((?![^\n]*::class)(?:"[^"\n]*+"|[^()\n]|\([^()\n]*+\))*+\))(?=\s)'), b"_"),
    (re.compile(rb"(?m)^[ \t]+(g)et(?: \{|\([^)])"), b"_"),  # a call of get(), as the getter of the line above
    (re.compile(rb"(?m)^((?:@.*\n)?(?:(?!class )\w+ ){1,3})constructor\("), b" "),  # a primary constructor's modifiers
    (re.compile(rb'[\s(](\$\$)"'), b" "),  # a multi-dollar string
    (re.compile(rb'\$\$"[^"\n$]{0,200}+(\$\{[^"\n]*+)'), b"_"),  # in which `${` is plain text
    # a modifier that starts a statement as a name, and a suspending lambda
    (re.compile(rb"(?m)(?:^|[{;]|->)[ \t]*+(?=(?:%b)(?:[(.\[]|\?\.|!!| [-+*/]?= | \{))(\w)" % _SOFT_KEYWORDS), b"_"),
    (re.compile(rb"\b(s)uspend \{"), b"_"),
    # the one modifier of an annotated function, as the left side of an infix call
    (re.compile(rb"(?m)^@.{1,300}\n([a-z]+) fun "), b" "),
    (re.compile(rb"(,)\s*+>"), b" "),  # a comma after the last type argument
    (re.compile(rb"[=(] ?(\[\])"), b"_"),  # an empty array in an annotation
    # a guard in `when`
    (re.compile(rb"(?m)^[ \t]*+(?:!?i[sn] [^\n{}=]{1,99}?|[\w.]++)( if [^\n{}]{1,200}?) ->"), b" "),
    # context parameters
    (
        re.compile(rb'(?m)^[ \t]*+(?:\w+ )?(context\([^\n{}"]{1,200}?\))\s++(?=@|(?:\w+ ){0,4}(?:fun|va[lr]|class)\b)'),
        b" ",
    ),
    # an explicit backing field
    (re.compile(rb"\bval \w+: [^\n={}]{1,200}\n[ \t]++(field(?:: [^\n=]{1,200}?)?) ="), b" "),
    # the last member of a class on one line, which needs a separator
    (re.compile(rb"(?m)\b(?:class|object|interface) [^\n{}]{0,99}\{ (?:\w+ )*(?:va[lr]|fun) .{0,200}( )\}$"), b";"),
)


def _mask(data: bytes) -> bytes:
    masked = bytearray(data)
    for pattern, filler in _MISREAD:
        for match in pattern.finditer(data):
            masked[match.start(1) : match.end(1)] = blank(match[1]).replace(b" ", filler)
    return bytes(masked)


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    """Return whether to keep a definition.

    After an annotation, the grammar takes `data object Empty` for an infix call.
    """
    if definition.node.type != "infix_expression":
        return True
    if not (keyword := _TYPE_KEYWORD.match(source.data, definition.node.start_byte)):
        return False
    name = definition.node.descendant_for_byte_range(keyword.end(), keyword.end() + 1) or definition.name_node
    definition.name_node, definition.name = name, source.text(name)
    definition.kind = "enum" if keyword[1] else "interface" if keyword[2] else "class"
    definition.first, definition.header_end = definition.node.parent, name.end_byte
    return True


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
        "jvm_name": found[1].decode() if (found := _JVM_NAME.search(source.data)) else "",
    }


GRAMMARS = {
    "kotlin": Grammar(
        "tree_sitter_kotlin:language",
        ("kotlin/symbols.scm",),
        _facts,
        _refine,
        mask=_mask,
        unmasked_signatures=True,
        decorators={"annotation"},
    )
}
