"""Resolve the types that C# code names: a `using` opens a namespace, which is no file."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from repomap.languages.csharp.projects import Projects
from repomap.languages.declarations import Declarations, dotted, enclosing, last_part, scoped_uses, written_part
from repomap.languages.model import WHOLE, Link
from repomap.languages.workspace import NameUse, Workspace, closest, internal, missing, name_of, use_links


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._projects = Projects(workspace)
        self._declarations = Declarations(workspace, ["csharp"])
        self._global_usings: defaultdict[str | None, list[str]] = defaultdict(list)
        projects = set()
        for path in workspace.parsed_as("csharp"):
            projects.add(project := self._projects.of(path))
            usings = workspace.facts(path).get("usings", ())
            self._global_usings[project] += [name for _, name, alias, is_global in usings if is_global and not alias]
        for project in projects:
            self._global_usings[project] += self._projects.usings(project) if project is not None else []

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        opened: dict[str, int] = dict.fromkeys(self._global_usings[self._projects.of(path)], 0)
        aliases = {}
        for line, name, alias, _ in facts.get("usings", ()):
            if alias:
                aliases[alias] = name
            else:
                opened[name] = line
            if file := self._file(path, name):
                yield internal(line, name, file, names=[last_part(name)], bound=[(alias or WHOLE, name)])
            elif name not in self._declarations.namespaces:
                yield missing(line, name, is_external=True)

        uses: list[NameUse] = []
        by_using: defaultdict[tuple[str, str], list[NameUse]] = defaultdict(list)
        for line, scope, written in scoped_uses(facts):
            head, _, rest = written.partition(".")
            if head in aliases:
                name, places = dotted(aliases[head], rest), [""]
            else:
                name, places = written, [*enclosing(scope), *opened]
            for place in places:
                found = self._declarations.find([place], name)
                if found and path in self._declarations.files[found]:
                    break
                if found and (file := self._file(path, found)):
                    use = NameUse(line, last_part(found), file, written_part(written, found), found)
                    (by_using[place, file] if opened.get(place) else uses).append(use)
                    break
        for (place, file), taken in by_using.items():
            names, bound = (use.name for use in taken), (use.bound for use in taken)
            yield internal(opened[place], place, file, names=names, bound=bound)
        yield from use_links(uses)

    def _file(self, path: str, name: str) -> str | None:
        """Return the file that declares a name; for a partial type, the one named after it."""
        files = [file for file in self._declarations.files.get(name, ()) if self._projects.can_see(path, file)]
        files = closest(path, [file for file in files if name_of(file) == f"{last_part(name)}.cs"] or files)
        is_one_project = len({self._projects.of(file) for file in files}) == 1
        return min(files, key=lambda file: (len(file), file)) if is_one_project else None
