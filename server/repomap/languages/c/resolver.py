"""Resolve #include. The include path is set by build scripts, which are code, so it is inferred from the layout."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from repomap.languages.model import Link
from repomap.languages.workspace import (
    Workspace,
    folder_of,
    folders_above,
    internal,
    join,
    missing,
    name_of,
    only_closest,
)

_INCLUDE_FOLDERS = ("include", "inc", "includes")
_SYSTEM_HEADERS = frozenset(
    "assert ctype errno fcntl float inttypes io limits locale math memory poll pthread signal stdarg stdbool stddef "  # noqa: SIM905
    "stdint stdio stdlib string strings time unistd wchar windows".split()
)
_SYSTEM_FOLDERS = ("sys", "net", "netinet", "arpa", "bits")


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._targets: dict[tuple[str, str], str | None] = {}

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        includes = list(facts.get("includes", ()))
        for line, name, is_exported in facts.get("modules", ()):
            if name.startswith(('"', "<")):
                includes.append([line, name])
            elif target := only_closest(path, self._modules.get(name, ())):
                yield internal(line, name, target, reexport=is_exported)
            else:
                yield missing(line, name, is_external=":" not in name and name not in self._modules)
        for line, written in includes:
            wanted, is_quoted = written[1:-1].replace("\\", "/"), written.startswith('"')
            key = (folder_of(path), written)
            if key not in self._targets:
                self._targets[key] = self._quoted(path, wanted) if is_quoted else self._angled(path, wanted)
            if target := self._targets[key]:
                yield internal(line, wanted, target)
            else:
                yield missing(line, wanted, is_external=not is_quoted or self._is_foreign(wanted))

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path in self._workspace.parsed_as("cpp"):
            files.setdefault(self._workspace.facts(path).get("module", ""), []).append(path)
        return files

    def _quoted(self, path: str, wanted: str) -> str | None:
        if (beside := join(folder_of(path), wanted)) in self._workspace.paths:
            return beside
        if _is_system(wanted):
            return None
        near = (join(folder, part, wanted) for folder in folders_above(path) for part in ("", *_INCLUDE_FOLDERS, "src"))
        return self._workspace.first(near) or only_closest(path, self._workspace.ending_with(wanted))

    def _angled(self, path: str, wanted: str) -> str | None:
        """Return the file for <name.h>. That is usually the system's, so it needs an include folder or a folder in its
        name.
        """
        if _is_system(wanted) or "." not in wanted:
            return None
        candidates = self._workspace.ending_with(wanted)
        public = [each for each in candidates if name_of(each[: -len(wanted) - 1]) in _INCLUDE_FOLDERS]
        return only_closest(path, public or (each for each in candidates if "/" in wanted or each == wanted))

    def _is_foreign(self, wanted: str) -> bool:
        folder = folder_of(wanted)
        if not folder or wanted.startswith("."):
            return _is_system(wanted)
        return not any(known == folder or known.endswith(f"/{folder}") for known in self._workspace.folders)


def _is_system(wanted: str) -> bool:
    return wanted.removesuffix(".h") in _SYSTEM_HEADERS or folder_of(wanted) in _SYSTEM_FOLDERS
