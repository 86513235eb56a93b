"""Swift's kinds of type, and the names that a file declares and uses."""

from repomap.languages.dotted_names import by_scope, declared_types, dotted_names, without_members
from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.model import SymbolKind
from repomap.languages.source import Source, child_of_type, line_of

_KINDS: dict[str, SymbolKind] = {"struct": "struct", "enum": "enum", "extension": "impl"}


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    node = definition.node
    definition.name = definition.name.strip("`")
    if definition.kind == "class":
        definition.kind = _KINDS.get(source.field(node, "declaration_kind"), "class")
        if definition.name_node.type == "user_type":
            parts = [part for part in definition.name_node.children if part.type == "type_identifier"]
            definition.name_node, definition.name = parts[-1], source.text(parts[-1])
            definition.owner = ".".join(source.text(part) for part in parts[:-1])
    if definition.kind == "function":
        return (before := definition.name_node.prev_sibling) is not None and before.type == "func"
    if definition.kind == "variable":
        return not ((parent := node.parent) and parent.type == "statements")
    return True


def _facts(reading: Reading) -> Facts:
    captures, source, symbols = reading
    private = [symbol for symbol in symbols if symbol.signature.startswith(("private ", "fileprivate "))]
    hidden = {source.text(node) for node in captures["local"]} | {s.name for s in private if s.kind != "impl"}
    names = without_members(dotted_names(reading, captures["use"]), symbols)
    return {
        "imports": [
            [line_of(node), source.text(child_of_type(node, "identifier")).partition(".")[0]]
            for node in captures["import"]
        ],
        "declares": sorted(set(declared_types(symbols)) - set(declared_types(private))),
        "uses": by_scope((each for each in names if each[1].partition(".")[0] not in hidden), symbols),
    }


GRAMMARS = {
    "swift": Grammar(
        "tree_sitter_swift:language",
        ("swift/symbols.scm",),
        _facts,
        _refine,
        decorators={"attribute"},
    )
}
