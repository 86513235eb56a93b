"""Read `import`, `export … from`, `require()` and `import()`."""

import re
from typing import NamedTuple

from tree_sitter import Node

from repomap.languages.grammar import Facts, Reading
from repomap.languages.source import Source, child_of_type, line_of

_REFERENCE = re.compile(r"""///\s*<reference\s+path=["']([^"']+)""")
_TYPE_CONTEXTS = ("type_annotation", "type_query", "type_alias_declaration", "type_arguments", "interface_body")
_TYPE_STATEMENT = re.compile(rb"(?:import|export)\s+type(?:of)?\s*(?:[{*]|\s(?!from\s*['\"])\w)")


class _Import(NamedTuple):
    line: int
    specifier: str
    names: list[str]
    is_type_only: int = 0
    is_reexport: int = 0
    is_require: int = 0


def import_facts(reading: Reading) -> Facts:
    captures, source, _ = reading
    exported = {source.text(node) for node in captures["exported"]}
    imports = [_statement(node, source, exported) for node in captures["import"]]
    imports += filter(None, (_call(node, source) for node in captures["call"]))
    for node in captures["directive"]:
        if reference := _REFERENCE.match(source.text(node)):
            imports.append(_Import(line_of(node), "./" + reference[1].removeprefix("./"), [], 1))
    return {"imports": [each for each in imports if each.specifier]}


def _statement(node: Node, source: Source, exported: set[str]) -> _Import:
    holder = child_of_type(node, "import_require_clause") or node
    clause = child_of_type(node, "import_clause") or node
    names, local_names, are_types, is_whole = [], [], [], False
    for part in clause.named_children:
        if part.type == "identifier":
            names.append("default")
            local_names.append(source.text(part))
            are_types.append(False)
        elif part.type == "namespace_import":
            is_whole = True
            local_names.append(source.text(child_of_type(part, "identifier")))
        elif part.type in ("named_imports", "export_clause"):
            for item in (each for each in part.named_children if each.type.endswith("_specifier")):
                names.append(source.field(item, "name"))
                local_names.append(source.field(item, "alias") or names[-1])
                are_types.append(item.child(0).type == "type")
    is_type_only = bool(_TYPE_STATEMENT.match(source.data, node.start_byte)) or (
        bool(are_types) and all(are_types) and not is_whole
    )
    is_reexport = node.type == "export_statement" or not exported.isdisjoint(local_names)
    specifier = source.field(holder, "source")[1:-1]
    flags = map(int, (is_type_only, is_reexport, holder != node))
    return _Import(line_of(node), specifier, [] if is_whole else names, *flags)


def _call(node: Node, source: Source) -> _Import | None:
    function = source.field(node, "function")
    arguments, parent = (
        node.child_by_field_name("arguments"),
        node.parent if function in ("require", "import") else None,
    )
    if not arguments or not parent:
        return None
    literal = child_of_type(arguments, "string", "template_string")
    if not literal or child_of_type(literal, "template_substitution"):
        return None
    names = []
    pattern = parent.child_by_field_name("name") if parent.type == "variable_declarator" else None
    if pattern and pattern.type == "object_pattern" and not child_of_type(pattern, "rest_pattern"):
        parts = (part for part in pattern.named_children if not part.is_extra)
        names = [source.field(part, "key") or source.field(part, "left") or source.text(part) for part in parts]
    elif parent.type == "member_expression" and function == "require":
        names = [source.field(parent, "property")]
    is_reexport = parent.type == "assignment_expression" and source.field(parent, "left") == "module.exports"
    is_type_only = function == "import" and _is_in_type(parent)
    flags = map(int, (is_type_only, is_reexport, function == "require"))
    return _Import(line_of(node), source.text(literal)[1:-1], names, *flags)


def _is_in_type(node: Node | None) -> bool:
    while node and node.type in ("member_expression", "call_expression"):
        node = node.parent
    return node is not None and (node.type in _TYPE_CONTEXTS or node.type.endswith("_type"))
