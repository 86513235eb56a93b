"""One file's definitions, declared types and imports by name, without their lines."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from repomap.languages.model import Binding, Link
from repomap.languages.rules import rules_of
from repomap.languages.uses.facts import Declarations, Expression, Signature, no_uses
from repomap.resolve.lookups import DECLARATIONS, EFFECTS, LINKS, OUTLINE, NotedEntries
from repomap.resolve.project import SnapshotProject
from repomap.resolve.stages.facts import FACTS
from repomap.resolve.stages.imports import IMPORTS
from repomap.resolve.stages.outlines import OUTLINES, Entity, Names

V = TypeVar("V")


def module_entity(path: str) -> Entity:
    return Entity(path, "", "", "module")


class FileNames:
    """All that other files' names can rest on in one file. Each entry that is read is noted as a lookup.

    A file that is not there, or whose content is skipped, has no entries.
    """

    def __init__(self, project: SnapshotProject, path: str) -> None:
        self._project, self.path = project, path
        names = project.result(OUTLINES, path) or Names()
        self.rules, self.is_test, self.marks = rules_of(names.language), names.is_test, names.marks
        self.entities = self._noted(OUTLINE, names.entities)
        self.importable = self._noted(OUTLINE, names.importable)
        self.exports = self._noted(OUTLINE, names.exports)

    @cached_property
    def types(self) -> Mapping[str, tuple[Expression, ...]]:
        return self._noted(DECLARATIONS, self._declarations.types)

    @cached_property
    def signatures(self) -> Mapping[str, tuple[Signature, ...]]:
        return self._noted(DECLARATIONS, self._declarations.signatures)

    @cached_property
    def bases(self) -> Mapping[str, tuple[Expression, ...]]:
        return self._noted(DECLARATIONS, self._declarations.bases)

    @cached_property
    def type_parameters(self) -> Mapping[str, tuple[str, ...]]:
        return self._noted(DECLARATIONS, self._declarations.type_parameters)

    @cached_property
    def bindings(self) -> Mapping[str, list[Binding]]:
        """By local name. A target whose content is skipped is kept, and offers nothing."""
        return self._by_local(self._project.result(IMPORTS, self.path) or ())

    @cached_property
    def offered_bindings(self) -> Mapping[str, list[Binding]]:
        """Those that an importer of this file sees too."""
        if not self.rules.offers_only_exports:
            return self.bindings
        return self._by_local([link for link in self._project.result(IMPORTS, self.path) or () if link.reexport])

    def _by_local(self, links: Sequence[Link]) -> Mapping[str, list[Binding]]:
        by_local: dict[str, list[Binding]] = {}
        for link in links:
            for binding in link.bindings:
                if binding not in by_local.setdefault(binding.local, []):
                    by_local[binding.local].append(binding)
        return self._noted(LINKS, by_local)

    @property
    def acts_on_import(self) -> bool:
        self._project.lookups.noted.add((self.path, EFFECTS))
        return bool((facts := self._project.result(FACTS, self.path)) and facts.acts_on_import)

    @property
    def links(self) -> Sequence[Link]:
        return self._project.links(self.path)

    @cached_property
    def _declarations(self) -> Declarations:
        return (self._project.result(FACTS, self.path) or no_uses()).declarations

    def _noted(self, whole: str, entries: Mapping[str, V]) -> Mapping[str, V]:
        return NotedEntries(self._project.lookups, self.path, whole, entries)
