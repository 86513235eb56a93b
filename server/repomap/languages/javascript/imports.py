"""Read `import`, `export … from`, `require()` and `import()`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from repomap.languages.grammar import Facts, Reading
from repomap.languages.javascript.file_references import file_references
from repomap.languages.model import WHOLE
from repomap.languages.source import Source, child_of_type, line_of

_REFERENCE = re.compile(r"""///\s*<reference\s+path=["']([^"']+)""")
_LAST_WORD = re.compile(r"""(\w+)(?:\.\w+)?["'`][\s,]*\)$""")
_TYPE_CONTEXTS = ("type_annotation", "type_query", "type_alias_declaration", "type_arguments", "interface_body")
_TYPE_STATEMENT = re.compile(rb"(?:import|export)\s+type(?:of)?\s*(?:[{*]|\s(?!from\s*['\"])\w)")


class _Import(NamedTuple):
    line: int
    specifier: str
    names: list[str]  # empty if the whole module is taken
    bound: list[tuple[str, str]]  # each local name, with its name in the module
    is_type_only: int = 0
    is_reexport: int = 0
    is_require: int = 0


def import_facts(reading: Reading) -> Facts:
    captures, source, _ = reading
    exports = dict(_exports(reading))
    exported = set(exports.values())
    imports = [_statement(node, source, exported) for node in captures["import"]]
    imports += filter(None, (_call(node, source, exported) for node in captures["call"]))
    for node in captures["directive"]:
        if reference := _REFERENCE.match(source.text(node)):
            imports.append(_Import(line_of(node), "./" + reference[1].removeprefix("./"), [], [(WHOLE, WHOLE)], 1))
    return {
        "imports": [each for each in imports if each.specifier],
        "files": list(file_references(source.data)),
        "exports": {name: local for name, local in exports.items() if name != local},
    }


def _exports(reading: Reading) -> Iterator[tuple[str, str]]:
    """Yield each name that an export list or a default export offers, with the local name behind it."""
    captures, source, _ = reading
    for node in captures["exported"]:
        yield source.field(node, "alias") or source.field(node, "name"), source.field(node, "name")
    for node in captures["default"]:
        if name := _name_behind(node, source):
            yield "default", name
    for node in captures["assigned"]:
        value = node.child_by_field_name("right")
        if value and source.field(node, "left") == "module.exports":
            if name := _name_behind(value, source):
                yield from ((WHOLE, name), ("default", name))
            for entry in value.named_children if value.type == "object" else ():
                if entry.type == "pair" and (name := _name_behind(entry.child_by_field_name("value"), source)):
                    yield source.field(entry, "key").strip("\"'"), name


def _name_behind(value: Node | None, source: Source) -> str:
    """Return the name that an exported value has, also inside wrappers such as `memo(Badge)`."""
    while value and value.type in ("call_expression", "as_expression", "parenthesized_expression"):
        holder = value.child_by_field_name("arguments") or value
        value = holder.named_child(0) if holder.named_child_count else None
    if value is None or value.type in ("identifier", "type_identifier"):
        return source.text(value)
    return source.field(value, "name") if "function" in value.type or "class" in value.type else ""


def _statement(node: Node, source: Source, exported: set[str]) -> _Import:
    holder = child_of_type(node, "import_require_clause") or node
    clause = child_of_type(node, "import_clause") or holder
    bound, are_types = [], []
    for part in clause.children:
        if part.type == "identifier":
            bound.append((source.text(part), "default" if holder == node else WHOLE))
            are_types.append(False)
        elif part.type in ("namespace_import", "namespace_export", "*"):
            bound.append((source.text(child_of_type(part, "identifier")) or WHOLE, WHOLE))
            are_types.append(False)
        elif part.type in ("named_imports", "export_clause"):
            for item in (each for each in part.named_children if each.type.endswith("_specifier")):
                bound.append((source.field(item, "alias") or source.field(item, "name"), source.field(item, "name")))
                are_types.append(item.child(0).type == "type")
    is_type_only = bool(_TYPE_STATEMENT.match(source.data, node.start_byte)) or (bool(are_types) and all(are_types))
    is_reexport = node.type == "export_statement" or any(local in exported for local, _ in bound)
    flags = map(int, (is_type_only, is_reexport, holder != node))
    names = [original for _, original in bound]
    return _Import(line_of(node), source.field(holder, "source")[1:-1], [] if WHOLE in names else names, bound, *flags)


def _call(node: Node, source: Source, exported: set[str]) -> _Import | None:
    function, arguments = source.field(node, "function"), node.child_by_field_name("arguments")
    parent = node.parent if function in ("require", "import") else None
    if not arguments or not parent:
        return None
    literal = child_of_type(arguments, "string", "template_string")
    if not literal or child_of_type(literal, "template_substitution"):
        return None
    is_type_only = function == "import" and _is_in_type(parent)
    member = source.field(parent, "property") if parent.type == "member_expression" and function == "require" else ""
    holder = (parent.parent or parent) if member or parent.type == "await_expression" else parent
    pattern = holder.child_by_field_name("name") if holder.type == "variable_declarator" else None
    names = [member] if member else []
    bound = [(source.text(pattern), member or WHOLE)] if pattern and pattern.type == "identifier" else []
    if pattern and pattern.type == "object_pattern":
        entries = list(_destructured(pattern, source))
        bound = [(local, f"{member}.{key}" if member else key) for local, key in entries]
        names = names or ([] if child_of_type(pattern, "rest_pattern") else [key for _, key in entries])
    is_passed_on = parent.type == "assignment_expression" and source.field(parent, "left") == "module.exports"
    bound += [(WHOLE, WHOLE)] if is_passed_on else []
    if function == "import" and (name := lazy_name(node, source)):
        bound.append((f"import.{name}", "default"))  # no identifier has this name, but a search ends with its last part
    flags = map(
        int, (is_type_only, is_passed_on or any(local in exported for local, _ in bound), function == "require")
    )
    return _Import(line_of(node), source.text(literal)[1:-1], names, bound, *flags)


def lazy_name(call: Node, source: Source) -> str:
    """Return "Page" for the call in `() => import("./Page.vue")`, where it names the default export. Else ""."""
    is_lazy = call.parent is not None and call.parent.type == "arrow_function"
    found = _LAST_WORD.search(source.text(call)[-200:]) if is_lazy else None
    return found[1] if found else ""


def _destructured(pattern: Node, source: Source) -> Iterator[tuple[str, str]]:
    """Yield the local name and the key of each entry of `{ a, b: c, d = 1 }`."""
    for part in pattern.named_children:
        if not part.is_extra and part.type != "rest_pattern":
            key = source.field(part, "key") or source.field(part, "left") or source.text(part)
            yield source.field(part, "value") or key, key


def _is_in_type(node: Node | None) -> bool:
    while node and node.type in ("member_expression", "call_expression"):
        node = node.parent
    return node is not None and (node.type in _TYPE_CONTEXTS or node.type.endswith("_type"))
