"""Read source code with a grammar: its symbols, its facts and its uses."""

import json
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple, cast, get_args

from tree_sitter import Node

from repomap.languages.comments import header_comment
from repomap.languages.grammar import Captures, Grammar, MatchedDefinition, Reading
from repomap.languages.isolation import has_wide_error, without_unreadable_statements
from repomap.languages.model import ParsedFile, SymbolKind
from repomap.languages.outline import build_symbols, nest
from repomap.languages.repair import without_broken_blocks
from repomap.languages.rules import Rules
from repomap.languages.source import Source
from repomap.languages.trees import CutShortError, Deadline, first_error_line, parse_tree, run_query
from repomap.languages.uses.facts import FileUses
from repomap.languages.uses.syntax import Syntax
from repomap.languages.uses.walker import Walker

_SYNTAX_ERROR = "a syntax error, or syntax that the grammar lacks"
_RECOVERY_SHARE = 0.4  # of the time limit, so that what the first parse found is not lost to it
_KINDS = frozenset(get_args(SymbolKind))


class _Parse(NamedTuple):
    root: Node
    definitions: list[MatchedDefinition]
    captures: Captures
    error_line: int  # 0 if the grammar read it all


def read_code(grammar: Grammar, text: str) -> ParsedFile:
    grammar, deadline = grammar.for_text(text), Deadline()
    source = Source(grammar.fold(text) if grammar.fold else text, grammar.mask)
    root, definitions, captures, error_line = _parse(grammar, source, deadline)
    warning = f"line {error_line}: {_SYNTAX_ERROR}" if error_line else ""
    symbols = build_symbols(definitions, root, source, grammar, deadline)
    doc = grammar.file_doc(root, source) if grammar.file_doc else ""
    doc = doc or header_comment(root, source, symbols[0].lead_line if symbols else len(text) + 1)
    facts = {key: value for key, value in grammar.facts(Reading(captures, source, symbols)).items() if value}
    return ParsedFile(tuple(symbols), doc, json.dumps(facts, separators=(",", ":")), warning=warning)


def read_uses(grammar: Grammar, syntax: Syntax, rules: Rules, text: str) -> FileUses:
    grammar, deadline = grammar.for_text(text), Deadline()
    source = Source(text, grammar.mask_for_uses or grammar.mask)
    root, definitions, _, _ = _parse(grammar, source, deadline)
    return Walker(syntax, rules, source, nest(definitions, grammar), deadline).read_file(root)


def _parse(grammar: Grammar, source: Source, deadline: Deadline) -> _Parse:
    """Return the tree with what the query finds in it, after any repair that finds more."""
    data = source.masked
    root = parse_tree(grammar.language, data, deadline)
    best = _Parse(root, *_match(grammar, root, source, deadline), first_error_line(root) if root.has_error else 0)
    if root.has_error and (repaired := without_broken_blocks(data, grammar)):
        root = parse_tree(grammar.language, repaired, deadline)
        found = _match(grammar, root, source, deadline)
        if _is_better(found[0], best.definitions, root):
            data, best = repaired, _Parse(root, *found, best.error_line)
    if has_wide_error(best.root):
        with suppress(CutShortError):
            return _around_errors(best, data, grammar, source)
    return best


def _around_errors(first: _Parse, data: bytes, grammar: Grammar, source: Source) -> _Parse:
    """Parse again without the unreadable statements, and keep what the `first` parse found in those."""
    deadline = Deadline(_RECOVERY_SHARE)
    readable, row = without_unreadable_statements(data, grammar, deadline)
    if readable == data:
        return first
    root = parse_tree(grammar.language, readable, deadline)
    definitions, captures = _match(grammar, root, source, deadline)

    def is_blanked(node: Node) -> bool:
        return readable[node.start_byte : node.start_byte + 1] != data[node.start_byte : node.start_byte + 1]

    definitions += (each for each in first.definitions if is_blanked(each.name_node))
    if _count(definitions) < _count(first.definitions):
        return first
    merged: defaultdict[str, list[Node]] = defaultdict(list, captures)
    for name, nodes in first.captures.items():
        merged[name] = sorted([*merged[name], *filter(is_blanked, nodes)], key=lambda node: node.start_byte)
    return _Parse(root, definitions, merged, row + 1)


def _count(definitions: list[MatchedDefinition]) -> int:
    """Return the number of definitions but for variables, which a misreading often invents."""
    return sum(each.kind != "variable" for each in definitions)


def _is_better(repaired: list[MatchedDefinition], original: list[MatchedDefinition], root: Node) -> bool:
    """Return whether to keep a repair. It may cost the broken definition itself, but no more."""
    gain = _count(repaired) - _count(original)
    return gain > 0 or (gain >= -1 and not root.has_error)


def _match(
    grammar: Grammar, root: Node, source: Source, deadline: Deadline
) -> tuple[list[MatchedDefinition], Captures]:
    by_name: dict[int, MatchedDefinition] = {}
    captures: defaultdict[str, list[Node]] = defaultdict(list)
    # Where several patterns match one name, the earliest in the query wins.
    for _, match in sorted(run_query(grammar.query, root), key=lambda found: found[0]):
        if "name" not in match:
            for capture, nodes in match.items():
                captures[capture] += nodes
            continue
        deadline.check()
        for name_node in match["name"]:
            if name_node.start_byte not in by_name:
                definition = _definition(match, name_node, source)
                if (not grammar.refine or grammar.refine(definition, source)) and definition.name:
                    by_name[name_node.start_byte] = definition
    for nodes in captures.values():
        nodes.sort(key=lambda node: node.start_byte)
    return list(by_name.values()), captures


def _definition(match: Captures, name_node: Node, source: Source) -> MatchedDefinition:
    kind = next(capture for capture in match if capture in _KINDS)
    node = match[kind][0]
    value = match["value"][0] if "value" in match else None
    body = match["body"][0] if "body" in match else (value or node).child_by_field_name("body")
    owner = source.text(match["owner"][0]) if "owner" in match else ""
    name = source.text(name_node)
    if kind == "test":
        name = name.strip("\"'`").strip()
    return MatchedDefinition(node, name_node, name, cast(SymbolKind, kind), value, body, owner, "stub" in match)
