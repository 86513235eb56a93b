"""The fourth and fifth stages: each file's entry points, and then the routes, which many files set up together."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from repomap.frameworks.model import ANY_METHOD, Defined, EntryPoint, Project, Route, RouteTable, unnamed_symbol
from repomap.frameworks.request_matcher import RequestMatcher, pattern_of
from repomap.frameworks.requests import Request
from repomap.languages.model import CALLABLE_KINDS, Symbol
from repomap.languages.workspace import folder_of
from repomap.resolve.lookups import Key, Lookups, group_key
from repomap.resolve.nodes import node_of
from repomap.resolve.steps import Offers, Stage

WHOLE_WORKSPACE = ""  # the path under which the routes are kept
_ROUTE_FILES, _ROUTE_PATTERNS = group_key("routes", "files"), group_key("routes", "patterns")


class FileEntries(NamedTuple):
    entries: list[EntryPoint]
    sets_up_routes: bool
    annotated: list[Symbol]  # the functions whose annotations declare routes


def entries_in(project: Project, path: str) -> FileEntries | None:
    from repomap.frameworks.programs import program_entries
    from repomap.frameworks.route_table import uses_a_framework
    from repomap.frameworks.workflows import workflow_entries

    file = project.files[path]
    symbols = project.symbols(path) if file.language and file.role != "test" else ()
    annotated = [symbol for symbol in symbols if symbol.route and symbol.kind in CALLABLE_KINDS]
    entries = [*program_entries(project, path), *workflow_entries(project, path)]
    found = FileEntries(entries, uses_a_framework(project, path), annotated)
    return found if any(found) else None


def routes_in(project: Project, lookups: Lookups, files: Mapping[str, FileEntries]) -> RouteTable:
    from repomap.frameworks.route_table import methods_read, read_routes
    from repomap.resolve.stages.contracts import handler_behind

    lookups.noted.add(_ROUTE_FILES)
    table = read_routes(project, [path for path, file in files.items() if file.sets_up_routes])
    known = {(route.handler.path, route.handler.symbol.name_line) for route in table.routes if route.handler}
    for path, file in files.items():  # where no rules could read it, as the annotation says
        unknown = [symbol for symbol in file.annotated if (path, symbol.name_line) not in known]
        judged = methods_read(project, path) if unknown else set()
        for symbol in (each for each in unknown if each.name not in judged):
            for method, _, url in (label.rpartition(" ") for label in symbol.route.split(", ")):
                entries = (entry for each in files.values() for entry in each.entries)
                handler = handler_behind(project, lookups, entries, Defined(path, symbol))
                route = Route(method or ANY_METHOD, url, handler, path, symbol.start_line, "")
                table.routes.extend([route] * (url != "/"))
    return table


def handler_of(route: Route) -> Defined:
    """Return the route's handler or, if that is not known, the line that registers it."""
    return route.handler or Defined(route.path, unnamed_symbol(route.written_as or route.label, route.line, route.line))


def run_by(route: Route) -> list[Defined]:
    """Return a route's handler and middleware, as far as the workspace defines them."""
    return list(filter(None, (route.handler, *(each.definition for each in route.middleware))))


def _entry_groups(path: str, entry: EntryPoint) -> Iterator[Key]:
    yield group_key("entry named", entry.name)
    yield from (group_key("entry in", each) for each in {path, entry.handler.path})
    if entry.kind == "main":
        yield group_key("main in", folder_of(entry.handler.path))


def _entry_offers(path: str, file: FileEntries) -> Offers:
    for entry in file.entries:
        summary = entry.name, entry.kind, entry.tool, bool(entry.commands), node_of(*entry.handler)
        yield from ((key, summary) for key in _entry_groups(path, entry))
    if file.sets_up_routes or file.annotated:
        yield _ROUTE_FILES, file[1:]


def _route_offers(_: str, table: RouteTable) -> Offers:
    for route in table.routes:
        nodes = [node_of(*each) for each in run_by(route)]
        yield _ROUTE_PATTERNS, (pattern_of(route), handler_of(route).path)
        yield group_key("routes declared in", route.path), (pattern_of(route), route.line, bool(route.handler), nodes)
        yield from ((group_key("routes run in", each.path), (each, each == route.handler)) for each in run_by(route))


ENTRIES, ROUTES = Stage("entries", _entry_offers), Stage("routes", _route_offers)


class NotedTargets:
    """The routes and entry points to which strings may lead. Each question notes only the group that it is about."""

    def __init__(self, lookups: Lookups, files: Mapping[str, FileEntries], routes: Sequence[Route]) -> None:
        self._lookups, self._all_routes = lookups, routes
        self._entries: dict[Key, list[EntryPoint]] = {}
        self._routes: dict[Key | Route, list[Route]] = {}
        for path, file in files.items():
            for entry in file.entries:
                for key in _entry_groups(path, entry):
                    self._entries.setdefault(key, []).append(entry)
        for route in routes:
            groups: set[Key | Route] = {pattern_of(route), group_key("routes declared in", route.path)}
            for group in groups.union(group_key("routes run in", each.path) for each in run_by(route)):
                self._routes.setdefault(group, []).append(route)

    @property
    def has_routes(self) -> bool:
        self._lookups.noted.add(_ROUTE_PATTERNS)
        return bool(self._all_routes)

    def routes_for(self, request: Request, *, is_test: bool) -> Sequence[Route]:
        self._lookups.noted.add(_ROUTE_PATTERNS)
        return [route for each in self._matcher.patterns_for(request, is_test=is_test) for route in self._routes[each]]

    def routes_declared_in(self, path: str) -> Sequence[Route]:
        return self._routes.get(self._noted("routes declared in", path), ())

    def routes_run_in(self, path: str) -> Sequence[Route]:
        return self._routes.get(self._noted("routes run in", path), ())

    def entries_named(self, name: str) -> Sequence[EntryPoint]:
        return self._entries.get(self._noted("entry named", name), ())

    def entries_in(self, path: str) -> Sequence[EntryPoint]:
        """Return the entry points that a file declares or handles."""
        return self._entries.get(self._noted("entry in", path), ())

    def main_in(self, folder: str) -> Defined | None:
        return next((each.handler for each in reversed(self._entries.get(self._noted("main in", folder), ()))), None)

    def _noted(self, group: str, name: str) -> Key:
        self._lookups.noted.add(key := group_key(group, name))
        return key

    @cached_property
    def _matcher(self) -> RequestMatcher:
        return RequestMatcher(list(dict.fromkeys(map(pattern_of, self._all_routes))))
