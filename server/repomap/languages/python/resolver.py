"""Resolve Python imports as the interpreter would, with the import path worked out from the layout."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from repomap.languages.declarations import enclosing
from repomap.languages.model import WHOLE, Binding, Link
from repomap.languages.python.roots import declared_roots, named_packages
from repomap.languages.workspace import (
    Workspace,
    closest,
    folder_of,
    folders_above,
    internal,
    join,
    missing,
    name_of,
)

_MODULE_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx", ".pyw")


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._places: dict[tuple[str, str], list[str]] = {}
        self._files: dict[str, str | None] = {}

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        is_package = name_of(path).startswith("__init__.")
        for line, module, names, is_type_only, is_top in facts.get("imports", ()):
            kind = "type-import" if is_type_only else "import"
            places = self._candidates(path, module)
            is_from = bool(names[0][0])
            taken: defaultdict[str | None, list[tuple[str, str]]] = defaultdict(list)
            for name, alias in names:
                # `from package import name` takes a submodule if there is one.
                if name not in ("", WHOLE) and (submodule := self._module(join(place, name) for place in places)):
                    taken[submodule].append((alias or name, WHOLE))
                else:
                    taken[self._module(places)].append((alias or name or module, name or WHOLE))
            for target, bound in taken.items():
                if target:
                    used = [original for _, original in bound]
                    reexport = bool(is_from and is_top and (is_package or names[0][0] == WHOLE))
                    link = internal(line, module, target, kind, () if WHOLE in used else used, reexport, bound)
                    packages = () if is_from or names[0][1] else self._packages_of(path, module)
                    yield link._replace(bindings=(*link.bindings, *packages))
                elif is_from or not any(map(self._holds_modules, places)):  # a namespace package is no file
                    yield missing(line, module, kind, is_external=not self._is_own(path, module))

    def _packages_of(self, path: str, module: str) -> Iterator[Binding]:
        """Yield the names that `import a.b.c` binds on its way: a.b and a."""
        while module := module.rpartition(".")[0]:
            if package := self._module(self._candidates(path, module)):
                yield Binding(module, package, WHOLE)

    def _holds_modules(self, folder: str) -> bool:
        return any(file.endswith(".py") for file in self._workspace.files_in(folder))

    def _module(self, places: Iterable[str]) -> str | None:
        return next(filter(None, map(self._file_at, places)), None)

    def _file_at(self, place: str) -> str | None:
        if place not in self._files:
            self._files[place] = self._workspace.first((place + ending).lstrip("/") for ending in _MODULE_ENDINGS)
        return self._files[place]

    def _candidates(self, path: str, module: str) -> list[str]:
        """Return where the module may be, as paths without an ending."""
        dotted = module.lstrip(".")
        if dots := len(module) - len(dotted):
            return [join(folder_of(path), "../" * (dots - 1), dotted.replace(".", "/"))]
        if package := next(filter(self._named_packages.__contains__, enclosing(dotted)), None):
            return [join(self._named_packages[package], dotted[len(package) :].replace(".", "/"))]
        top, _, rest = dotted.partition(".")
        return [join(place, rest.replace(".", "/")) for place in self._top_level(path, top)]

    def _is_own(self, path: str, module: str) -> bool:
        top = module.partition(".")[0]
        if top in sys.stdlib_module_names:
            return False
        installed = (join(root, top) for root in self._roots_by_name.get(top, ()))
        return not top or self._module([*self._top_level(path, top), *installed]) is not None

    def _top_level(self, path: str, name: str) -> list[str]:
        key = (folder_of(path), name)
        if key not in self._places:
            self._places[key] = [] if name in sys.stdlib_module_names else self._find_top_level(path, name)
        return self._places[key]

    def _find_top_level(self, path: str, name: str) -> list[str]:
        """Return one module or regular package, or else every portion of a namespace package."""
        beside = [join(folder, name) for folder in folders_above(path) if self._may_be_root(folder)]
        if nearest := [place for place in beside if self._module([place])][:1]:
            return nearest
        installed = [join(root, name) for root in self._roots_by_name.get(name, ())]
        if regular := closest(path, (place for place in installed if self._module([place]))):
            return regular if len(regular) == 1 else []
        if name == self._own_package_name:
            return [""]
        return [place for place in dict.fromkeys(beside + installed) if place in self._workspace.folders]

    def _may_be_root(self, folder: str) -> bool:
        """Return whether a folder may be on the import path.

        One in a package is not, so shop/redis.py hides no library.
        """
        if not folder:
            return self._own_package_name is None
        return folder in self._roots or not any(map(self._is_package, (folder, folder_of(folder) or folder)))

    def _is_package(self, folder: str) -> bool:
        return join(folder, "__init__.py") in self._workspace.paths

    @cached_property
    def _own_package_name(self) -> str | None:
        """When the workspace is itself a package, the name under which its files import each other."""
        if not self._is_package(""):
            return None
        votes: defaultdict[str, set[str]] = defaultdict(set)
        for path in self._workspace.parsed_as("python"):
            for _, module, *_ in self._workspace.facts(path).get("imports", ()):
                top, _, rest = module.partition(".")
                if top and rest and top not in sys.stdlib_module_names and self._module([rest.replace(".", "/")]):
                    votes[top].add(rest)
        best = max(sorted(votes), key=lambda name: len(votes[name]), default="")
        return best if len(votes[best]) >= 3 and not self._module([best]) else None

    @cached_property
    def _named_packages(self) -> dict[str, str]:
        return named_packages(self._workspace)

    @cached_property
    def _roots(self) -> set[str]:
        return declared_roots(self._workspace)

    @cached_property
    def _roots_by_name(self) -> dict[str, list[str]]:
        """For each top-level name, the folders from which an installation would offer it."""
        roots: defaultdict[str, set[str]] = defaultdict(set)
        level = {path for path in self._workspace.paths if path.endswith((".py", ".pyi"))}
        while level:
            split = [path.rpartition("/") for path in level]
            for folder, _, name in split:
                if folder in self._roots:
                    roots[name.partition(".")[0]].add(folder)
            level = {folder for folder, _, _ in split if folder}
        return {name: sorted(folders) for name, folders in roots.items()}
