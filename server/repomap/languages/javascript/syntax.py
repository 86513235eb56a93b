"""What JavaScript and TypeScript count as a definition."""

import re
from collections.abc import Callable
from dataclasses import replace

from repomap.languages.grammar import Grammar, MatchedDefinition
from repomap.languages.javascript.astro import is_local, with_astro_template
from repomap.languages.javascript.components import (
    scripts_only,
    with_front_matter,
    with_svelte_template,
    with_vue_template,
)
from repomap.languages.javascript.flow import as_typescript, is_flow
from repomap.languages.javascript.imports import import_facts
from repomap.languages.source import Source, blank

_TEST_CALL = re.compile(rb"(?:Deno\.|t\.)?(?:[xf]?(?:it|describe)|test|suite|context|specify|bench)\b")
_EXPORTS = ("exports", "module.exports", "this", "window", "globalThis")
_DOTTED_NAME = re.compile(r"[\w$.]{1,200}")
_REQUIRED = re.compile(rb"\s*=\s*(?:require|await import)\(")
# What TypeScript's grammar lacks: the variance of a type parameter, and `export type *`.
_NEWER_SYNTAX = re.compile(
    rb"([<,]\s*+|export (?=type \*))(?:((?:in |out )++)(?=[A-Z]\w*+(?: extends| =|[,>]))|(type )(?=\*))"
)


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    node = definition.node
    if definition.kind == "test":
        return _TEST_CALL.match(source.data, node.start_byte) is not None
    definition.name = definition.name.strip("\"'")
    if node.type in ("function_expression", "generator_function", "class"):
        parent = node.parent
        is_assigned = parent and parent.type in ("variable_declarator", "pair", "public_field_definition")
        if parent and parent.type == "assignment_expression":
            target = source.field(parent, "left")
            is_assigned = node.type != "class" and target != "module.exports" and not target.endswith("]")
        return not is_assigned
    if node.type == "assignment_expression":
        return _refine_assignment(definition)
    if definition.kind == "variable":
        if node == definition.name_node and not _move_to_declarator(definition):
            return False
        node = definition.node
        if (parent := node.parent) and source.field(parent, "kind") == "const":
            definition.kind = "constant"
        return not _REQUIRED.match(source.data, (node.child_by_field_name("name") or node).end_byte)
    return True


def _refine_astro(definition: MatchedDefinition, source: Source) -> bool:
    return _refine(definition, source) and not is_local(definition, source)


def _move_to_declarator(definition: MatchedDefinition) -> bool:
    """Give a name in a pattern its declarator, and return whether that is at the top of the file."""
    node = definition.node.parent
    while node and node.type.endswith("_pattern"):
        node = node.parent
    if node is None or node.type != "variable_declarator":
        return False
    definition.node = node
    holder = node.parent and node.parent.parent
    return holder is not None and holder.type in ("program", "export_statement")


def _refine_assignment(definition: MatchedDefinition) -> bool:
    owner = definition.owner
    if (owner, definition.name) == ("module", "exports"):
        value = definition.node.child_by_field_name("right")
        return definition.kind == "function" and value is not None and not value.child_by_field_name("name")
    if owner.endswith(".prototype"):
        definition.kind = "method" if definition.kind == "function" else "property"
    is_named = owner not in _EXPORTS and _DOTTED_NAME.fullmatch(owner)
    definition.owner = owner.removesuffix(".prototype") if is_named else ""
    return definition.kind != "variable" or owner in _EXPORTS


def _without_newer_syntax(data: bytes) -> bytes:
    return _NEWER_SYNTAX.sub(lambda found: found[1] + blank(found[2] or found[3]), data)


def _grammar(wheel: str, dialect: str, mask: Callable[[bytes], bytes] | None = None) -> Grammar:
    return Grammar(
        wheel,
        ("javascript/shared.scm", f"javascript/{dialect}.scm"),
        import_facts,
        _refine,
        mask=mask,
        wrappers={"export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"},
        decorators={"decorator"},
        constructors={"constructor"},
    )


_COMPONENT = _grammar("tree_sitter_typescript:language_typescript", "typescript", scripts_only)
_FLOW = _grammar("tree_sitter_typescript:language_tsx", "typescript", as_typescript)
GRAMMARS = {
    "javascript": replace(_grammar("tree_sitter_javascript:language", "javascript"), dialect=(is_flow, _FLOW)),
    "typescript": _grammar("tree_sitter_typescript:language_typescript", "typescript", _without_newer_syntax),
    "tsx": _grammar("tree_sitter_typescript:language_tsx", "typescript", _without_newer_syntax),
    "vue": replace(_COMPONENT, mask_for_uses=with_vue_template),
    "svelte": replace(_COMPONENT, mask_for_uses=with_svelte_template),
    "astro": replace(_COMPONENT, mask=with_front_matter, mask_for_uses=with_astro_template, refine=_refine_astro),
    "html": _COMPONENT,
}
