"""Resolve Rust's paths by walking the tree that `mod` declarations make."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from repomap.languages.model import WHOLE, Link
from repomap.languages.rust.crates import Crates
from repomap.languages.workspace import NameUse, Workspace, folder_of, internal, join, missing, name_of, use_links

_MAX_NESTING = 64
# A crate's own macro of such a name is seldom in scope.
_STANDARD_MACROS = frozenset(
    {"assert", "assert_eq", "eprintln", "format", "panic", "println", "vec", "write", "writeln"}
)


class _Module(NamedTuple):
    file: str
    inline: str = ""  # "a/b" inside `mod a { mod b { … } }`


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._crates = Crates(workspace)
        self._children: dict[tuple[_Module, str], _Module] = {}
        self._parents: dict[_Module, _Module] = {}
        self._macros: defaultdict[str, list[str]] = defaultdict(list)
        for path in workspace.parsed_as("rust"):
            facts = workspace.facts(path)
            for name in facts.get("macros", ()):
                self._macros[name].append(path)
            for inline in facts.get("inline", ()):
                self._adopt(_Module(path, folder_of(inline)), name_of(inline), _Module(path, inline))
            for _, inline, name, attributes, _ in facts.get("mods", ()):
                for file in self._module_files(path, inline, name, attributes):
                    self._adopt(_Module(path, inline), name, _Module(file))
        for path in workspace.parsed_as("rust"):
            if _Module(path) not in self._parents and not self._crates.is_root(path):
                self._adopt_by_layout(path)

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        for line, inline, name, attributes, is_in_macro in facts.get("mods", ()):
            files = self._module_files(path, inline, name, attributes)
            yield from (internal(line, name, file, "mod", bound=[(name, WHOLE)]) for file in files)
            if not files and not is_in_macro:
                yield missing(line, name, "mod", is_external=False)

        aliases: dict[str, _Module] = {}
        taken: defaultdict[tuple[int, str, str, int], list[tuple[str, str]]] = defaultdict(list)
        for line, inline, written, alias, is_public in facts.get("imports", ()):
            parts = written.split("::")
            module, rest = self._walk(_Module(path, inline), parts, aliases)
            if module is not None:
                specifier = "::".join(parts[: len(parts) - len(rest)])
                original = ".".join(part for part in rest if part != WHOLE) or WHOLE
                taken[line, specifier, module.file, is_public].append((alias or parts[-1], original))
                if not rest:
                    aliases[alias or parts[-1]] = module
            elif not parts[0][:1].isupper():  # `use Kind::*` opens an enum that is already in scope
                yield missing(line, parts[0], is_external=parts[0] not in ("crate", "super", "self"))
        for (line, specifier, file, is_public), bound in taken.items():
            names = [original.partition(".")[0] for _, original in bound]
            yield internal(line, specifier, file, "import", () if WHOLE in names else names, bool(is_public), bound)
        imported = {alias or written.rpartition("::")[2] for _, _, written, alias, _ in facts.get("imports", ())}
        yield from use_links([*self._paths_in_code(path, facts, aliases), *self._macro_uses(path, facts, imported)])

    def _macro_uses(self, path: str, facts: dict[str, Any], imported: set[str]) -> Iterator[NameUse]:
        """Yield the macros that `#[macro_use]` brings without a path: the own crate's, or else a dependency's."""
        for name, line in facts.get("invoked", {}).items():
            if name not in imported and name not in _STANDARD_MACROS and (defining := self._macros.get(name)):
                files = [file for file in defining if self._crate_root(file) == self._crate_root(path)]
                libraries = self._crates.libraries(path).values()
                files = files or [file for file in defining if self._crate_root(file) in libraries]
                if len(files) == 1:
                    yield NameUse(line, name, files[0])

    def _crate_root(self, path: str) -> str:
        root = self._first(_Module(path), "crate", {})
        return root.file if root else path

    def _paths_in_code(self, path: str, facts: dict[str, Any], aliases: dict[str, _Module]) -> Iterator[NameUse]:
        for inline, paths in facts.get("paths", {}).items():
            for written, line in paths.items():
                parts = written.split("::")
                module, rest = self._walk(_Module(path, inline), parts, aliases)
                if module and rest:
                    yield NameUse(line, rest[0], module.file, ".".join(parts[: len(parts) - len(rest) + 1]))

    def _walk(self, start: _Module, parts: list[str], aliases: dict[str, _Module]) -> tuple[_Module | None, list[str]]:
        """Return the last module on the path, and the parts after it."""
        module = self._first(start, parts[0], aliases)
        for index, part in enumerate(parts[1:], 1):
            if module is None:
                break
            if part == "super":
                module = self._parents.get(module)
            elif (module, part) in self._children:
                module = self._children[module, part]
            else:
                return module, parts[index:]
        return module, []

    def _first(self, start: _Module, name: str, aliases: dict[str, _Module]) -> _Module | None:
        if name == "self":
            return start
        if name == "super":
            return self._parents.get(start)
        if name == "crate":
            for _ in range(_MAX_NESTING):
                if start not in self._parents:
                    break
                start = self._parents[start]
            return start if self._crates.is_root(start.file) else None
        library = self._crates.libraries(start.file).get(name)
        return self._children.get((start, name)) or aliases.get(name) or (_Module(library) if library else None)

    def _adopt(self, parent: _Module, name: str, child: _Module) -> None:
        self._children.setdefault((parent, name.removeprefix("r#")), child)
        self._parents.setdefault(child, parent)

    def _adopt_by_layout(self, path: str) -> None:
        """Give a module that a macro declares the parent that its place suggests."""
        place = path.removesuffix(".rs").removesuffix("/mod")
        folder = folder_of(place)
        parents = (f"{folder}.rs", *(join(folder, name) for name in ("mod.rs", "lib.rs", "main.rs")))
        if parent := self._workspace.first(parents):
            self._adopt(_Module(parent), name_of(place), _Module(path))

    def _module_files(self, path: str, inline: str, name: str, attributes: list[str]) -> list[str]:
        name, beside = name.removeprefix("r#"), folder_of(path)
        owns_folder = name_of(path) == "mod.rs" or self._crates.is_root(path)
        folder = join(beside if owns_folder else path.removesuffix(".rs"), inline)
        named = [join(folder if inline else beside, attribute) for attribute in attributes]
        if found := [file for file in named if file in self._workspace.paths]:
            return found
        file = self._workspace.first((join(folder, f"{name}.rs"), join(folder, name, "mod.rs")))
        return [file] if file else []
