"""C#'s namespaces, using directives and partial types."""

import re

from repomap.languages.dotted_names import by_scope, declared_types, dotted_names, without_members
from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.source import Source, blank, child_of_type, line_of

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(if|elif|else|endif|region|endregion|pragma|nullable)\b[^\n]*", re.MULTILINE)


def _mask(data: bytes) -> bytes:
    """Blank the directives, and all but the first branch of a conditional that splits a member, which the grammar
    cannot read.
    """
    masked = bytearray(data)
    branches: list[tuple[int, bool]] = []  # where each open branch starts, and whether to hide it
    for directive in _DIRECTIVE.finditer(data):
        masked[directive.start() : directive.end()] = blank(directive[0])
        if directive[1] == b"if":
            branches.append((directive.end(), False))
        elif directive[1] in (b"elif", b"else", b"endif") and branches:
            start, is_hidden = branches.pop()
            branch = data[start : directive.start()]
            if is_hidden:
                masked[start : directive.start()] = blank(branch)
            if directive[1] != b"endif":
                is_whole = branch.count(b"{") == branch.count(b"}") and branch.rstrip()[-1:] in b";}]"
                branches.append((directive.end(), is_hidden or not is_whole))
    return bytes(masked)


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    node = definition.node
    if node.type == "operator_declaration":
        definition.name = f"operator {definition.name}"
    elif definition.kind == "module" and (last := definition.name_node.child_by_field_name("name")):
        definition.owner = source.field(definition.name_node, "qualifier")
        definition.name_node, definition.name = last, source.text(last)
    elif node.type == "destructor_declaration":
        definition.name = f"~{definition.name}"
    elif (
        node.type == "field_declaration" and b"const " in source.data[node.start_byte : definition.name_node.start_byte]
    ):
        definition.kind = "constant"
    return True


def _facts(reading: Reading) -> Facts:
    """Return the usings, declarations and uses. A using is [line, path, alias or "", is global]."""
    captures, source, symbols = reading
    usings = [
        [
            line_of(node),
            source.text(node.named_child(node.named_child_count - 1)).removeprefix("global::").partition("<")[0],
            source.field(node, "name"),
            int(child_of_type(node, "global") is not None),
        ]
        for node in captures["import"]
        if node.named_child_count
    ]
    starts = {node.start_byte for node in captures["typed"]}
    typed = [node for node in captures["use"] if node.start_byte in starts]
    accessed = [node for node in captures["use"] if source.data.startswith((b".", b"(", b"<"), node.end_byte)]
    names = [*dotted_names(reading, typed), *without_members(dotted_names(reading, accessed), symbols)]
    for line, name in dotted_names(reading, captures["attribute"]):
        names.append((line, name if name.endswith("Attribute") else name + "Attribute"))
    # The members of a partial type tell which of its files is meant.
    members = {
        symbol.qualified_name
        for symbol in symbols
        if symbol.parent >= 0 and symbol.kind != "constructor" and "partial " in symbols[symbol.parent].signature
    }
    types = declared_types(symbols)
    return {
        "usings": usings,
        "declares": sorted({*types, *members}),
        "uses": by_scope(names, symbols),
    }


GRAMMARS = {
    "csharp": Grammar(
        "tree_sitter_c_sharp:language",
        ("csharp/symbols.scm",),
        _facts,
        _refine,
        mask=_mask,
        decorators={"attribute_list"},
    )
}
