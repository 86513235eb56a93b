"""Where a name needs no import, its namespace tells a library's `Client` from the workspace's."""

import re

from repomap.graph.links import links_of
from repomap.graph.names.definitions import Definition
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Reference

_PHP_NAMESPACE = re.compile(r"^(?:<\?php)?\s*namespace\s+([\w\\]+)", re.MULTILINE)
_PHP_QUALIFIER = re.compile(r"(?<![\w\\])[\w\\]*\\\Z")


def is_of_another_namespace(snapshot: Snapshot, path: str, use: Reference, definition: Definition) -> bool:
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
