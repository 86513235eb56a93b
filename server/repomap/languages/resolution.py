"""Hand each file to the resolver of its language."""

from collections.abc import Iterable
from types import ModuleType
from typing import Any, Protocol

from repomap.languages.catalog import CATALOG, resolver_module
from repomap.languages.model import Link, Sources
from repomap.languages.workspace import Workspace


class _LanguageResolver(Protocol):
    def links(self, path: str, facts: dict[str, Any]) -> Iterable[Link]: ...


class Resolver:
    """Resolves the imports of a workspace. It keeps tables, so make a new one after any change."""

    def __init__(self, sources: Sources) -> None:
        self._workspace = Workspace(sources)
        self._resolvers: dict[ModuleType, _LanguageResolver] = {}

    def links(self, path: str, facts: dict[str, Any]) -> list[Link]:
        """Return what the file imports or uses, by line. A file never links to itself."""
        language = self._workspace.language(path)
        if language not in CATALOG:
            return []
        module = resolver_module(language)
        if module not in self._resolvers:
            self._resolvers[module] = module.Resolver(self._workspace)
        links = self._resolvers[module].links(path, facts)
        return sorted({link for link in links if link.target != path})
