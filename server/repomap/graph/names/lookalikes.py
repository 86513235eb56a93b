"""Names that are spelt like a definition's, but that the language's rules give to something else."""

import re

from repomap.graph.links import links_of
from repomap.graph.names.definitions import CALLABLE_KINDS, Definition
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Reference

_ELIXIR_ARGUMENT = re.compile(r""" +(?!(?:do|when|in|not|and|or|end)\b|::)[\w:"'%\[{@~]""")
_PHP_NAMESPACE = re.compile(r"^(?:<\?php)?\s*namespace\s+([\w\\]+)", re.MULTILINE)
_PHP_QUALIFIER = re.compile(r"(?<![\w\\])[\w\\]*\\\Z")


def is_lookalike(snapshot: Snapshot, path: str, use: Reference, definition: Definition) -> bool:
    if definition.symbol.kind in CALLABLE_KINDS and _is_no_function(snapshot, path, use):
        return True
    return not definition.owner and _is_of_another_namespace(snapshot, path, use, definition)


def _is_no_function(snapshot: Snapshot, path: str, use: Reference) -> bool:
    """Only a variable or a module can stand here."""
    language = snapshot.files[path].language
    if use.is_call or language not in ("elixir", "java", "rust"):
        return False
    line = snapshot.lines(path)[use.line - 1]
    before, after = line[: use.column].rstrip(), line[use.column + len(use.name) :]
    if language == "rust":
        return after.startswith("::") and not after.startswith("::<")
    if language == "java":
        return not (use.receiver or before.endswith("::") or before.lstrip().startswith("@"))
    return not (use.receiver or before.endswith(("|>", "&")) or _ELIXIR_ARGUMENT.match(after))


def _is_of_another_namespace(snapshot: Snapshot, path: str, use: Reference, definition: Definition) -> bool:
    """Where a name needs no import, its namespace tells a library's `Client` from the workspace's."""
    language, holders = snapshot.files[path].language, definition.symbol.qualified_name.split(".")
    if language == "php":
        return _is_foreign_in_php(snapshot, path, use, definition.path)
    if language == "ruby" and use.receiver[:1].isupper() and use.receiver not in holders:
        # A constant is also reached through a subclass, or a module that includes its own.
        return not any(symbol.name == use.receiver for _, symbol in snapshot.symbols_named(use.receiver))
    return language in ("c", "cpp") and use.receiver == "std" and "std" not in holders


def _is_foreign_in_php(snapshot: Snapshot, path: str, use: Reference, home: str) -> bool:
    line = snapshot.lines(path)[use.line - 1]
    if line[use.column + len(use.name) :].startswith("\\") or _PHP_NAMESPACE.match(line):
        return True  # it names a namespace
    namespaces = [f"\\{name}\\" for name in _PHP_NAMESPACE.findall(snapshot.text(home))] or ["\\"]
    if written := _PHP_QUALIFIER.search(line[: use.column]):
        is_absolute = written[0].startswith("\\")
        return not any(each == written[0] if is_absolute else each.endswith(f"\\{written[0]}") for each in namespaces)
    imported = {f"\\{link.specifier}" for link in links_of(snapshot, path) if link.kind == "import"}
    imported = {name.removesuffix(use.name) for name in imported if name.endswith(f"\\{use.name}")}
    is_aliased = re.search(rf"\\{re.escape(use.name)}\s+as\s", snapshot.text(path)) if imported else None
    return bool(imported) and imported.isdisjoint(namespaces) and not is_aliased
