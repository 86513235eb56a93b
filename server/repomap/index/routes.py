"""The routes of a snapshot, worked out when a question first needs them."""

import functools

from repomap.frameworks.asked_routes import routes_asked_for
from repomap.frameworks.model import ANY_METHOD, Defined, Route, unnamed_symbol
from repomap.frameworks.urls import RouteMatcher
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.index.tracking import tracked
from repomap.languages.model import CALLABLE_KINDS


@tracked
def route_table(snapshot: Snapshot) -> RouteMatcher:
    from repomap.frameworks.route_table import methods_read, routes_of
    from repomap.index.project import SnapshotProject

    project = SnapshotProject(snapshot)
    routes = routes_of(project)
    read = functools.cache(lambda path: methods_read(project, path))
    known = {(route.handler.path, route.handler.symbol.name_line) for route in routes if route.handler}
    for path, symbol in snapshot.routes():  # where no rules could read it, as the annotation says
        if symbol.kind in CALLABLE_KINDS and (path, symbol.name_line) not in known and symbol.name not in read(path):
            for method, _, url in (label.rpartition(" ") for label in symbol.route.split(", ")):
                if snapshot.files[path].role != "test" and url != "/":
                    routes.append(Route(method or ANY_METHOD, url, Defined(path, symbol), path, symbol.start_line, ""))
    return RouteMatcher(routes)


def routes_serving(snapshot: Snapshot, text: str, *, in_passing: bool = False) -> list[Route]:
    """Return the routes for the request that a text names, if it names one."""
    return routes_asked_for(text, lambda: route_table(snapshot), in_passing=in_passing)


def handler_of(route: Route) -> Defined:
    """Return the route's handler or, if that is not known, the line that registers it."""
    return route.handler or Defined(route.path, unnamed_symbol(route.written_as or route.label, route.line, route.line))


@per_snapshot
def routes_by_handler(snapshot: Snapshot) -> dict[tuple[str, int], list[Route]]:
    """Return the routes under the path and the line of their handler's name."""
    by_handler: dict[tuple[str, int], list[Route]] = {}
    for route in route_table(snapshot).routes:
        path, symbol = handler_of(route)
        by_handler.setdefault((path, symbol.name_line), []).append(route)
    return by_handler


def inline_handler_at(snapshot: Snapshot, path: str, line: int) -> Defined | None:
    """Return the handler without a name that holds a line."""
    for handler in _inline_handlers(snapshot).get(path, ()):
        if handler.symbol.start_line <= line <= handler.symbol.end_line:
            return handler
    return None


@per_snapshot
def _inline_handlers(snapshot: Snapshot) -> dict[str, list[Defined]]:
    by_path: dict[str, list[Defined]] = {}
    for route in route_table(snapshot).routes:
        if route.handler and not route.handler.symbol.signature:
            by_path.setdefault(route.handler.path, []).append(route.handler)
    return by_path
