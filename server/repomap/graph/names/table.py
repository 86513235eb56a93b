"""Definitions by name, without their lines, and the way to them through imports."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set

from repomap.graph.names.definitions import outline_of, rules_for
from repomap.graph.names.file_names import UNNAMED_KINDS, Entity, FileNames, entity_of, module_entity
from repomap.index.links import links_of
from repomap.index.snapshot import Snapshot
from repomap.languages.model import WHOLE, Binding
from repomap.languages.rules import Rules
from repomap.languages.workspace import folder_of, join, name_of

_REEXPORT_STEPS = 3  # through how many barrels a file that is imported whole shows others

Step = tuple[str, str]  # a file, and a name to look for in it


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
            asked = {entity_of(path, s) for s in symbols if s.name in self._by_name and s.kind not in UNNAMED_KINDS}
            if asked != self._asked_in[path]:
                return False
            if (old := self._files.pop(path, None)) and not old.passes_to(self.file(path)):
                return False
            self._visible.pop(path, None)
        return True

    def file(self, path: str) -> FileNames:
        if path not in self._files:
            self._files[path] = FileNames(self.snapshot, path)
        return self._files[path]

    def named(self, name: str, rules: Rules) -> Sequence[Entity]:
        """Return the definitions with exactly this name in the languages of one family, in order of path."""
        if name not in self._by_name:
            snapshot = self.snapshot()
            by_family: dict[str, dict[Entity, None]] = {}
            for path, qualified_name, kind in snapshot.definitions_named(name):
                if kind not in UNNAMED_KINDS:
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
        """Return the files whose types a file may hold values of: itself, and those that its imports lead to.

        Only the file's own uses may rest on this, since it is not noted as read.
        """
        if path not in self._visible:
            links, files = links_of(self.snapshot(), path), self.snapshot().files
            visible = {path}
            for binding in (each for link in links for each in link.bindings if each.target in files):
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
