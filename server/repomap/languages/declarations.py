"""Find the file that declares a dotted name, in languages where a name says nothing about its file."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from repomap.languages.workspace import Workspace


class Declarations:
    def __init__(
        self, workspace: Workspace, languages: Iterable[str], prefix: Callable[[Mapping[str, Any]], str] = lambda _: ""
    ) -> None:
        files = defaultdict(list)
        for path in workspace.parsed_as(*languages):
            facts = workspace.facts(path)
            for name in facts.get("declares", ()):
                files[dotted(prefix(facts), name)].append(path)
        self.files = dict(files)
        self.namespaces = {outer for name in files for outer in enclosing(name) if outer and outer != name}

    def longest(self, name: str, at_least: str = "") -> str | None:
        """Return the longest start of `name` that is declared: `a.B` for `a.B.create`."""
        return next((each for each in enclosing(name) if each in self.files and len(each) >= len(at_least)), None)

    def find(self, scopes: Iterable[str], name: str) -> str | None:
        """Look `name` up in the first of `scopes` that has its first part."""
        head = name.partition(".")[0]
        for scope in scopes:
            start = dotted(scope, head)
            if start in self.files or (start in self.namespaces and head != name):
                return self.longest(dotted(scope, name), start)
        return None


def dotted(*parts: str) -> str:
    return ".".join(filter(None, parts))


def enclosing(name: str) -> Iterator[str]:
    """Yield "a.b", "a" and "" for "a.b"."""
    yield name
    while name:
        name = name.rpartition(".")[0]
        yield name


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def written_part(written: str, declared: str) -> str:
    """Return the start of a written name that stands for `declared`: `b.C` for `b.C.create` and `a.b.C`."""
    return next((each for each in enclosing(written) if f".{declared}".endswith(f".{each}")), written)


def scoped_uses(facts: dict[str, Any]) -> Iterator[tuple[int, str, str]]:
    """Yield the line, the scope and the name of each use."""
    return ((line, scope, name) for scope, names in facts.get("uses", {}).items() for name, line in names.items())
