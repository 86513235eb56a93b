"""Nest a file's definitions and turn them into symbols."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from repomap.languages.comments import comment_above
from repomap.languages.grammar import Grammar, MatchedDefinition
from repomap.languages.model import CALLABLE_KINDS, Symbol, SymbolKind
from repomap.languages.prose import comment_paragraph, shorten
from repomap.languages.routes import declared_routes, describe
from repomap.languages.source import Source, last_line_of, line_of
from repomap.languages.trees import Deadline

_TYPES = frozenset({"class", "interface", "struct", "enum", "impl"})
_VALUES = frozenset({"variable", "constant", "property"})
_MAX_SIGNATURE_CHARS = 240
_MAX_NAME_CHARS = 200
_SIGNATURE_COMMENT = re.compile(r"/\*.*?\*/|(?<=\s)(?://|#|--) [^\n]*(?=\n)", re.DOTALL)


@dataclass(slots=True)
class NestedDefinition:
    """A definition with its place among the others."""

    definition: MatchedDefinition
    parent: "NestedDefinition | None"
    qualified_name: str
    last: Node
    index: int = -1
    route_prefix: str = ""


def build_symbols(
    definitions: list[MatchedDefinition], root: Node, source: Source, grammar: Grammar, deadline: Deadline
) -> list[Symbol]:
    symbols: list[Symbol] = []
    placed = nest(definitions, grammar)
    defined = {each.qualified_name for each in placed if not each.definition.is_stub}
    for each in placed:
        deadline.check()
        if not (each.definition.is_stub and each.qualified_name in defined):
            each.index = len(symbols)
            symbols.append(_symbol(each, root, source, grammar))
    return symbols


def nest(definitions: list[MatchedDefinition], grammar: Grammar) -> list[NestedDefinition]:
    """Give each definition its parent and its final kind. Leave out locals and repeated assignments."""
    definitions.sort(key=lambda each: (each.node.start_byte, -each.node.end_byte, each.name_node.start_byte))
    placed: list[NestedDefinition] = []
    enclosing: list[NestedDefinition] = []
    assigned: set[tuple[int, str]] = set()
    for definition in definitions:
        node = definition.node
        closed = None
        while enclosing and (enclosing[-1].last.end_byte < node.end_byte or enclosing[-1].last == node):
            closed = enclosing.pop()
        parent = enclosing[-1] if enclosing else None
        parent_kind = parent.definition.kind if parent else "module"
        definition.name = shorten(" ".join(definition.name.split()), _MAX_NAME_CHARS)
        name = f"{''.join(definition.owner.split())}.{definition.name}" if definition.owner else definition.name
        if definition.kind in _VALUES and parent_kind in CALLABLE_KINDS:
            continue
        if definition.kind in _VALUES or (definition.kind == "macro" and not grammar.joins_clauses):
            if (id(parent), name) in assigned:
                continue
            assigned.add((id(parent), name))
        definition.kind = _kind(definition, parent_kind, grammar)
        qualified_name = f"{parent.qualified_name}.{name}" if parent else name
        is_clause = grammar.joins_clauses and definition.kind in ("function", "macro")
        if is_clause and closed and closed.qualified_name == qualified_name:
            closed.last = node
            enclosing.append(closed)
            continue
        placed.append(NestedDefinition(definition, parent, qualified_name, definition.last or node))
        enclosing.append(placed[-1])
    return placed


def _kind(definition: MatchedDefinition, parent_kind: SymbolKind, grammar: Grammar) -> SymbolKind:
    kind = definition.kind
    if kind == "method" or (kind == "function" and parent_kind in _TYPES):
        return "constructor" if definition.name in grammar.constructors else "method"
    if kind in ("variable", "property") and definition.name.isupper() and len(definition.name) > 2:
        return "constant"
    return "property" if kind == "variable" and parent_kind in _TYPES else kind


def _symbol(placed: NestedDefinition, root: Node, source: Source, grammar: Grammar) -> Symbol:
    definition = placed.definition
    outer = _outermost(definition.node, grammar)
    first = definition.first or _first_decorator(outer, grammar)
    header_start = definition.header_start or _after_decorators(outer, definition, grammar)
    lead_line, comment = comment_above(first, root, source)
    parent = placed.parent
    while parent and parent.index < 0:
        parent = parent.parent
    has_decorators = header_start > first.start_byte
    return Symbol(
        definition.name,
        placed.qualified_name,
        definition.kind,
        _signature(definition, header_start, source, grammar),
        line_of(first),
        max(last_line_of(outer), last_line_of(placed.last)),
        lead_line,
        line_of(definition.name_node),
        source.column(definition.name_node) + definition.name_offset,
        parent.index if parent else -1,
        definition.doc or (comment and comment_paragraph(comment)),
        _route(placed, source.between(first.start_byte, header_start)) if has_decorators else "",
    )


def _outermost(node: Node, grammar: Grammar) -> Node:
    """Climb through wrappers that hold no other definition."""
    while grammar.wrappers and (parent := node.parent) and parent.type in grammar.wrappers:
        if parent.child_count > 30 or sum(child.type == node.type for child in parent.children) > 1:
            break
        node = parent
    return node


def _first_decorator(node: Node, grammar: Grammar) -> Node:
    """Return the first decorator before a node, or else the node.

    Some grammars put decorators beside a definition, not in it.
    """
    first = node
    while grammar.decorators and (before := node.prev_named_sibling):
        if before.type in grammar.decorators:
            first = before
        elif not before.is_extra or first.start_point[0] - before.start_point[0] > 20:
            break
        node = before
    return first


def _after_decorators(outer: Node, definition: MatchedDefinition, grammar: Grammar) -> int:
    start, name_start = outer.start_byte, definition.name_node.start_byte
    pending = [outer] if grammar.decorators and start < name_start else []
    while pending:
        child: Node | None = pending.pop().child(0)
        while child and child.start_byte < name_start:
            if child.type in grammar.decorators:
                start = max(start, child.end_byte)
            elif child.child_count and (child.type == "modifiers" or child == definition.node):
                pending.append(child)
            child = child.next_sibling
    return min(start, name_start)


def _signature(definition: MatchedDefinition, start: int, source: Source, grammar: Grammar) -> str:
    node, name_end = definition.node, definition.name_node.end_byte
    end = min(node.end_byte, max(start + _MAX_SIGNATURE_CHARS * 8, name_end))
    start = max(start, end - _MAX_SIGNATURE_CHARS * 16)
    if definition.kind == "test" and source.data[name_end - 1 : name_end] in b"\"'`":
        end = name_end
    elif definition.header_end:
        end = min(end, definition.header_end)
    elif definition.body and definition.body.end_byte <= name_end:  # typedef struct { … } name
        head = source.between(start, definition.body.start_byte)
        return shorten(" ".join([*head.split(), "{…}", definition.name]), _MAX_SIGNATURE_CHARS)
    elif definition.body and definition.body.start_byte >= name_end:
        end = min(end, definition.body.start_byte)
    elif definition.kind not in ("function", "method", "constructor"):
        line_end = source.data.find(b"\n", name_end, end)
        end = end if line_end < 0 else line_end
    text = (source.between if grammar.unmasked_signatures else source.masked_between)(start, end)
    if definition.kind == "test" and text.count("(") > text.count(")"):
        text = text.rstrip(", ") + ")"
    if "\n" in text.strip() or "#" in text or "/" in text:
        text = " ".join(_SIGNATURE_COMMENT.sub(" ", text + "\n").split())
        text = text.replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return shorten(" ".join(text.split()).rstrip(" {([:;=,\\"), _MAX_SIGNATURE_CHARS)


def _route(placed: NestedDefinition, decorators: str) -> str:
    routes = declared_routes(decorators)
    if not routes:
        return ""
    name, parent = placed.definition.name, placed.parent
    if placed.definition.kind in _TYPES:
        placed.route_prefix = routes[0].path
        return describe(routes, "", name, "")
    if placed.definition.kind not in CALLABLE_KINDS:
        return ""
    return describe(routes, parent.route_prefix if parent else "", parent.definition.name if parent else "", name)
