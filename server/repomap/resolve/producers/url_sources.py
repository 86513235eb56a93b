"""The rest of the workspace, as the code that follows URLs sees it. All that it reads is noted."""

import re
from collections.abc import Sequence

from repomap.frameworks.clients.file_calls import FileCalls
from repomap.frameworks.clients.following import Named
from repomap.frameworks.clients.terms import CallAt, Definition
from repomap.frameworks.framework import JAVASCRIPT
from repomap.languages.model import TYPE_KINDS
from repomap.languages.uses.facts import Expression
from repomap.resolve.edges import Confidence
from repomap.resolve.names.resolver import FileResolver
from repomap.resolve.project import SnapshotProject
from repomap.resolve.stages.facts import FACTS, url_definition_key
from repomap.resolve.stages.outlines import Entity

_WORD = re.compile(r"[A-Z]?[a-z\d]+")


class UrlSources:
    """For the one file that `resolver` belongs to."""

    def __init__(self, project: SnapshotProject, resolver: FileResolver) -> None:
        self._project, self._table, self._hierarchy = project, resolver.table, resolver.hierarchy
        self._path, self._resolvers = resolver.file.path, {resolver.file.path: resolver}
        self._types: dict[Named, Entity] = {}
        self._called: dict[tuple[str, Expression], list[tuple[Named, Named | None]] | None] = {}

    def calls_in(self, path: str) -> Sequence[CallAt]:
        return self._file(path).calls

    def family(self, path: str) -> str:
        return self._file(path).family

    def is_test(self, path: str) -> bool:
        return self._project.files[path].role == "test"

    def definition(self, path: str, key: str) -> Definition | None:
        self._project.lookups.noted.add(url_definition_key(path, key))
        return self._file(path).definitions.get(key)

    def in_view(self, path: str, name: str) -> Sequence[Named]:
        found = self._table.in_view(path, name)
        if not found and name[:1].isupper():  # a type of the same package or namespace
            found = [each for each in self._table.named(name, self._table.file(path).rules) if each.kind in TYPE_KINDS]
            found = found if len(found) == 1 and self.family(path) not in JAVASCRIPT else []
        return [self._named(each) for each in found]

    def offered(self, path: str, name: str) -> Sequence[Named]:
        return [self._named(each) for each in self._table.offered(path, name)]

    def lineage(self, owner: Named) -> Sequence[Named]:
        own = self._table.file(owner.path).importable.get(owner.key, ())
        entity = self._types.get(owner) or next((each for each in own if each.kind in TYPE_KINDS), None)
        bases = self._hierarchy.supertypes(entity) if entity else ()
        nearest_first = sorted(bases, key=lambda each: (-len(self._hierarchy.supertypes(each)), each))
        return [owner, *map(self._named, nearest_first)]

    def called(self, path: str, use: Expression) -> Sequence[tuple[Named, Named | None]] | None:
        if (path, use) not in self._called:
            if path not in self._resolvers:
                self._resolvers[path] = FileResolver(self._table, path, {})
            meanings, is_open = self._resolvers[path].resolve(use)
            found = [
                (self._named(entity), self._named(receiver or self._hierarchy.owner(entity)) if entity.holder else None)
                for entity, confidence, receiver in meanings
                if confidence >= Confidence.LIKELY and entity.kind in ("function", "method")
            ]
            self._called[path, use] = found or (None if is_open or meanings or use[0] == "name" else [])
        return self._called[path, use]

    def type_named_like(self, variable: str) -> Named | None:
        """Return the one class that a variable is named after: `Page` for `page` or `draftPage`."""
        words = [each.capitalize() for each in _WORD.findall(variable)]
        for name in dict.fromkeys(filter(None, ("".join(words), "".join(words[-1:])))):
            named = self._table.named(name, self._table.file(self._path).rules)
            if len(classes := [each for each in named if each.kind == "class"]) == 1:
                return self._named(classes[0])
        return None

    def _named(self, entity: Entity) -> Named:
        if entity.kind in TYPE_KINDS:
            self._types[named := Named(entity.path, entity.name, True)] = entity
            return named
        is_member = entity.kind in ("method", "property", "field")
        return Named(entity.path, ".".join(entity.qualified_name.split(".")[-2:]) if is_member else entity.name)

    def _file(self, path: str) -> FileCalls:
        return self._project.lookups.shared(_calls_in, self._project, path)


def _calls_in(project: SnapshotProject, path: str) -> FileCalls:
    return facts.calls() if (facts := project.result(FACTS, path)) else FileCalls("", [], {})
