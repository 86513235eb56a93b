"""The routes of a snapshot, worked out when a question first needs them."""

from repomap.frameworks.model import ANY_METHOD, Defined, Route, unnamed_symbol
from repomap.frameworks.urls import RouteMatcher
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.model import CALLABLE_KINDS


@per_snapshot
def route_table(snapshot: Snapshot) -> RouteMatcher:
    from repomap.frameworks.route_table import routes_of
    from repomap.index.project import SnapshotProject

    routes = routes_of(SnapshotProject(snapshot))
    known = {(route.handler.path, route.handler.symbol.name_line) for route in routes if route.handler}
    for path, symbol in snapshot.routes():  # in tests, and in frameworks that have no rules, as the annotation says
        if symbol.kind in CALLABLE_KINDS and (path, symbol.name_line) not in known:
            for method, _, url in (label.rpartition(" ") for label in symbol.route.split(", ")):
                if snapshot.files[path].role != "test" and url != "/":
                    routes.append(Route(method or ANY_METHOD, url, Defined(path, symbol), path, symbol.start_line, ""))
    return RouteMatcher(routes)


def handler_of(route: Route) -> Defined:
    """Return the route's handler or, if that is not known, the line that registers it."""
    return route.handler or Defined(route.path, unnamed_symbol(route.label, route.line, route.line))


@per_snapshot
def routes_by_handler(snapshot: Snapshot) -> dict[tuple[str, int], list[Route]]:
    """Return the routes under the path and the line of their handler's name."""
    by_handler: dict[tuple[str, int], list[Route]] = {}
    for route in route_table(snapshot).routes:
        path, symbol = handler_of(route)
        by_handler.setdefault((path, symbol.name_line), []).append(route)
    return by_handler
