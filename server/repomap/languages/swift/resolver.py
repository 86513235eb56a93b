"""Resolve the types that Swift code names, in its own target and in those it imports."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from repomap.languages.declarations import Declarations, enclosing, last_part, scoped_uses
from repomap.languages.manifests import without_comments
from repomap.languages.model import Link
from repomap.languages.workspace import (
    NameUse,
    Workspace,
    folder_of,
    folders_above,
    internal,
    join,
    missing,
    name_of,
    only_closest,
    use_links,
)

_TOKEN = re.compile(r'\.(?:target|\w{1,20}Target|macro|plugin)\s*\(|[()]|\b(name|path)\s*:\s*"([^"\n]*)"')
_TARGET_PARENTS = ("Sources", "Tests", "Plugins")


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._declarations = Declarations(workspace, ["swift"])
        self._targets = {
            folder: name_of(folder).replace("-", "_")
            for folder in workspace.folders
            if name_of(folder_of(folder)) in _TARGET_PARENTS
        }
        for path in workspace.named("Package.swift"):
            for name, folder in _placed_targets(workspace.read(path)):
                place = join(folder_of(path), folder)
                self._targets = {at: each for at, each in self._targets.items() if folder_of(at) != place}
                self._targets[place] = name.replace("-", "_")
        self._names = set(self._targets.values())

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        imported = {name: line for line, name in reversed(facts.get("imports", ()))}
        yield from (missing(line, name, is_external=True) for name, line in imported.items() if name not in self._names)
        own, uses = self._target(path), []
        by_import: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for line, scope, name in scoped_uses(facts):
            head, _, rest = name.partition(".")
            found = self._declarations.find(enclosing(scope), rest if rest and head in imported else name)
            files = self._declarations.files[found] if found else []
            if not found or path in files:
                continue
            if file := only_closest(path, (each for each in files if self._target(each) == own)):
                uses.append(NameUse(line, last_part(found), file))
            elif file := only_closest(path, (each for each in files if self._target(each) in imported)):
                by_import[self._target(file), file].append(last_part(found))
        yield from (internal(imported[name], name, file, names=names) for (name, file), names in by_import.items())
        yield from use_links(uses)

    def _target(self, path: str) -> str:
        """Return the name of a file's target.

        Files outside any package, as in an Xcode project, count as one target without a name.
        """
        return next((self._targets[folder] for folder in folders_above(path) if folder in self._targets), "")


def _placed_targets(manifest: str) -> Iterator[tuple[str, str]]:
    """Yield the name and the folder of each target that gives a `path`."""
    calls: list[dict[str, str] | None] = []
    for token in _TOKEN.finditer(without_comments(manifest)):
        if token[0].endswith("("):
            calls.append({} if token[0] != "(" else None)
        elif token[0] == ")":
            target = calls.pop() if calls else None
            if target and len(target) == 2:
                yield target["name"], target["path"]
        elif calls and calls[-1] is not None:
            calls[-1][token[1]] = token[2]
