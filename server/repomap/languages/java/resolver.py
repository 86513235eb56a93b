"""Resolve Java, Kotlin and Scala together, since they share packages."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from repomap.languages.declarations import Declarations, dotted, enclosing, last_part, scoped_uses, written_part
from repomap.languages.model import WHOLE, Link
from repomap.languages.workspace import NameUse, Workspace, closest, internal, missing, name_of, use_links

_LANGUAGES = ("java", "kotlin", "scala")


@dataclass
class _Scope:
    """What one file can name without qualifying it."""

    packages: list[str]  # innermost first: Scala's `package a; package b` opens both a.b and a
    imported: dict[str, str] = field(default_factory=dict)
    wildcards: dict[str, int] = field(default_factory=dict)


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._declarations = Declarations(workspace, _LANGUAGES, _package)
        self._extensions: defaultdict[str, list[str]] = defaultdict(list)
        self._packages: set[str] = set()
        self._facades: dict[str, str] = {}  # for each Kotlin file, the class in which Java sees its functions
        for path in workspace.parsed_as(*_LANGUAGES):
            facts = workspace.facts(path)
            self._packages.add(_package(facts))
            if workspace.language(path) == "kotlin":
                stem = name_of(path).partition(".")[0]
                facade = self._facades[path] = facts.get("jvm_name") or f"{stem[:1].upper()}{stem[1:]}Kt"
                self._declarations.files.setdefault(dotted(_package(facts), facade), []).append(path)
            for name in facts.get("extensions", ()):
                self._extensions[dotted(_package(facts), name)].append(path)

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        clauses = facts.get("packages", [])
        scope = _Scope([dotted(*clauses[:length]) for length in range(len(clauses), 0, -1)])
        imported_files = set()
        for line, written, alias in facts.get("imports", ()):
            name = self._absolute(path, written, scope)
            if alias == "*":
                scope.wildcards.setdefault(name, line)
            else:
                scope.imported[alias or last_part(name)] = name
            declared = name if name in self._extensions else self._declarations.longest(name)
            if alias == "*" and name in self._packages:
                continue
            if declared and (files := self._files(path, declared, overloads=_is_function(declared, path))):
                imported_files.update(files)
                for file in files:
                    bound = [(alias or last_part(name), self._inside(file, name))]
                    yield internal(line, written, file, names=[self._top_name(file, declared)], bound=bound)
            else:
                is_own = alias != "*" and any(each in self._packages for each in list(enclosing(name))[1:2] if each)
                yield missing(line, written, is_external=not is_own)
        yield from self._used(path, facts, scope, imported_files)

    def _absolute(self, path: str, written: str, scope: _Scope) -> str:
        """Return an import's whole name. Scala's imports may start at anything in scope."""
        if self._workspace.language(path) != "scala" or written.startswith("_root_."):
            return written.removeprefix("_root_.")
        head, _, rest = written.partition(".")
        if head in scope.imported:
            return dotted(scope.imported[head], rest)
        known = self._declarations
        starts = (dotted(package, head) for package in (*scope.packages, *scope.wildcards))
        return next(
            (dotted(start, rest) for start in starts if start in known.files or start in known.namespaces), written
        )

    def _used(self, path: str, facts: dict[str, Any], scope: _Scope, imported_files: set[str]) -> Iterator[Link]:
        by_wildcard: defaultdict[tuple[str, str], list[NameUse]] = defaultdict(list)
        uses = []
        for line, inside, name in scoped_uses(facts):
            head = name.partition(".")[0]
            if head in scope.imported or head in facts.get("private", ()):
                continue
            near = [dotted(_package(facts), outer) for outer in enclosing(inside)] + scope.packages[1:]
            if found := self._declarations.find([*near, ""] if "." in name and name[0].islower() else near, name):
                uses += [self._use(line, name, found, file) for file in self._files(path, found)]
                continue
            for package in scope.wildcards:
                if found := self._declarations.find([package], name):
                    for file in self._files(path, found):
                        by_wildcard[package, file].append(self._use(line, name, found, file))
                    break
        explained = {package for package, _ in by_wildcard}
        # A Kotlin extension looks like any member, so it counts only where nothing else explains an import.
        for package in (scope.wildcards.keys() - explained) & self._packages:
            for name in facts.get("members", ()):
                if len(files := self._files(path, dotted(package, name))) == 1:
                    by_wildcard[package, files[0]].append(NameUse(0, name, files[0]))
        for (package, file), taken in by_wildcard.items():
            if file not in imported_files or package in self._packages:
                names, bound = (use.name for use in taken), (use.bound for use in taken)
                yield internal(scope.wildcards[package], f"{package}.*", file, names=names, bound=bound)
        yield from use_links(uses)

    def _files(self, path: str, name: str, *, overloads: bool = False) -> list[str]:
        """Return the nearest files that declare a name.

        Several modules may, and Kotlin may overload it across files.
        """
        files = self._declarations.files.get(name, [])
        if overloads or not files:
            files = sorted({*files, *self._extensions.get(name, ())})
        if path in files and not overloads:
            return []
        files = [file for file in files if "/src/test/" not in f"/{file}" or "test" in path.lower()]
        common = [file for file in files if "/common" in f"/{file}"] if files[1:] else []  # Kotlin's `expect`
        files = closest(path, common or files)
        named = [file for file in files if name_of(file).partition(".")[0] == last_part(name)]
        files = named or files
        return files if len(files) == 1 or overloads else []

    def _use(self, line: int, written: str, declared: str, file: str) -> NameUse:
        inside = self._inside(file, declared)
        return NameUse(line, self._top_name(file, declared), file, written_part(written, declared), inside)

    def _top_name(self, file: str, declared: str) -> str:
        """Return the name at the top of `file` through which `declared` is reached."""
        return self._inside(file, declared).partition(".")[0]

    def _inside(self, file: str, name: str) -> str:
        inside = name.removeprefix(_package(self._workspace.facts(file))).lstrip(".")
        outer, _, rest = inside.partition(".")
        return rest or WHOLE if outer == self._facades.get(file) else inside


def _is_function(name: str, importer: str) -> bool:
    return importer.endswith(".kt") and last_part(name)[:1].islower()


def _package(facts: Mapping[str, Any]) -> str:
    return dotted(*facts.get("packages", ()))
