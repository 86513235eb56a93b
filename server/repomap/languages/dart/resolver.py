"""Resolve Dart's directives, with the workspace's pubspec.yaml files in place of the pub cache."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from repomap.languages.manifests import at, read_yaml, string, table
from repomap.languages.model import HIDDEN, WHOLE, Link
from repomap.languages.workspace import Workspace, folder_of, folders_above, internal, join, missing, only_closest

_DEPENDENCIES = ("dependency_overrides", "dependencies", "dev_dependencies")
_BUILT = re.compile(r".*\.\w+\.dart")  # such as cart.g.dart, which is often not checked in


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._pubspecs = {folder_of(path): read_yaml(workspace.read(path)) for path in workspace.named("pubspec.yaml")}

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        yield from self._of_library(path, facts)
        for line, uri in facts.get("part_of", ()):
            library = self._workspace.first([self._place(path, uri)]) if uri else self._libraries.get(path)
            if library is None:
                yield missing(line, uri, is_external=False)
                continue
            # A part has no imports of its own, and sees those of its library.
            link = internal(line, uri or library, library)
            imported = (each for each in self._of_library(library, self._workspace.facts(library)) if not each.reexport)
            yield link._replace(bindings=(*link.bindings, *(binding for each in imported for binding in each.bindings)))

    def _of_library(self, path: str, facts: Mapping[str, Any]) -> Iterator[Link]:
        parts: list[Any] = [(line, uri, "", [], [], True) for line, uri in facts.get("parts", ())]
        for line, uri, prefix, shown, hidden, is_export in (*facts.get("directives", ()), *parts):
            place = self._place(path, uri)
            if place is None or place not in self._workspace.paths:
                yield missing(line, uri, is_external=place is None or bool(_BUILT.fullmatch(uri)))
                continue
            names = [name for name in shown if name not in hidden]
            bound = [(name, name) for name in names] or [(WHOLE, WHOLE), *((HIDDEN + name, name) for name in hidden)]
            yield internal(line, uri, place, "import", names, bool(is_export), [(prefix, WHOLE)] if prefix else bound)

    def _place(self, path: str, uri: str) -> str | None:
        """Return where a URI leads in the workspace, or None if it is the SDK's or a dependency's."""
        if uri.startswith("package:"):
            name, _, inside = uri.removeprefix("package:").partition("/")
            folder = self._package(path, name)
            return None if folder is None else join(folder, "lib", inside)
        if ":" in uri:
            return None
        own = next((folder for folder in folders_above(path) if folder in self._pubspecs), "")
        return join(own, "lib", uri) if uri.startswith("/") else join(folder_of(path), uri)

    def _package(self, path: str, name: str) -> str | None:
        """Return the folder of the package that `path` knows as `name`, unless it would be downloaded."""
        for folder in (each for each in folders_above(path) if each in self._pubspecs):
            pubspec = self._pubspecs[folder]
            if string(pubspec, "name") == name:
                return folder
            group = next((group for group in _DEPENDENCIES if name in table(pubspec, group)), None)
            if group and (relative := string(pubspec, group, name, "path")):
                return place if (place := join(folder, relative)) in self._pubspecs else None
            if group and not (at(pubspec, "resolution") == "workspace" or self._workspace.above(path, "melos.yaml")):
                return None
        found = only_closest(path, self._by_name.get(name, ()))
        return folder_of(found) if found else None

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for folder, pubspec in self._pubspecs.items():
            by_name.setdefault(string(pubspec, "name"), []).append(join(folder, "pubspec.yaml"))
        return by_name

    @cached_property
    def _libraries(self) -> dict[str | None, str]:
        """The library of each part, for a part that gives only its library's name."""
        facts, paths = self._workspace.facts, self._workspace.parsed_as("dart")
        return {self._place(path, uri): path for path in paths for _, uri in facts(path).get("parts", ())}
