"""Definitions by name, without their lines, and the way to them through imports."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from repomap.graph.names.definitions import outline_of, owner_of, rules_for
from repomap.graph.names.imports import renamed_exports
from repomap.index.links import links_of
from repomap.index.snapshot import Snapshot
from repomap.languages.model import CALLABLE_KINDS, WHOLE, Binding, Symbol
from repomap.languages.rules import Rules
from repomap.languages.uses.facts import Declarations
from repomap.languages.workspace import folder_of, join, name_of

_UNNAMED_KINDS = ("test", "section")
_REEXPORT_STEPS = 3  # through how many barrels a file that is imported whole shows others

Step = tuple[str, str]  # a file, and a name to look for in it


class Entity(NamedTuple):
    """A definition, or with an empty name a file as a module. It stays the same while the lines around it move."""

    path: str
    qualified_name: str
    name: str
    kind: str  # a SymbolKind, or "field" for an attribute that only assignments declare

    @property
    def holder(self) -> str:
        """The qualified name of what it is a part of, or ""."""
        return self.qualified_name[: -len(self.name) - 1]


def module_entity(path: str) -> Entity:
    return Entity(path, "", "", "module")


def _entity(path: str, symbol: Symbol) -> Entity:
    return Entity(path, symbol.qualified_name, symbol.name, symbol.kind)


class FileNames:
    """All that other files' names can rest on in one file."""

    def __init__(self, table: "NameTable", path: str) -> None:
        self._snapshot, self.path = table.snapshot, path  # not the table, which would make a cycle
        snapshot = table.snapshot()
        self.rules = rules = rules_for(snapshot, path)
        self.is_test = snapshot.files[path].role == "test"
        self.entities: dict[str, list[Entity]] = {}  # by qualified name
        self.importable: dict[str, list[Entity]] = {}  # by name
        self.holders: set[str] = set()  # the qualified names that have members
        self.marks: set[tuple[str, str]] = set()  # "private", "extension" or "local", with a qualified name
        symbols = outline_of(snapshot, path).symbols
        for symbol in symbols:
            entity, parent = _entity(path, symbol), symbols[symbol.parent] if symbol.parent >= 0 else None
            if parent and (parent.kind in CALLABLE_KINDS or ("local", parent.qualified_name) in self.marks):
                self.marks.add(("local", symbol.qualified_name))
            if symbol.kind in _UNNAMED_KINDS or entity in self.entities.get(symbol.qualified_name, ()):
                continue
            self.entities.setdefault(symbol.qualified_name, []).append(entity)
            self.holders.add(entity.holder)
            is_mixin_method = parent is not None and symbol.kind == "method"
            if symbol.kind != "impl" and not is_mixin_method and not owner_of(symbol, symbols):
                self.importable.setdefault(symbol.name, []).append(entity)
            if rules.is_file_private(symbol):
                self.marks.add(("private", symbol.qualified_name))
            if rules.is_extension(symbol):
                self.marks.add(("extension", symbol.qualified_name))

    @cached_property
    def declarations(self) -> Declarations:
        return self._snapshot().uses(self.path).declarations

    @cached_property
    def exports(self) -> dict[str, str]:
        return renamed_exports(self._snapshot(), self.path)

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        """By local name. A target whose content is skipped is kept, and offers nothing."""
        by_local: dict[str, list[Binding]] = {}
        for link in links_of(self._snapshot(), self.path):
            for binding in link.bindings:
                if binding not in by_local.setdefault(binding.local, []):
                    by_local[binding.local].append(binding)
        return by_local

    @cached_property
    def reexported(self) -> set[str]:
        return {link.target for link in links_of(self._snapshot(), self.path) if link.reexport}

    def is_same(self, newer: "FileNames") -> bool:
        """Return whether all that has been read of this version also holds for the `newer` one."""
        read = vars(self).keys() & {"entities", "marks", "is_test", "declarations", "exports", "bindings", "reexported"}
        return all(getattr(self, part) == getattr(newer, part) for part in read)


