"""Find the handler of a request that a text names: a method and path, a path, a URL, or a line of an access log."""

from repomap.index.routes import handler_of, routes_by_handler, routes_serving
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol


def matching_routes(snapshot: Snapshot, text: str, *, in_passing: bool = True) -> list[tuple[str, Symbol]]:
    """Return the handlers of the first request in `text` that a route serves, each with those routes as its `route`."""
    labels: dict[tuple[str, Symbol], dict[str, None]] = {}
    for route in routes_serving(snapshot, text, in_passing=in_passing):
        labels.setdefault(handler_of(route), {})[route.label] = None
    return [(path, symbol._replace(route=", ".join(served))) for (path, symbol), served in labels.items()]


def with_whole_routes(snapshot: Snapshot, path: str, symbol: Symbol) -> Symbol:
    """Return a symbol whose annotations declare routes with the whole paths of those. Others cost nothing."""
    routes = routes_by_handler(snapshot).get((path, symbol.name_line)) if symbol.route else None
    return symbol._replace(route=", ".join(dict.fromkeys(route.label for route in routes))) if routes else symbol
