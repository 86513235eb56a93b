"""Resolve PHP's classes by Composer's PSR-4 rules, or else by what the files declare."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from repomap.languages.manifests import read_json, strings, table
from repomap.languages.model import Link
from repomap.languages.workspace import (
    NameUse,
    Workspace,
    folder_of,
    folders_above,
    internal,
    join,
    missing,
    only_closest,
    use_links,
)


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._declared: defaultdict[str, list[str]] = defaultdict(list)  # PHP ignores the case of names
        for path in workspace.parsed_as("php"):
            for name in workspace.facts(path).get("declares", ()):
                self._declared[name.lower()].append(path)
        self._namespaces = {name.rpartition("\\")[0] for name in self._declared}
        self._autoloaded: defaultdict[str, list[str]] = defaultdict(list)
        for path in workspace.named("composer.json"):
            manifest = read_json(workspace.read(path))
            for section in ("autoload", "autoload-dev"):
                for prefix, folders in table(manifest, section, "psr-4").items():
                    self._autoloaded[prefix.strip("\\")] += [join(folder_of(path), each) for each in strings(folders)]

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        for line, name, alias in facts.get("imports", ()):
            namespace, _, short = name.rpartition("\\")
            if file := self._file(path, name):
                yield internal(line, name, file, names=[short], bound=[(alias, short)])
            elif name.lower() not in self._namespaces:
                is_namespace = any(used.startswith(name + "\\") for used in facts.get("uses", ()))
                is_own = bool(namespace) and namespace.lower() in self._namespaces and not is_namespace
                yield missing(line, name, is_external=not is_own)
        for line, written in facts.get("includes", ()):
            folders = [folder_of(path)] if written.startswith(".") else folders_above(path)
            if file := self._workspace.first(join(folder, written) for folder in folders):
                yield internal(line, written, file)
            else:
                yield missing(line, written, is_external="vendor/" in written)
        yield from use_links(
            NameUse(line, name.rpartition("\\")[2], file, written)
            for name, (line, spellings) in facts.get("uses", {}).items()
            if (file := self._file(path, name))
            for written in spellings
        )

    def _file(self, path: str, name: str) -> str | None:
        declaring = self._declared.get(name.lower(), [])
        if path in declaring:
            return path
        parts = name.split("\\")
        autoloaded = {
            join(folder, *parts[length:]) + ".php"
            for length in range(len(parts))
            for folder in self._autoloaded.get("\\".join(parts[:length]), ())
        }
        # A file whose content is skipped declares nothing that is known.
        found = [
            at
            for at in autoloaded
            if at in declaring or (at in self._workspace.paths and not self._workspace.language(at))
        ]
        return only_closest(path, found or declaring)
