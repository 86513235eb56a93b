"""One file's definitions, declared types and imports by name, without their lines."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from repomap.base.watched import Watched
from repomap.graph.names.definitions import outline_of, owner_of, rules_for
from repomap.graph.names.imports import renamed_exports
from repomap.index.links import links_of
from repomap.index.snapshot import Snapshot
from repomap.languages.model import CALLABLE_KINDS, Binding, Symbol
from repomap.languages.uses.facts import Declarations, Expression, Signature

UNNAMED_KINDS = ("test", "section")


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


def module_entity(path: str) -> Entity:
    return Entity(path, "", "", "module")


def entity_of(path: str, symbol: Symbol) -> Entity:
    return Entity(path, symbol.qualified_name, symbol.name, symbol.kind)


class FileNames:
    """All that other files' names can rest on in one file. It notes which entries have been read."""

    def __init__(self, current: Callable[[], Snapshot], path: str) -> None:
        self._snapshot, self.path = current, path
        snapshot = current()
        self.rules = rules = rules_for(snapshot, path)
        self.is_test = snapshot.files[path].role == "test"
        entities: dict[str, list[Entity]] = {}
        importable: dict[str, list[Entity]] = {}
        marks: dict[tuple[str, str], bool] = {}
        symbols = outline_of(snapshot, path).symbols
        for symbol in symbols:
            entity, parent = entity_of(path, symbol), symbols[symbol.parent] if symbol.parent >= 0 else None
            if parent and (parent.kind in CALLABLE_KINDS or ("local", parent.qualified_name) in marks):
                marks["local", symbol.qualified_name] = True
            if symbol.kind in UNNAMED_KINDS or entity in entities.get(symbol.qualified_name, ()):
                continue
            entities.setdefault(symbol.qualified_name, []).append(entity)
            marks["holder", entity.holder] = True
            is_mixin_method = parent is not None and symbol.kind == "method"
            if symbol.kind != "impl" and not is_mixin_method and not owner_of(symbol, symbols):
                importable.setdefault(symbol.name, []).append(entity)
            if rules.is_file_private(symbol):
                marks["private", symbol.qualified_name] = True
            if rules.is_extension(symbol):
                marks["extension", symbol.qualified_name] = True
        self.entities = Watched(entities)  # by qualified name
        self.importable = Watched(importable)  # by name
        self.marks = Watched(marks)  # "private", "extension", "local" or "holder" of members, with a qualified name

    @cached_property
    def types(self) -> Watched[str, tuple[Expression, ...]]:
        return Watched(self._declarations().types)

    @cached_property
    def signatures(self) -> Watched[str, tuple[Signature, ...]]:
        return Watched(self._declarations().signatures)

    @cached_property
    def bases(self) -> Watched[str, tuple[Expression, ...]]:
        return Watched(self._declarations().bases)

    @cached_property
    def type_parameters(self) -> Watched[str, tuple[str, ...]]:
        return Watched(self._declarations().type_parameters)

    @cached_property
    def exports(self) -> Watched[str, str]:
        return Watched(renamed_exports(self._snapshot(), self.path))

    @cached_property
    def bindings(self) -> Watched[str, list[Binding]]:
        """By local name. A target whose content is skipped is kept, and offers nothing."""
        by_local: dict[str, list[Binding]] = {}
        for link in links_of(self._snapshot(), self.path):
            for binding in link.bindings:
                if binding not in by_local.setdefault(binding.local, []):
                    by_local[binding.local].append(binding)
        return Watched(by_local)

    @cached_property
    def reexported(self) -> Watched[str, None]:
        return Watched({link.target: None for link in links_of(self._snapshot(), self.path) if link.reexport})

    def passes_to(self, newer: "FileNames") -> bool:
        """Return whether all that was read of this version is the same in `newer`, where it now counts as read too."""
        read = [(name, part) for name, part in vars(self).items() if isinstance(part, Watched)]
        return self.is_test == newer.is_test and all(part.passes_to(getattr(newer, name)) for name, part in read)

    def _declarations(self) -> Declarations:
        return self._snapshot().uses(self.path).declarations
