"""The files that a shell script sources."""

from repomap.languages.grammar import Facts, Grammar, Reading
from repomap.languages.source import line_of


def _facts(reading: Reading) -> Facts:
    source = reading.source
    words = (word for word in reading.captures["command"] if source.text(word) in ("source", "."))
    arguments = (word.parent.next_named_sibling for word in words if word.parent)
    return {"sources": [[line_of(argument), source.text(argument)[:500]] for argument in arguments if argument]}


GRAMMARS = {
    "bash": Grammar(
        "tree_sitter_bash:language",
        ("bash/symbols.scm",),
        _facts,
        line_comment=b"#",
    )
}
