"""Resolve Lua's require() along the usual package paths: Neovim's, LuaRocks' and the script's own."""

import re
from collections.abc import Iterator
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

_ROOT_FOLDERS = ("lua", "src", "lib")
_ROCKSPEC_MODULE = re.compile(r"""(?<![\w.-])([\w.-]++)(?:["']\])?\s*=\s*["']([^"'\n]{1,300}\.lua)["']""")


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._listed = {
            name: file
            for path in sorted(path for path in workspace.paths if path.endswith(".rockspec"))
            for name, relative in _ROCKSPEC_MODULE.findall(workspace.read(path))
            if (file := workspace.first(join(folder, relative) for folder in folders_above(path)))
        }

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        for line, name, local, member in facts.get("requires", ()):
            if target := self._listed.get(name) or self._file(path, name):
                yield internal(line, name, target, bound=[(local, member)] if local else [])
            else:
                top = name.partition(".")[0]
                yield missing(line, name, is_external=bool(top) and self._file(path, top) is None)

    def _file(self, path: str, name: str) -> str | None:
        stem = name if name.startswith(".") else name.replace(".", "/")
        tails = (f"{stem}.lua", f"{stem}/init.lua")
        if name.startswith("."):
            return self._workspace.first(join(folder_of(path), tail) for tail in tails)
        for tail in tails:
            candidates = self._workspace.ending_with(tail)
            if found := only_closest(path, (at for at in candidates if name_of(at[: -len(tail) - 1]) in _ROOT_FOLDERS)):
                return found
        # Below lua/, a module's name starts at that folder: lua/plugins/telescope.lua is not `telescope`.
        folders = (folder for folder in folders_above(path) if "/lua/" not in f"/{folder}")
        return self._workspace.first(join(folder, tail) for folder in folders for tail in tails)
