"""Resolve Ruby's requires, and the constants that an autoloader would find."""

import re
from collections.abc import Iterator
from typing import Any

from repomap.languages.declarations import Declarations, enclosing, last_part, scoped_uses, written_part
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

_LOAD_PATH_FOLDERS = ("lib", "test", "spec")
_PATCH_PATH = re.compile(r"(^|[/_])(initializers|ext|extensions|patch|patches|monkey\w*|test|spec)[/_.]")
_CORE_CLASSES = frozenset(
    "Array Class Date DateTime Enumerable Exception File Float Hash IO Integer Kernel Module NilClass Numeric Object "  # noqa: SIM905
    "Pathname Range Regexp Set String Struct Symbol Thread Time".split()
)


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._declarations = Declarations(workspace, ["ruby"])
        self._homes: dict[str, list[str]] = {}

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        required = set()
        for line, written, is_relative in facts.get("requires", ()):
            wanted = written if written.endswith((".rb", ".rake")) else written + ".rb"
            if is_relative:
                target = self._workspace.first([join(folder_of(path), wanted)])
            else:
                target = self._on_load_path(path, wanted)
            if target:
                required.add(target)
                yield internal(line, written, target)
            else:
                yield missing(line, written, is_external=not is_relative and not written.startswith("."))
        yield from use_links(use for use in self._uses(path, facts) if use.target not in required)

    def _on_load_path(self, path: str, wanted: str) -> str | None:
        if wanted.startswith("."):  # from the working folder, which is taken to be one above the file
            return self._workspace.first(join(folder, wanted) for folder in folders_above(path))
        candidates = self._workspace.ending_with(wanted)
        return only_closest(path, (at for at in candidates if name_of(at[: -len(wanted) - 1]) in _LOAD_PATH_FOLDERS))

    def _uses(self, path: str, facts: dict[str, Any]) -> Iterator[NameUse]:
        for line, scope, name in scoped_uses(facts):
            found = self._declarations.find([""] if name.startswith(".") else enclosing(scope), name.lstrip("."))
            if found and path not in self._declarations.files[found]:
                # Of `Outer::Unknown`, only the namespace was found, and that says nothing about the file.
                is_whole = last_part(found) == last_part(name) or found not in self._declarations.namespaces
                if is_whole and (file := only_closest(path, self._home(found))):
                    yield NameUse(line, last_part(found), file, written_part(name, found), found)

    def _home(self, name: str) -> list[str]:
        """Return the file named after a class.

        Any other may reopen it, as it may one of Ruby's or a gem's.

        Failing that, it is the only file that declares it, unless that looks like a patch of someone else's class.
        """
        if name not in self._homes:
            files = [] if name in _CORE_CLASSES else self._declarations.files[name]
            named = [file for file in files if name_of(file).replace("_", "") == f"{last_part(name).lower()}.rb"]
            self._homes[name] = named or (files if len(files) == 1 and self._creates(files[0], name) else [])
        return self._homes[name]

    def _creates(self, path: str, name: str) -> bool:
        facts = self._workspace.facts(path)
        if "." in name or name in facts.get("creates", ()):
            return True
        requires_it = any(each.replace("_", "") == name.lower() for _, each, _ in facts.get("requires", ()))
        return not (requires_it or name in self._declarations.namespaces or _PATCH_PATH.search(path))
