"""Resolve `source`, whose path often starts with a variable that holds the script's folder or the project's."""

import re
from collections.abc import Iterator
from typing import Any

from repomap.languages.model import Link
from repomap.languages.workspace import Workspace, folders_above, internal, join, missing, only_closest

_COMPUTED_START = re.compile(r"(?:\$\(.*\)|`.*`|\$\{.*\}|\$\w+)/")
_OUTSIDE = ("/", "~", "$HOME", "${HOME", "<(")


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        for line, argument in facts.get("sources", ()):
            written = argument.replace('"', "").replace("'", "")
            is_outside = written.startswith(_OUTSIDE)
            if not is_outside and (target := self._file(path, written)):
                yield internal(line, written, target)
            else:
                yield missing(line, written, is_external=is_outside)

    def _file(self, path: str, written: str) -> str | None:
        start = _COMPUTED_START.match(written)
        tail = written[start.end() :] if start else written
        near = self._workspace.first(join(folder, tail) for folder in folders_above(path))
        return near or (only_closest(path, self._workspace.ending_with(tail)) if start else None)