class NameTable:
    def __init__(self, snapshot: Callable[[], Snapshot]) -> None:
        """Start an empty table. `snapshot` gives the current one, which changes whenever `update` is called."""
        self.snapshot = snapshot
        self._files: dict[str, FileNames] = {}
        self._by_name: dict[str, dict[str, list[Entity]]] = {}  # by name, then by family
        self._asked_in: defaultdict[str, set[Entity]] = defaultdict(set)  # for each file, its part of `_by_name`
        self._offered: dict[Step, tuple[Entity, ...]] = {}
        self._visible: dict[str, frozenset[str]] = {}

    def update(self, changed: Set[str]) -> bool:
        """Return whether all that has been read of the `changed` files still holds."""
        for path in changed:
            symbols = outline_of(self.snapshot(), path).symbols
            asked = {_entity(path, s) for s in symbols if s.name in self._by_name and s.kind not in _UNNAMED_KINDS}
            if asked != self._asked_in[path]:
                return False
            if path in self._files and not self._files[path].is_same(FileNames(self, path)):
                return False
        return True

    def file(self, path: str) -> FileNames:
        if path not in self._files:
            self._files[path] = FileNames(self, path)
        return self._files[path]

    def named(self, name: str, rules: Rules) -> Sequence[Entity]:
        """Return the definitions with exactly this name in the languages of one family, in order of path."""
        if name not in self._by_name:
            snapshot = self.snapshot()
            by_family: dict[str, dict[Entity, None]] = {}
            for path, qualified_name, kind in snapshot.definitions_named(name):
                if kind not in _UNNAMED_KINDS:
                    entity = Entity(path, qualified_name, name, kind)
                    by_family.setdefault(rules_for(snapshot, path).family, {})[entity] = None
                    self._asked_in[path].add(entity)
            self._by_name[name] = {family: list(entities) for family, entities in by_family.items()}
        return self._by_name[name].get(rules.family, ())

    def in_view(self, path: str, name: str) -> list[Entity]:
        """Return what a name means at the top of a file: its own definition, or what an import leads to."""
        own, following = self._step(path, name)
        own = [entity for entity in own if entity.kind != "method"]  # of an object literal
        return list(dict.fromkeys([*own, *(entity for step in following for entity in self.offered(*step))]))

    def offered(self, path: str, name: str) -> Sequence[Entity]:
        """Return what another file gets when it takes `name`, or for WHOLE the module, from this one."""
        start = (path, name)
        if start in self._offered:
            return self._offered[start]
        came_from: dict[Step, Step | None] = {start: None}
        found: dict[Step, Sequence[Entity]] = {}
        ahead = [start]
        while ahead:
            step = ahead.pop()
            entities, following = (self._offered[step], []) if step in self._offered else self._export_step(*step)
            if entities:
                found[step] = entities
            fresh = [each for each in following if each not in came_from]
            came_from.update(dict.fromkeys(fresh, step))
            ahead += fresh
        result = self._offered[start] = tuple(sorted({entity for group in found.values() for entity in group}))
        # The steps on the way have the same answer, which keeps a long chain of re-exports linear.
        if not found:
            self._offered.update(dict.fromkeys(came_from, result))
        last = next(iter(found)) if len(found) == 1 else None
        while last:
            self._offered[last] = result
            last = came_from[last]
        return result

    def visible_from(self, path: str) -> Set[str]:
        """Return the files whose types a file may hold values of: itself, and those that its imports lead to."""
        if path not in self._visible:
            file, files = self.file(path), self.snapshot().files
            visible = {path}
            for binding in (each for group in file.bindings.values() for each in group if each.target in files):
                visible.add(binding.target)
                if binding.original != WHOLE:
                    visible.update(entity.path for entity in self.offered(binding.target, binding.original))
                level = {binding.target} if binding.original == WHOLE else set()
                for _ in range(_REEXPORT_STEPS):
                    level = {to for each in level for to in self.file(each).reexported if to in files} - visible
                    visible |= level
            self._visible[path] = frozenset(visible)
        return self._visible[path]

    def imported_on(self, path: str, name: str, line: int) -> list[Entity] | None:
        """Return what `name` means in the import on `line`, or in any for 0. None if no import stands there."""
        links = [link for link in links_of(self.snapshot(), path) if line in (0, link.line) and link.kind != "use"]
        bindings = [each for link in links for each in link.bindings if name == each.local or name in each.original]
        taken = [each for each in bindings if name in (each.local, each.original.rpartition(".")[2])]
        # The types on the way to a member, as in `import a.Outer.Inner`.
        outer = [(each.target, name) for each in bindings if each.original.startswith(f"{name}.")]
        steps = [*((each.target, each.original) for each in taken), *outer]
        return [entity for step in steps for entity in self.offered(*step)] if links else None

    def _export_step(self, path: str, name: str) -> tuple[Sequence[Entity], list[Step]]:
        if path not in self.snapshot().files:
            return (), []
        file = self.file(path)
        local = file.exports.get(name, name)
        if name == WHOLE:
            return [module_entity(path)], [] if local == WHOLE else [(path, local)]
        if "." in local and local in file.entities:
            return file.entities[local], []
        own, following = self._step(path, local.rpartition(".")[2])
        if own or following:
            return own, following
        return (), [(path, WHOLE)] if name == "default" else self._submodules(file, name)

    def _step(self, path: str, name: str) -> tuple[Sequence[Entity], list[Step]]:
        """Return the file's own definitions of `name`, and where its imports say to look next."""
        file = self.file(path)
        own: Sequence[Entity] = file.importable.get(name, ())
        own = [entity for entity in own if not entity.holder] or own  # the top hides what inner modules have
        if file.rules.package_is_folder and not own:
            folder = folder_of(path)
            own = [e for e in self.named(name, file.rules) if e.qualified_name == name and folder_of(e.path) == folder]
            return own, _steps(file.bindings.get(name, ()), name) if not own else []
        following = _steps(file.bindings.get(name, ()), name)
        return own, following or ([] if own else _steps(file.bindings.get(WHOLE, ()), name))

    def _submodules(self, file: FileNames, name: str) -> list[Step]:
        """Return the file that is `package.name`, if `file` stands for a package."""
        package_file = name_of(file.path)
        if package_file not in file.rules.package_files:
            return []
        place, extension = join(folder_of(file.path), name), package_file.rpartition(".")[2]
        return [(f"{place}.{extension}", WHOLE), (join(place, package_file), WHOLE)]


def _steps(bindings: Iterable[Binding], name: str) -> list[Step]:
    """Return where the bindings lead `name`. One for all names leads into its target, or into a type there."""
    return [
        (target, original if local != WHOLE else name if original == WHOLE else f"{original}.{name}")
        for local, target, original in bindings
    ]
