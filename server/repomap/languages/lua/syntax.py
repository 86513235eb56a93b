"""Lua's functions in tables, and its requires."""

import re

from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.model import WHOLE
from repomap.languages.source import Source, line_of

_TEST_CALLS = ("it", "describe", "test", "context", "pending")
_REQUIRE = re.compile(
    rb"""(?:require\s*\(?|pcall\(\s*require\s*,)\s*(?:["']|\[\[)([\w./@-]+)(?:["']|\]\])(?!\s*\.\.)"""
)
_ALIAS = re.compile(rb"\s*=\s*(?:require\b|[A-Za-z_]\w*\.[\w.]+\n)")
_ASSIGNED = re.compile(r"(?<![\w.])(\w+)\s*=\s*$")
_MEMBER = re.compile(rb"\.(\w+)")
_DOTTED_NAME = re.compile(r"[\w.]{1,200}")


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    node, target = definition.node, definition.name_node
    if definition.kind == "test":
        return source.field(node, "name") in _TEST_CALLS
    if table := target.child_by_field_name("table"):
        member = target.child_by_field_name("field") or target.child_by_field_name("method")
        if member is None or (target.type == "bracket_index_expression" and member.type != "string"):
            return False
        definition.name_node, definition.name = member, source.text(member)
        definition.owner = source.text(table) if _DOTTED_NAME.fullmatch(source.text(table)) else ""
        if target.type == "method_index_expression":
            definition.kind = "method"
    definition.name = definition.name.strip("\"'")
    if definition.kind == "variable":
        return not _ALIAS.match(source.data, target.end_byte) and not definition.name.startswith("__")
    function = definition.value or node
    definition.header_end = (function.child_by_field_name("parameters") or target).end_byte
    return True


def _facts(reading: Reading) -> Facts:
    """Return each require as [line, module, local name or "", the member that is taken or "*"]."""
    captures, source, _ = reading
    requires = set()
    for node in captures["call"]:
        if found := _REQUIRE.match(source.data, node.start_byte):
            local = _ASSIGNED.search(source.between(node.start_byte - min(node.start_point[1], 200), node.start_byte))
            member = _MEMBER.match(source.data, node.end_byte)
            bound = local[1] if local else "", member[1].decode() if member else WHOLE
            requires.add((line_of(node), found[1].decode(), *bound))
    returned = captures["returned"]
    return {"requires": sorted(requires), "exports": {WHOLE: source.text(returned[0])} if returned else {}}


GRAMMARS = {
    "lua": Grammar(
        "tree_sitter_lua:language",
        ("lua/symbols.scm",),
        _facts,
        _refine,
        wrappers={"variable_declaration"},
        line_comment=b"--",
        closes_with_end=True,
    )
}
