"""PHP's names, which the file alone turns into fully qualified ones."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from repomap.languages.computed_paths import relative_path, starts_at_own_place
from repomap.languages.dotted_names import TYPE_KINDS
from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.source import Source, child_of_type, line_of

_NAMES = ("name", "qualified_name")
# A leading constant, such as ROOT, is taken for a folder above the file.
_LITERAL = re.compile(r"""[\s(]*(?:[A-Z][A-Z_]*\s*\.\s*["']/?|["'])([^"'$]+)["'][\s)]*""")
_TEST_CALLS = ("it", "test", "describe")


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    if definition.node.type != "function_call_expression":
        return True
    function = source.field(definition.node, "function")
    if function in _TEST_CALLS:
        definition.kind = "test"
    return function == "define" or function in _TEST_CALLS


def _facts(reading: Reading) -> Facts:
    captures, source, symbols = reading
    events = sorted(
        (node for name in ("namespace", "import", "use") for node in captures[name]), key=lambda node: node.start_byte
    )
    namespace, aliases = "", dict[str, str]()
    namespaces, imports, uses = [(0, "")], [], dict[str, tuple[int, list[str]]]()
    for node in events:
        if node.type == "namespace_definition":
            namespace, aliases = source.field(node, "name"), {}
            namespaces.append((line_of(node), namespace))
        elif node.type == "namespace_use_declaration":
            for name, alias in _imported(node, source):
                aliases[alias.lower()] = name
                imports.append([line_of(node), name, alias])
        elif node.type in _NAMES:
            name = source.text(node)
            head, separator, rest = name.partition("\\")
            if head and head.lower() not in aliases:
                absolute = f"{namespace}\\{name}"
            elif separator:
                absolute = f"{aliases.get(head.lower(), '')}\\{rest}"
            else:
                continue
            _, spellings = uses.setdefault(absolute.lstrip("\\"), (line_of(node), []))
            spellings += [] if name in spellings else [name]
    declares = []
    for symbol in reversed(symbols):
        while namespaces[-1][0] > symbol.name_line:
            namespaces.pop()
        # A global function may stand in for one of PHP's own, so its name proves no dependency.
        if symbol.parent < 0 and (symbol.kind in TYPE_KINDS or namespaces[-1][1]):
            declares.append(f"{namespaces[-1][1]}\\{symbol.name}".lstrip("\\"))
    return {"imports": imports, "declares": sorted(set(declares)), "uses": uses, "includes": list(_includes(reading))}


def _imported(node: Node, source: Source) -> Iterator[tuple[str, str]]:
    prefix = source.text(child_of_type(node, "namespace_name"))
    for clause in (node.child_by_field_name("body") or node).named_children:
        if clause.type == "namespace_use_clause":
            name = f"{prefix}\\{source.text(child_of_type(clause, *_NAMES))}".lstrip("\\")
            yield name, source.field(clause, "alias") or name.rpartition("\\")[2]


def _includes(reading: Reading) -> Iterator[tuple[int, str]]:
    for node in reading.captures["include"]:
        expression = reading.source.text(node.named_child(node.named_child_count - 1))[:500]
        if starts_at_own_place(expression):
            path = relative_path(expression, "", {"realpath"})
            yield line_of(node), f"./{path}" if path else " ".join(expression.split())
        elif literal := _LITERAL.fullmatch(expression):
            yield line_of(node), literal[1]


GRAMMARS = {
    "php": Grammar(
        "tree_sitter_php:language_php",
        ("php/symbols.scm",),
        _facts,
        _refine,
        decorators={"attribute_list"},
        constructors={"__construct"},
    )
}
