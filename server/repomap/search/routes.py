"""Find the handler of a request that a text names: a method and path, a path, a URL, or a line of an access log."""

from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol
from repomap.resolve.current import routes_by_node, routes_serving
from repomap.resolve.nodes import node_of
from repomap.resolve.stages.entries import handler_of


def matching_routes(snapshot: Snapshot, text: str, *, in_passing: bool = True) -> list[tuple[str, Symbol]]:
    """Return the handlers of the first request in `text` that a route serves, each with those routes as its `route`."""
    labels: dict[tuple[str, Symbol], dict[str, None]] = {}
    for route in routes_serving(snapshot, text, in_passing=in_passing):
        labels.setdefault(handler_of(route), {})[route.label] = None
    return [(path, symbol._replace(route=", ".join(served))) for (path, symbol), served in labels.items()]


def with_whole_routes(snapshot: Snapshot, path: str, symbol: Symbol) -> Symbol:
    """Return a symbol with the routes that it handles, as `entries` has them."""
    same_name = routes_by_node(snapshot).get(node_of(path, symbol), ())
    labels = [route.label for route in same_name if handler_of(route).symbol.name_line == symbol.name_line]
    return symbol._replace(route=", ".join(dict.fromkeys(labels))) if labels else symbol
