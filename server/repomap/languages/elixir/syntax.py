"""Tell Elixir's definitions from other calls, and expand its aliases."""

import re

from tree_sitter import Node

from repomap.languages.dotted_names import with_scopes
from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.model import SymbolKind
from repomap.languages.prose import first_paragraph
from repomap.languages.source import Source, child_of_type, line_of

_DEFINERS: dict[str, SymbolKind] = {
    "defmodule": "module",
    "defprotocol": "interface",
    "defimpl": "impl",
    **dict.fromkeys(("def", "defp", "defdelegate", "defguard", "defguardp", "defn", "defnp"), "function"),
    **dict.fromkeys(("defmacro", "defmacrop"), "macro"),
    **dict.fromkeys(("test", "describe", "property"), "test"),
}
_DECLARING_ATTRIBUTES: dict[str, SymbolKind] = {
    "type": "type",
    "typep": "type",
    "opaque": "type",
    "callback": "function",
}
_ANNOTATIONS = ("doc", "typedoc", "spec", "impl", "deprecated", "tag")
_SETTINGS = {"moduledoc", "behaviour", "compile", "derive", "dialyzer", "enforce_keys", "moduletag", "before_compile"}
_ATTRIBUTE = re.compile(rb"@(\w+)")
_DOC = re.compile(r'@\w+ +(?:~[sS])?"+\s*')
_DIRECTIVE = re.compile(
    r"(alias|import|require|use)[ (]+((?:__MODULE__|[A-Z])[\w.]*)(?:\{([^}]*)\})?(?:,\s*as:\s*(\w+))?"
)


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    node = definition.node
    if node.type == "unary_operator":
        if definition.name not in _DECLARING_ATTRIBUTES:
            return definition.name not in _SETTINGS and definition.name not in _ANNOTATIONS
        definition.kind = _DECLARING_ATTRIBUTES[definition.name]
        definition.is_stub = definition.name == "callback"
        arguments = definition.name_node.next_named_sibling
        if not arguments or not arguments.named_child_count:
            return False
        definition.name_node = arguments.named_child(0)
    elif kind := _DEFINERS.get(source.field(node, "target")):
        definition.kind, definition.body = kind, child_of_type(node, "do_block")
        definition.header_end = 0 if definition.body else definition.name_node.end_byte
    else:
        return False
    name = definition.name_node
    while name.type in ("binary_operator", "call"):
        is_operator = name.type == "binary_operator" and source.field(name, "operator") not in ("when", "::")
        name = name.child_by_field_name("operator") or name if is_operator else name.child(0)
        if is_operator:
            break
    definition.name_node, definition.name = name, source.text(name).strip('"')
    if name.type == "alias":
        definition.owner, dot, definition.name = definition.name.rpartition(".")
        definition.name_offset = len(definition.owner + dot)
    _read_annotations(definition, source)
    return definition.name != "unquote" and (name.type == "string") == (definition.kind == "test")


def _read_annotations(definition: MatchedDefinition, source: Source) -> None:
    before = definition.node.prev_named_sibling
    while before and (attribute := _ATTRIBUTE.match(source.data, before.start_byte)):
        if attribute[1].decode() not in _ANNOTATIONS:
            break
        definition.first = before
        definition.doc = definition.doc or (_doc(before, source) if attribute[1].endswith(b"doc") else "")
        before = before.prev_named_sibling
    if definition.body and definition.kind in ("module", "interface"):
        children = definition.body.named_children[:10]
        moduledoc = next((each for each in children if source.data.startswith(b"@moduledoc", each.start_byte)), None)
        definition.doc = _doc(moduledoc, source) if moduledoc else ""


def _doc(attribute: Node, source: Source) -> str:
    text = source.text(attribute)
    opening = _DOC.match(text)
    return first_paragraph(text[opening.end() :].rstrip('"')) if opening else ""


def _file_doc(root: Node, source: Source) -> str:
    start = source.data.find(b"@moduledoc")
    mark = root.descendant_for_byte_range(start, start + len("@moduledoc")) if start >= 0 else None
    return _doc(mark, source) if mark else ""


def _facts(reading: Reading) -> Facts:
    """Return the imports, modules and uses.

    An alias holds from its line to the end of the file, which is wider than the language has it.
    """
    captures, source, symbols = reading
    modules = [symbol for symbol in symbols if symbol.kind in ("module", "interface")]
    events = [(line_of(node), source.text(node)) for node in captures["use"] if not _follows_dot(node, source)]
    directive_lines = set()
    for node in captures["call"]:
        if directive := _DIRECTIVE.match(source.between(node.start_byte, min(node.end_byte, node.start_byte + 2_000))):
            directive_lines.add(line_of(node))
            events.append((line_of(node), " " + directive[0]))  # the space sorts it before the names on its line
    aliases = {}
    for nested in (symbol for symbol in modules if symbol.parent >= 0):
        outer = symbols[nested.parent].qualified_name
        head = nested.qualified_name.removeprefix(f"{outer}.").partition(".")[0]
        aliases[head] = f"{outer}.{head}"

    def expand(name: str, module: str) -> str:
        head, dot, rest = name.partition(".")
        return (module if head == "__MODULE__" else aliases.get(head, head)) + dot + rest

    imports, uses = [], dict[str, int]()
    for line, text, module in with_scopes(events, symbols):
        if directive := _DIRECTIVE.match(text, 1) if text.startswith(" ") else None:
            for part in filter(None, map(str.strip, directive[3].split(","))) if directive[3] else [""]:
                name = expand(directive[2] + part, module)
                alias = directive[4] or (name.rpartition(".")[2] if directive[1] == "alias" else "")
                imports.append([line, name, alias or ("*" if directive[1] in ("import", "use") else name)])
                if alias:
                    aliases[alias] = name
        elif line not in directive_lines:
            uses.setdefault(expand(text, module), line)
    return {"imports": imports, "declares": sorted({symbol.qualified_name for symbol in modules}), "uses": uses}


def _follows_dot(node: Node, source: Source) -> bool:
    return source.data[node.start_byte - 1 : node.start_byte] == b"."


GRAMMARS = {
    "elixir": Grammar(
        "tree_sitter_elixir:language",
        ("elixir/symbols.scm",),
        _facts,
        _refine,
        _file_doc,
        joins_clauses=True,
        line_comment=b"#",
        closes_with_end=True,
    )
}
