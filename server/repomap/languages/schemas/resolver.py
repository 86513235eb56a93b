"""Resolve the imports of Protocol Buffers, whose search path is set by build scripts."""

from collections.abc import Iterator
from typing import Any

from repomap.languages.model import Link
from repomap.languages.workspace import Workspace, internal, missing, only_closest


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        for line, wanted in facts.get("imports", ()):
            candidates = self._workspace.ending_with(wanted)
            if target := only_closest(path, candidates):
                yield internal(line, wanted, target)
            else:
                yield missing(line, wanted, is_external=not candidates)
