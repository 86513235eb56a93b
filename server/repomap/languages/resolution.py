"""Hand each file to the resolver of its language."""

from collections.abc import Iterable
from typing import Any, Protocol

from repomap.languages.catalog import CATALOG, load
from repomap.languages.model import Link, Sources
from repomap.languages.workspace import Workspace


class _LanguageResolver(Protocol):
    def links(self, path: str, facts: dict[str, Any]) -> Iterable[Link]: ...


class Resolver:
    """Resolves imports in one state of a workspace. It keeps tables, so make a new one when files change."""

    def __init__(self, sources: Sources) -> None:
        self._workspace = Workspace(sources)
        self._by_folder: dict[str, _LanguageResolver] = {}

    def links(self, path: str) -> list[Link]:
        """What the file imports or uses, by line. A file never links to itself."""
        language = self._workspace.language(path)
        if language not in CATALOG:
            return []
        folder = CATALOG[language].folder
        if folder not in self._by_folder:
            self._by_folder[folder] = load(language, "resolver").Resolver(self._workspace)
        links = self._by_folder[folder].links(path, self._workspace.facts(path))
        return sorted({link for link in links if link.target != path})
