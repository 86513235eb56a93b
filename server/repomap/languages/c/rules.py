"""The rules of C and C++ for names, visibility and tests."""

from repomap.languages.model import Symbol
from repomap.languages.rules import Rules, modifiers


def _is_file_private(symbol: Symbol) -> bool:
    return symbol.kind == "macro" or (symbol.kind != "method" and modifiers(symbol).startswith("static"))


RULES = Rules(
    family="c",
    shared_namespace=True,
    implicit_receiver=True,
    is_file_private=_is_file_private,
    open_types=True,
    loose_members=True,
    declaration_files=(".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh"),
    is_public=lambda symbol, parent: parent is not None or not modifiers(symbol).startswith("static"),
    visibility_labels=True,
)
