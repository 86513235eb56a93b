"""Uses in strings and shell commands, resolved to routes, definitions and files. What is ambiguous is left out."""

import bisect
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from repomap.frameworks.dotted_names import definition_named
from repomap.frameworks.model import ANY_METHOD, UNKNOWN_PART, EntryPoint, Project, Route, Wire
from repomap.frameworks.requests import Request, requests_in
from repomap.frameworks.urls import RouteMatcher
from repomap.languages.workspace import folder_of, folders_above, join, name_of, only_closest

_NAME = re.compile(r"""(["'`])([\w@-]*+[./:][\w./:@-]{1,200}+)\1""")
_CALLED_BY_NAME = re.compile(r"""(?:call_command|send_task)\(\s*["']([\w.:-]+)["']""")
_DOTTED = re.compile(r"[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)+")
_WORD = re.compile(r"[\w./:@-]+")
_NOT_CODE = re.compile(r"\s*(?://|#|\*|/\*|import\b|export\b.*\bfrom\b|\}? ?from\b)")
_TOOLS = {"npm": "npm", "yarn": "npm", "pnpm": "npm", "bun": "npm", "make": "make", "MAKE": "make", "just": "just"}
_TEMPLATE_FOLDERS = re.compile(r"(?:^|/)(?:templates?|views|tpl|static|resources)/")


class Strings(NamedTuple):
    """The strings of one file that may refer to something, each with its line."""

    requests: list[tuple[int, Request]]
    names: list[tuple[int, str]]
    called: list[tuple[int, str]]


def strings_in(path: str, text: str) -> Strings:
    starts = list(itertools.accumulate((len(line) + 1 for line in text.split("\n")), initial=0))

    def lines(pattern: re.Pattern[str], group: int) -> list[tuple[int, str]]:
        found = ((bisect.bisect_right(starts, match.start()), match[group]) for match in pattern.finditer(text))
        return [
            (line, name) for line, name in found if not _NOT_CODE.match(text, starts[line - 1], starts[line - 1] + 200)
        ]

    requests = [(bisect.bisect_right(starts, each.offset), each) for each in requests_in(text, path)]
    return Strings(requests, lines(_NAME, 2), lines(_CALLED_BY_NAME, 1))


class WireResolver:
    def __init__(self, project: Project, matcher: RouteMatcher, entries: Sequence[EntryPoint]) -> None:
        self._project, self._matcher = project, matcher
        self._routes: defaultdict[str, list[Route]] = defaultdict(list)
        self._entries: defaultdict[str, list[EntryPoint]] = defaultdict(list)
        self._declaring = {route.path for route in matcher.routes}
        self._matched: dict[tuple[str, str, bool], list[Route]] = {}
        self.unresolved: list[tuple[str, int]] = []  # requests that no route is known to serve
        for route in matcher.routes:
            self._routes[route.name].append(route)
        for entry in entries:
            self._entries[entry.name].append(entry)

    def of_strings(self, path: str, strings: Strings) -> Iterator[Wire]:
        for line, request in strings.requests if self._matcher.routes else ():
            routes = self._requested(path, request)
            if not routes and request.method and path not in self._declaring:
                self.unresolved.append((path, line))
            for route in routes:
                target, symbol = route.handler or (route.path, None)
                yield Wire(path, line, "request", target, symbol, route)
        for line, name in strings.names:
            if file := self._file(name, path):
                yield Wire(path, line, "file", file)
            elif found := _DOTTED.fullmatch(name) and definition_named(self._project, name, path):
                yield Wire(path, line, "name", *found)
        for line, name in strings.called:
            yield from (Wire(path, line, "runs", *entry.handler) for entry in self._entries.get(name, ())[:1])

    def of_commands(self, path: str, commands: Iterable[tuple[int, str]]) -> Iterator[Wire]:
        """Yield the tasks, scripts and modules that lines of shell name."""
        for line, command in commands:
            for part in re.split(r"&&|[;|]", command.partition(" #")[0]):
                words, tool = _WORD.findall(part), ""
                for before, word in zip(["", *words], words, strict=False):
                    tasks = {
                        each.handler.path: each for each in self._entries.get(word, ()) if tool and each.tool == tool
                    }
                    if home := tasks and only_closest(path, tasks):
                        yield Wire(path, line, "runs", *tasks[home].handler)
                    elif target := self._file(word, path, is_command=True):
                        yield Wire(path, line, "runs", target)
                    elif before == "-m" or (":" in word and _DOTTED.fullmatch(word)):
                        names = (f"{word}.__main__", word)
                        found = (definition_named(self._project, name, path) for name in names)
                        yield from (Wire(path, line, "runs", *each) for each in list(filter(None, found))[:1])
                    tool = _TOOLS.get(word) or ("manage.py" if name_of(word) == "manage.py" else tool)

    def _requested(self, path: str, request: Request) -> list[Route]:
        if request.is_named:
            named = self._routes.get(request.url, [])
            return [each for each in named if request.method in ("", each.method) or each.method == ANY_METHOD]
        is_test = self._project.files[path].role == "test"
        is_root = request.url == "/" and bool(request.method) and is_test
        if (path in self._declaring and not is_test) or not (request.is_sent or request.url.strip(f"/{UNKNOWN_PART}")):
            return []
        key = (request.method, request.url, request.has_base)
        if key not in self._matched or is_root:
            takes_any = bool(request.method) and request.url.startswith("/") and is_test
            found = self._matcher.best(*key[:2], needs_fixed_step=not takes_any) if request.url.startswith("/") else []
            found = found or self._matcher.best(*key[:2], has_base=request.has_base, needs_fixed_step=True)
            if takes_any:
                return found
            self._matched[key] = found
        return self._matched[key]

    def _file(self, name: str, path: str, *, is_command: bool = False) -> str | None:
        """Return the file at a path from some folder above, or else the template whose path ends so."""
        if "." not in name_of(name) and not (is_command and "/" in name):
            return None
        if not (same_name := self._project.ending_with(name_of(name))):
            return None
        homes = folders_above(path) if is_command or "/" in name else [folder_of(path)]
        near = next((each for home in homes if (each := join(home, name)) in self._project.files), None)
        templates = (each for each in same_name if each.endswith(f"/{name}") and _TEMPLATE_FOLDERS.search(each))
        target = near or only_closest(path, templates)
        return target if target != path else None
