"""Go's receivers, and the names that a file declares and uses."""

import re

from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.source import Source, line_of

_SELECTED = re.compile(rb"\.\s*([\w\x80-\xff]+)")
_NEVER_BUILT = re.compile(rb"^//(?:go:build| \+build) ignore\b", re.MULTILINE)


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    definition.owner = definition.owner.strip("*() ").partition("[")[0]
    return definition.name != "_"


def _facts(reading: Reading) -> Facts:
    captures, source, symbols = reading
    top = [symbol for symbol in symbols if symbol.parent < 0]
    bound = {source.text(node) for node in captures["local"]} | {s.name for s in top if s.kind != "method"}
    skipped = {node.start_byte for name in ("key", "package") for node in captures[name]}
    skipped.update(node.start_byte for node in captures["import"])
    uses: dict[str, int] = {}
    selected: dict[str, set[str]] = {}
    for node in captures["use"]:
        start = node.start_byte
        if start in skipped or (source.data[start - 1 : start] == b"." and source.data[start - 2 : start] != b".."):
            continue
        name = source.text(node)
        if (member := _SELECTED.match(source.data, node.end_byte)) and (name not in bound or not member[1].islower()):
            selected.setdefault(name, set()).add(member[1].decode("utf-8", "replace"))
        if name not in bound and node.type != "package_identifier":
            uses.setdefault(name, line_of(node))
    members: dict[str, int] = {}
    for node in captures["member"]:
        members.setdefault(source.text(node), line_of(node))
    package = next(iter(captures["package"]), None)
    return {
        "package": source.text(package),
        "ignored": bool(package and _NEVER_BUILT.search(source.data, 0, package.start_byte)),
        "imports": [[line_of(n), source.field(n, "path")[1:-1], source.field(n, "name")] for n in captures["import"]],
        "declares": sorted({symbol.qualified_name for symbol in top} - {"init", "main"}),
        "uses": uses,
        "selected": {name: sorted(names) for name, names in selected.items()},
        "members": members,
    }


GRAMMARS = {
    "go": Grammar(
        "tree_sitter_go:language",
        ("go/symbols.scm",),
        _facts,
        _refine,
        wrappers={"type_declaration", "const_declaration", "var_declaration"},
    )
}
