"""The few ways in which languages differ in how a name comes into view."""

from repomap.languages.catalog import CATALOG

# An import binds the names that it spells out and no others. Elsewhere, importing a file brings all of it into view.
EXPLICIT_IMPORTS = frozenset({"python", "javascript", "lua"})
# One namespace for the whole program: a caller need not import the file that holds the function.
GLOBAL_NAMES = frozenset({"c", "ruby", "php", "bash"})
# A method is never called without its receiver.
EXPLICIT_RECEIVERS = frozenset({"python", "javascript", "lua", "go", "rust", "php"})
OWN_OBJECT = frozenset({"self", "this", "cls", "$this", "Self", "static"})


def is_header(path: str) -> bool:
    """In C and C++ it declares what another file defines."""
    return path.endswith((".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh"))


def dialect_of(language: str) -> str:
    """Languages of one dialect can use each other's names. "" for documents and plain text."""
    folder = CATALOG[language].folder if language in CATALOG else "documents"
    return "" if folder == "documents" else "java" if folder in ("kotlin", "scala") else folder
