"""Java's packages and imports."""

from repomap.languages.dotted_names import by_scope, declared_types, dotted_names, without_members
from repomap.languages.grammar import Facts, Grammar, Reading
from repomap.languages.source import child_of_type, line_of

_NAMES = ("scoped_identifier", "identifier")


def _facts(reading: Reading) -> Facts:
    """Return the facts that java/resolver.py reads. An import is [line, path, alias]; "*" takes all."""
    captures, source, symbols = reading
    return {
        "packages": [source.text(child_of_type(node, *_NAMES)) for node in captures["package"]],
        "imports": [
            [
                line_of(node),
                "".join(source.text(child_of_type(node, *_NAMES)).split()),
                "*" if child_of_type(node, "asterisk") else "",
            ]
            for node in captures["import"]
        ],
        "declares": declared_types(symbols),
        "uses": by_scope(without_members(dotted_names(reading, captures["use"]), symbols), symbols),
    }


GRAMMARS = {
    "java": Grammar(
        "tree_sitter_java:language",
        ("java/symbols.scm",),
        _facts,
        decorators={"annotation", "marker_annotation"},
    )
}
