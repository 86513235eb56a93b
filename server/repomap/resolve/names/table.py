"""Definitions by name, without their lines, and the way to them through imports."""

from collections.abc import Iterable, Mapping, Sequence, Set

from repomap.languages.model import HIDDEN, WHOLE, Binding
from repomap.languages.rules import Rules, rules_of
from repomap.languages.workspace import folder_of, join, name_of
from repomap.resolve.lookups import Key
from repomap.resolve.names.file_names import FileNames, module_entity
from repomap.resolve.project import SnapshotProject
from repomap.resolve.stages.outlines import UNNAMED_KINDS, Entity, offered_anywhere

_REEXPORT_STEPS = 3  # through how many barrels a file that is imported whole shows others
_WIDE_SEARCH = 32  # lookups; one for each name takes the place of more, so that a wide barrel stays cheap

Step = tuple[str, str]  # a file, and a name to look for in it


class NameTable:
    def __init__(self, project: SnapshotProject) -> None:
        self.project, self.lookups = project, project.lookups
        self._files: dict[str, FileNames] = {}
        self._by_name: dict[str, dict[str, list[Entity]]] = {}  # by name, then by family
        self._offered: dict[Step, tuple[tuple[Entity, ...], Set[Key]]] = {}  # each with its lookups

    def file(self, path: str) -> FileNames:
        if path not in self._files:
            self._files[path] = FileNames(self.project, path)
        return self._files[path]

    def named(self, name: str, rules: Rules) -> Sequence[Entity]:
        """Return the definitions with exactly this name in the languages of one family, in order of path."""
        return self.named_by_family(name).get(rules.family, ())

    def named_by_family(self, name: str) -> Mapping[str, Sequence[Entity]]:
        self.lookups.noted.add(("", name))
        if name not in self._by_name:
            snapshot = self.project.snapshot
            by_family: dict[str, dict[Entity, None]] = {}
            for path, qualified_name, kind in snapshot.definitions_named(name):
                if kind not in UNNAMED_KINDS:
                    family = rules_of(snapshot.files[path].language).family
                    by_family.setdefault(family, {})[Entity(path, qualified_name, name, kind)] = None
            self._by_name[name] = {family: list(entities) for family, entities in by_family.items()}
        return self._by_name[name]

    def in_view(self, path: str, name: str) -> list[Entity]:
        """Return what a name means at the top of a file: its own definition, or what an import leads to."""
        own, following = self._step(path, name, self.file(path).bindings)
        own = [entity for entity in own if entity.kind != "method"]  # of an object literal
        return list(dict.fromkeys([*own, *(entity for step in following for entity in self.offered(*step))]))

    def offered(self, path: str, name: str) -> Sequence[Entity]:
        """Return what another file gets when it takes `name`, or for WHOLE the module, from this one."""
        if (path, name) not in self._offered:
            outer = self.lookups.take()
            self._search((path, name))
            self.lookups.noted = outer
        entities, keys = self._offered[path, name]
        self.lookups.noted |= keys
        return entities

    def _search(self, start: Step) -> None:
        came_from: dict[Step, Step | None] = {start: None}
        found: dict[Step, Sequence[Entity]] = {}
        ahead = [start]
        while ahead:
            step = ahead.pop()
            entities, following = (self.offered(*step), []) if step in self._offered else self._export_step(*step)
            if entities:
                found[step] = entities
            fresh = [each for each in following if each not in came_from]
            came_from.update(dict.fromkeys(fresh, step))
            ahead += fresh
        keys = self.lookups.noted
        if len(keys) > _WIDE_SEARCH:
            keys = {offered_anywhere(name) if path else (path, name) for path, name in keys}
        result = self._offered[start] = tuple(sorted({entity for group in found.values() for entity in group})), keys
        # The steps on the way have the same answer, which keeps a long chain of re-exports linear.
        if not found:
            self._offered.update(dict.fromkeys(came_from, result))
        last = next(iter(found)) if len(found) == 1 else None
        while last:
            self._offered[last] = result
            last = came_from[last]

    def visible_from(self, path: str) -> Set[str]:
        """Return the files whose types a file may hold values of: itself, and those that its imports lead to."""
        visible = {path}
        for binding in (each for link in self.file(path).links for each in link.bindings):
            visible.add(binding.target)
            if binding.original != WHOLE:
                visible.update(entity.path for entity in self.offered(binding.target, binding.original))
            level = {binding.target} if binding.original == WHOLE else set()
            for _ in range(_REEXPORT_STEPS):
                passed_on = {link.target for each in level for link in self.file(each).links if link.reexport}
                level = passed_on - visible
                visible |= level
        return visible

    def imported_on(self, path: str, name: str, line: int) -> list[Entity] | None:
        """Return what `name` means in the import on `line`, or in any for 0. None if no import stands there."""
        links = [link for link in self.file(path).links if line in (0, link.line) and link.kind != "use"]
        bindings = [each for link in links for each in link.bindings if name == each.local or name in each.original]
        taken = [each for each in bindings if name in (each.local, each.original.rpartition(".")[2])]
        # The types on the way to a member, as in `import a.Outer.Inner`.
        outer = [(each.target, name) for each in bindings if each.original.startswith(f"{name}.")]
        steps = [*((each.target, each.original) for each in taken), *outer]
        return [entity for step in steps for entity in self.offered(*step)] if links else None

    def _export_step(self, path: str, name: str) -> tuple[Sequence[Entity], list[Step]]:
        file = self.file(path)
        local = file.exports.get(name, name)
        if path not in self.project.snapshot.files:  # the lookup above is noted, for when the file comes
            return (), []
        if name == WHOLE:
            return [module_entity(path)], [] if local == WHOLE else [(path, local)]
        if "." in local and local in file.entities:
            return file.entities[local], []
        own, following = self._step(path, local.rpartition(".")[2], file.offered_bindings)
        if own or following:
            return own, following
        return (), [(path, WHOLE)] if name == "default" else self._submodules(file, name)

    def _step(self, path: str, name: str, bindings: Mapping[str, list[Binding]]) -> tuple[Sequence[Entity], list[Step]]:
        """Return the file's own definitions of `name`, and where its imports say to look next."""
        file = self.file(path)
        own: Sequence[Entity] = file.importable.get(name, ())
        own = [entity for entity in own if not entity.holder] or own  # the top hides what inner modules have
        if file.rules.package_is_folder and not own:
            folder = folder_of(path)
            own = [e for e in self.named(name, file.rules) if e.qualified_name == name and folder_of(e.path) == folder]
            return own, _steps(bindings.get(name, ()), name) if not own else []
        if (following := _steps(bindings.get(name, ()), name)) or own:
            return own, following
        hiding = [each.target for each in bindings.get(HIDDEN + name, ())] if file.rules.offers_only_exports else ()
        return own, _steps((each for each in bindings.get(WHOLE, ()) if each.target not in hiding), name)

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
