"""Resolve Go's imports to packages, and then to the files that define the names used."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from repomap.languages.model import WHOLE, Link
from repomap.languages.workspace import (
    NameUse,
    Workspace,
    folder_of,
    folders_above,
    internal,
    join,
    missing,
    use_links,
)

_MODULE = re.compile(r'^[ \t]*module[ \t]+"?([^\s"]+)', re.MULTILINE)
_LOCAL_REPLACEMENT = re.compile(
    r'^[ \t]*(?:replace[ \t]+)?"?([^\s"/][^\s"]*+)"?[ \t]+(?:v\S++[ \t]+)?=>[ \t]*"?(\.[^\s"]*)', re.M
)
_REQUIREMENT = re.compile(r"^[ \t]*(?:require[ \t]+)?([^\s/]\S*+)[ \t]+v\d", re.MULTILINE)
_WORKSPACE_USE = re.compile(r'^[ \t]*(?:use[ \t]+)?"?([^\s"()]++)"?[ \t]*(?://.*)?$', re.MULTILINE)


class _Module(NamedTuple):
    name: str
    replacements: dict[str, str]
    requirements: set[str]


@dataclass(frozen=True)
class _Package:
    files: list[str]
    declared: dict[str, list[str]]  # several files where build constraints choose one

    def definers(self, names: dict[str, int]) -> Iterator[NameUse]:
        """Yield the files that define the names. A method's file is found later, by its receiver's type."""
        for name, line in names.items():
            yield from (NameUse(line, name, file) for file in self.declared.get(name, ()))


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._modules = {folder_of(path): _read_module(workspace, path) for path in workspace.named("go.mod")}
        self._packages: dict[tuple[str, str, bool], _Package] = {}
        self._package_names: dict[str, str] = {}
        self._visible: dict[str | None, dict[str, str]] = {}

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        for line, specifier, alias in facts.get("imports", ()):
            folder = self._folder(path, specifier)
            name = "" if folder is None else self._package_name(folder)
            if folder is None or not name:
                unread = [] if folder is None else self._unread(folder)
                yield from (internal(line, specifier, file, bound=()) for file in unread)
                if not unread:
                    yield missing(line, specifier, is_external=folder is None)
                continue
            package = self._package(folder, name, with_tests=False)
            used = facts.get("uses", {}) if alias == "." else facts.get("selected", {}).get(alias or name, ())
            names_by_file = defaultdict(list)
            for use in package.definers(dict.fromkeys(used, line)):
                names_by_file[use.target].append(use.name)
            bound = [(WHOLE if alias == "." else alias or name, WHOLE)]
            for file in names_by_file or package.files + self._unread(folder):
                yield internal(line, specifier, file, names=names_by_file.get(file, ()), bound=bound)
        if not facts.get("ignored"):
            yield from self._uses(path, facts)

    def _uses(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        package = self._package(folder_of(path), facts.get("package", ""), with_tests=path.endswith("_test.go"))
        return use_links(package.definers(facts.get("uses", {})))

    def _folder(self, path: str, specifier: str) -> str | None:
        """Return the folder of an imported package, or None if it belongs to no module of the workspace."""
        if specifier.startswith("."):
            return join(folder_of(path), specifier)
        home = next((folder for folder in folders_above(path) if folder in self._modules), None)
        if home not in self._visible:
            self._visible[home] = self._visible_modules(path, home)
        required = self._modules[home].requirements if home is not None else set()
        for prefix in (specifier, *folders_above(specifier)):
            if prefix in self._visible[home]:
                return join(self._visible[home][prefix], specifier[len(prefix) :])
            if prefix in required:
                return None
        return self._without_module(path, specifier) if home is None else None

    def _visible_modules(self, path: str, home: str | None) -> dict[str, str]:
        if home is None:
            return {module.name: folder for folder, module in self._modules.items() if module.name}
        own = self._modules[home]
        # A module that is required at a version comes from the proxy, even if a copy lies in this workspace.
        visible = {module.name: at for at, module in self._modules.items() if module.name not in own.requirements}
        visible |= own.replacements
        if work := self._workspace.above(path, "go.work"):
            visible |= _read_module(self._workspace, work).replacements
            used = (join(folder_of(work), each) for each in _WORKSPACE_USE.findall(self._workspace.read(work)))
            visible |= {self._modules[folder].name: folder for folder in used if folder in self._modules}
        visible[own.name] = home
        visible.pop("", None)
        return visible

    def _without_module(self, path: str, specifier: str) -> str | None:
        """Return a folder that repeats two or more parts of the import path, where the workspace lacks go.mod."""
        parts = specifier.split("/")
        tails = ("/".join(parts[start:]) for start in range(1, len(parts) - 1)) if "." in parts[0] else ()
        return next((tail for tail in tails if self._package_name(tail)), None)

    def _package_name(self, folder: str) -> str:
        if folder not in self._package_names:
            names = [facts.get("package", "") for _, facts in self._files(folder, with_tests=False)]
            self._package_names[folder] = min(names, key=lambda name: name in ("main", ""), default="")
        return self._package_names[folder]

    def _package(self, folder: str, name: str, *, with_tests: bool) -> _Package:
        key = (folder, name, with_tests)
        if key not in self._packages:
            package = self._packages[key] = _Package([], {})
            for file, facts in self._files(folder, with_tests=with_tests):
                if facts.get("package") != name:
                    continue
                package.files.append(file)
                for declared in facts.get("declares", ()):
                    package.declared.setdefault(declared, []).append(file)
        return self._packages[key]

    def _unread(self, folder: str) -> list[str]:
        """Return the files whose content is skipped, such as generated ones: nothing is known of what they define."""
        files = (file for file in self._workspace.files_in(folder) if not self._workspace.language(file))
        return [file for file in files if file.endswith(".go") and not file.endswith("_test.go")]

    def _files(self, folder: str, *, with_tests: bool) -> Iterator[tuple[str, Mapping[str, Any]]]:
        for file in self._workspace.files_in(folder):
            if self._workspace.language(file) == "go" and (with_tests or not file.endswith("_test.go")):
                facts = self._workspace.facts(file)
                if not facts.get("ignored"):
                    yield file, facts


def _read_module(workspace: Workspace, path: str) -> _Module:
    text = workspace.read(path)
    name = _MODULE.search(text)
    replacements = {module: join(folder_of(path), folder) for module, folder in _LOCAL_REPLACEMENT.findall(text)}
    return _Module(name[1] if name else "", replacements, set(_REQUIREMENT.findall(text)))
