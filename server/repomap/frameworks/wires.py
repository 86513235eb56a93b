"""Uses in strings, resolved to routes, definitions and files. What is ambiguous is left out."""

import bisect
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.frameworks.dotted_names import DOTTED_NAME, definition_named
from repomap.frameworks.model import ANY_METHOD, UNKNOWN_PART, EntryPoint, Project, Route, Wire
from repomap.frameworks.requests import Request, requests_in
from repomap.frameworks.templates import RENDERED, Templates
from repomap.frameworks.urls import RouteMatcher
from repomap.languages.workspace import folder_of, folders_above, join, name_of, only_closest

_NAME = re.compile(r"""(["'`])([\w@-]*+[./:][\w./:@-]{1,200}+)\1""")
_CALLED_BY_NAME = re.compile(
    r"""(?:call_command\(|send_task\(|Artisan::(?:call|queue)\(|(?:->|Schedule::)(?:artisan|command)\(|Rake::Task\[)"""
    r"""\s*["']([\w.:-]+)["' ]"""
)
_NOT_CODE = re.compile(r"\s*(?://|#|\*|/\*|import\b|export\b.*\bfrom\b|\}? ?from\b)")
_TEMPLATE_FOLDERS = re.compile(r"(?:^|/)(?:templates?|views|tpl|static|resources)/")


class Strings(NamedTuple):
    """The strings of one file that may refer to something, each with its line."""

    requests: list[tuple[int, Request]]
    names: list[tuple[int, str]]
    called: list[tuple[int, str]]
    rendered: list[tuple[int, str]]


def strings_in(path: str, text: str) -> Strings:
    starts = list(itertools.accumulate((len(line) + 1 for line in text.split("\n")), initial=0))

    def lines(pattern: re.Pattern[str], group: int) -> list[tuple[int, str]]:
        found = ((bisect.bisect_right(starts, match.start()), match[group]) for match in pattern.finditer(text))
        return [
            (line, name) for line, name in found if not _NOT_CODE.match(text, starts[line - 1], starts[line - 1] + 200)
        ]

    requests = [(bisect.bisect_right(starts, each.offset), each) for each in requests_in(text, path)]
    return Strings(requests, lines(_NAME, 2), lines(_CALLED_BY_NAME, 1), lines(RENDERED, 1))


class WireResolver:
    def __init__(self, project: Project, matcher: RouteMatcher, entries: Sequence[EntryPoint]) -> None:
        self._project, self._matcher = project, matcher
        self._routes: defaultdict[str, list[Route]] = defaultdict(list)
        self._entries: defaultdict[str, list[EntryPoint]] = defaultdict(list)
        self._declaring = {route.path for route in matcher.routes if not route.is_page}
        self._declarations = {(route.path, route.line) for route in matcher.routes}
        self._without_pages = RouteMatcher([route for route in matcher.routes if not route.is_page])
        self._templates = Templates(project)
        self._matched: dict[tuple[str | bool, ...], list[Route]] = {}
        self.unresolved: list[tuple[str, int]] = []  # requests that no route is known to serve
        for route in matcher.routes:
            self._routes[route.name].append(route)
        for entry in entries:
            self._entries[entry.name].append(entry)

    def by_convention(self) -> Iterator[Wire]:
        return self._templates.by_convention(self._matcher.routes)

    def of_strings(self, path: str, strings: Strings) -> Iterator[Wire]:
        is_test = self._project.files[path].role == "test"
        for line, request in strings.requests if self._matcher.routes else ():
            may_declare = path in self._declaring and not (is_test or request.is_named or request.has_client)
            if may_declare or (path, line) in self._declarations:
                continue
            routes = self._named(request) if request.is_named else self._requested(request, is_test=is_test)
            if not routes and request.method and (request.has_client or request.url.startswith("/")):
                self.unresolved.append((path, line))
            for route in routes:
                target, symbol = route.handler or (route.path, None)
                is_link = request.is_link or (route.is_page and not request.method)
                yield Wire(path, line, "request", target, symbol, route, is_link, request.is_sent and not is_link)
        for line, name in strings.names:
            if file := self._file(name, path):
                yield Wire(path, line, "file", file)
            elif found := DOTTED_NAME.fullmatch(name) and definition_named(self._project, name, path):
                yield Wire(path, line, "name", *found)
        with_folder = (each for each in strings.names if "/" in each[1] and not is_test)
        for line, name in (*strings.rendered, *with_folder):
            if (template := self._templates.named(name, path)) and template != path:
                yield Wire(path, line, "file", template)
        for line, name in strings.called:
            named = self._entries.get(name) or self._entries.get(name.rpartition(".")[2], [])
            in_code = [each for each in named if each.tool not in ("npm", "make", "just") and not each.commands]
            yield from (Wire(path, line, "runs", *entry.handler) for entry in in_code[:1])

    def _named(self, request: Request) -> list[Route]:
        named = self._routes.get(request.url, [])
        return [each for each in named if request.method in ("", each.method) or each.method == ANY_METHOD]

    def _requested(self, request: Request, *, is_test: bool) -> list[Route]:
        if not (request.is_sent or request.url.strip(f"/{UNKNOWN_PART}")):
            return []
        method, url = request.method or "GET" * request.is_link, request.url
        key = (request.method, url, request.has_base, request.is_link, request.is_sent, is_test)
        if key not in self._matched:
            takes_any = bool(request.method) and is_test  # elsewhere, a catch-all route would take any string
            found = self._matcher.best(method, url, needs_fixed_step=not takes_any) if url.startswith("/") else []
            is_fetched = request.is_sent and not (request.is_link or is_test)
            if not found or (is_fetched and all(route.is_page for route in found)):
                found = self._without_pages.best(method, url, has_base=request.has_base, needs_fixed_step=True) or found
            self._matched[key] = found
        return self._matched[key]

    def _file(self, name: str, path: str) -> str | None:
        """Return the file at a path from some folder above, or else the template whose path ends so."""
        if "." not in name_of(name):
            return None
        if not (same_name := self._project.ending_with(name_of(name))):
            return None
        homes = folders_above(path) if "/" in name else [folder_of(path)]
        near = next((each for home in homes if (each := join(home, name)) in self._project.files), None)
        templates = (each for each in same_name if each.endswith(f"/{name}") and _TEMPLATE_FOLDERS.search(each))
        target = near or only_closest(path, templates)
        return target if target != path else None
