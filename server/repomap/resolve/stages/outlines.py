"""The second stage: the names that each file defines and exports, without their lines."""

import json
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from repomap.index.outline import owner_of, rules_for
from repomap.index.snapshot import Snapshot
from repomap.languages.model import CALLABLE_KINDS, WHOLE
from repomap.resolve.lookups import OUTLINE, Key, group_key
from repomap.resolve.nodes import Node, definition_node
from repomap.resolve.steps import Offers, Stage

UNNAMED_KINDS = ("test", "section")
CONSTRUCTOR = "(constructor)"  # the name under which a type lists its constructors, however a language calls them


class Entity(NamedTuple):
    """A definition, or with an empty name a file as a module. It stays the same while the lines around it move."""

    path: str
    qualified_name: str
    name: str
    kind: str  # a SymbolKind, or "field" for an attribute that only assignments declare

    @property
    def holder(self) -> str:
        """The qualified name of what it is a part of, or ""."""
        return self.qualified_name[: -len(self.name) - 1]

    @property
    def node(self) -> Node:
        return definition_node(self.path, self.qualified_name, self.kind)


class Names(NamedTuple):
    language: str = ""
    is_test: bool = False
    entities: Mapping[str, list[Entity]] = {}  # by qualified name
    importable: Mapping[str, list[Entity]] = {}  # by name
    marks: frozenset[tuple[str, str]] = frozenset()  # one of _MARKS, with a qualified name
    exports: Mapping[str, str] = {}  # the local name behind each export that is named otherwise, or behind WHOLE
    import_facts: Mapping[str, int] = {}  # a checksum of each part of what the parser left for the import resolver


# Private to its file; declared outside its receiver's type; inside a function; has members; declared by an interface.
_MARKS = ("private", "extension", "local", "holder", "abstract")


def names_in(snapshot: Snapshot, path: str) -> Names | None:
    file, rules = snapshot.files[path], rules_for(snapshot, path)
    if not file.language:
        return None
    entities: dict[str, list[Entity]] = {}
    importable: dict[str, list[Entity]] = {}
    marks: set[tuple[str, str]] = set()
    symbols = snapshot.symbols(path)
    for symbol in symbols:
        name, parent = symbol.qualified_name, symbols[symbol.parent] if symbol.parent >= 0 else None
        entity = Entity(path, name, symbol.name, symbol.kind)
        if parent and (parent.kind in CALLABLE_KINDS or ("local", parent.qualified_name) in marks):
            marks.add(("local", name))
        if symbol.kind in UNNAMED_KINDS or entity in entities.get(name, ()):
            continue
        entities.setdefault(name, []).append(entity)
        marks.add(("holder", entity.holder))
        is_secondary = rules.has_secondary_constructors and parent is not None and parent.name != symbol.name
        if symbol.kind == "constructor" and not is_secondary:
            entities.setdefault(f"{entity.holder}.{CONSTRUCTOR}", []).append(entity)
        is_member = parent is not None and (symbol.kind == "method" or rules.offers_only_exports)
        if symbol.kind != "impl" and not is_member and not owner_of(symbol, symbols):
            importable.setdefault(symbol.name, []).append(entity)
        if rules.is_file_private(symbol):
            marks.add(("private", name))
        if rules.is_extension(symbol):
            marks.add(("extension", name))
        if parent and parent.kind == "interface":
            marks.add(("abstract", name))
    facts = json.loads(snapshot.facts(path) or "{}")
    checksums = {part: zlib.crc32(repr(value).encode()) for part, value in facts.items()}
    exports = facts.get("exports", {})
    return Names(file.language, file.role == "test", entities, importable, frozenset(marks), exports, checksums)


def offered_anywhere(name: str) -> Key:
    """Return the key that stands for a name in all files, for a search through very many of them."""
    return group_key("offered", name)


def _offers(path: str, names: Names) -> Offers:
    """Each entity comes with its marks and its file's kind, which therefore need no lookup of their own."""

    def described(entity: Entity) -> object:
        return entity, [mark for mark in _MARKS if (mark, entity.qualified_name) in names.marks], names[:2]

    entries = [(name, list(map(described, group))) for name, group in names.entities.items()]
    entries += [(name, list(map(described, group))) for name, group in names.importable.items()]
    for name, summary in (*entries, *names.exports.items(), (WHOLE, names[:2])):
        yield from ((key, summary) for key in ((path, name), offered_anywhere(name)))
    yield from ((("", each.name), described(each)) for group in names.entities.values() for each in group)
    yield from ((group_key("import fact", part), checksum) for part, checksum in names.import_facts.items())
    yield (path, OUTLINE), names.entities


OUTLINES = Stage("outlines", _offers)
