"""Resolve Elixir's module names to the files that define them."""

from collections.abc import Iterator
from typing import Any

from repomap.languages.declarations import Declarations
from repomap.languages.model import Link
from repomap.languages.workspace import NameUse, Workspace, internal, missing, only_closest, use_links


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._declarations = Declarations(workspace, ["elixir"])

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        imported = set()
        for line, name, local in facts.get("imports", ()):
            if file := self._file(path, name):
                imported.add(file)
                yield internal(line, name, file, bound=[(local, name)])
            elif name not in self._declarations.namespaces:
                yield missing(line, name, is_external=name.rpartition(".")[0] not in self._declarations.namespaces)
        uses = ((line, name, self._file(path, name)) for name, line in facts.get("uses", {}).items())
        found = use_links(NameUse(line, name, file) for line, name, file in uses if file and file not in imported)
        yield from (link._replace(names=()) for link in found)  # a module stands for all its functions

    def _file(self, path: str, name: str) -> str | None:
        files = self._declarations.files.get(name, [])
        # A script's modules are not compiled with the project, so only other scripts can see them.
        visible = (file for file in files if path.endswith(".exs") or not file.endswith(".exs"))
        return path if path in files else only_closest(path, visible)
