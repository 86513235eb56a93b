"""Rust's impl blocks, modules and paths."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from repomap.languages.dotted_names import outside_imports
from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.rust.macros import show_items
from repomap.languages.source import Source, child_of_type, line_of

_PATH_ATTRIBUTE = re.compile(r'\bpath\s*=\s*"([^"]+)"')
_MOD_IN_MACRO = re.compile(r"^[ \t]*(?:pub(?:\([\w ]+\))? +)?mod +(\w+);", re.MULTILINE)
_SIMPLE_PATH = re.compile(rb"(?<![:\w>])\w+(?:::\w+){1,20}")
_MAX_PATH_PARTS = 50


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    if definition.kind == "impl":
        node = definition.name_node
        while inner := node.child_by_field_name("type") or node.child_by_field_name("name"):
            node = inner
        definition.name_node, definition.name = node, " ".join(source.text(node).split())
    elif definition.kind == "enum" and source.data.endswith(b"struct ", 0, definition.name_node.start_byte):
        definition.kind = "struct"  # in bitflags!
    return definition.name != "_"


class _InlineModules:
    """Says in which `mod a { mod b { … } }` a node is, as "a/b"."""

    def __init__(self, modules: list[Node], source: Source) -> None:
        self._offsets, self._names = [0], [""]
        edges = [(node.start_byte + 1, source.field(node, "name")) for node in modules]
        names: list[str] = []
        for offset, name in sorted(edges + [(node.end_byte, "") for node in modules]):
            names = [*names, name] if name else names[:-1]
            self._offsets.append(offset)
            self._names.append("/".join(names))

    def around(self, node: Node) -> str:
        return self._names[bisect_right(self._offsets, node.start_byte) - 1]


def _facts(reading: Reading) -> Facts:
    captures, source, symbols = reading
    bodies = [node for node in captures["mod"] if node.child_by_field_name("body")]
    inline = _InlineModules(bodies, source)
    mods = [
        [line_of(node), inline.around(node), source.field(node, "name"), _path_attributes(node, source), 0]
        for node in captures["mod"]
        if not node.child_by_field_name("body")
    ]
    for node in captures["tokens"]:
        text = source.text(node)
        for found in _MOD_IN_MACRO.finditer(text) if "mod " in text else ():
            mods.append([line_of(node) + text.count("\n", 0, found.start()), inline.around(node), found[1], [], 1])
    imports = [
        [line_of(node), inline.around(node), "::".join(path), alias, int(node.child(0).type == "visibility_modifier")]
        for node in captures["import"]
        for path, alias in _use_paths(node.child_by_field_name("argument") or node, source)
    ]
    paths: dict[str, dict[str, int]] = {}
    for node in outside_imports(reading, captures["path"]):
        if (path := _SIMPLE_PATH.match(source.data, node.start_byte)) and not path[0][:1].isupper():
            paths.setdefault(inline.around(node), {}).setdefault(path[0].decode(), line_of(node))
    macros = sorted({symbol.name for symbol in symbols if symbol.kind == "macro"})
    invoked = {source.text(node): line_of(node) for node in reversed(captures["invoked"])}
    return {
        "macros": macros,
        "invoked": {name: line for name, line in invoked.items() if name not in macros},
        "mods": mods,
        "inline": [f"{inline.around(node)}/{source.field(node, 'name')}".lstrip("/") for node in bodies],
        "imports": imports,
        "paths": paths,
    }


def _path_attributes(node: Node, source: Source) -> list[str]:
    paths = []
    before = node.prev_named_sibling
    while before and (before.type == "attribute_item" or before.is_extra):
        paths += _PATH_ATTRIBUTE.findall(source.text(before)) if not before.is_extra else []
        before = before.prev_named_sibling
    return paths


def _use_paths(tree: Node, source: Source) -> Iterator[tuple[list[str], str]]:
    """Flatten `a::{b, c::d as e}`."""

    def parts(node: Node | None) -> list[str]:
        return [part.strip().removeprefix("r#") for part in source.text(node).split("::") if part.strip()]

    pending: list[tuple[list[str], Node | None]] = [([], tree)]
    while pending:
        prefix, node = pending.pop()
        if node is None or node.is_extra or len(prefix) > _MAX_PATH_PARTS:
            continue
        if node.type == "use_list":
            pending += [(prefix, child) for child in reversed(node.named_children)]
        elif node.type == "scoped_use_list":
            pending.append((prefix + parts(node.child_by_field_name("path")), child_of_type(node, "use_list")))
        else:
            is_renamed = node.type in ("use_as_clause", "extern_crate_declaration")
            named = node.child_by_field_name("path") or node.child_by_field_name("name") if is_renamed else node
            path = prefix + parts(named)
            yield path[:-1] if path[1:] and path[-1] == "self" else path, source.field(node, "alias")


GRAMMARS = {
    "rust": Grammar(
        "tree_sitter_rust:language",
        ("rust/symbols.scm",),
        _facts,
        _refine,
        mask=show_items,
        unmasked_signatures=True,
        decorators={"attribute_item"},
        constructors={"new"},
        has_lifetimes=True,
    )
}
