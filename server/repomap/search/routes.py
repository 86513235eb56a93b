"""Find the handler of a request that a text names: a method and path, a path, a URL, or a line of an access log."""

import re

from repomap.frameworks.model import METHODS
from repomap.index.routes import handler_of, route_table, routes_by_handler
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol

_URL = r"(?P<url>(?:https?://[^\s/\"'`]+|localhost:\d+)(?:/[^\s\"'`,]*)?|/[^\s\"'`,]*)"
_WITH_METHOD = re.compile(
    rf"\b(?P<method>{'|'.join(METHODS)})\"?[ \t|,]+(?:(?:path|uri|url)=)?[\"']?{_URL}", re.IGNORECASE
)
_BARE = re.compile(rf"(?<![^\s\"'`(]){_URL}")
_MOST_REQUESTS = 20


def matching_routes(snapshot: Snapshot, text: str) -> list[tuple[str, Symbol]]:
    """Return the handlers of the first request in `text` that a route serves, each with those routes as its `route`."""
    is_paste = "\n" in text.strip()  # whose other paths and links are seldom requests to this application
    requests = [each for each in _WITH_METHOD.finditer(text) if each["method"].isupper() or not is_paste]
    for request in (requests or ([] if is_paste else list(_BARE.finditer(text))))[:_MOST_REQUESTS]:
        method, url = request.groupdict().get("method", "").upper(), request["url"].rstrip(".;:)")
        is_subject = bool(method) or request[0] == text.strip()
        url = re.sub(r"^localhost:\d+", "", url) or "/"
        routes = route_table(snapshot).best(
            method, url, has_base=is_subject and url != "/", is_lenient=is_subject, needs_fixed_step=not is_subject
        )
        labels: dict[tuple[str, Symbol], dict[str, None]] = {}
        for route in routes:
            labels.setdefault(handler_of(route), {})[route.label] = None
        if labels:
            return [(path, symbol._replace(route=", ".join(served))) for (path, symbol), served in labels.items()]
    return []


def with_whole_routes(snapshot: Snapshot, path: str, symbol: Symbol) -> Symbol:
    """Return a symbol whose annotations declare routes with the whole paths of those. Others cost nothing."""
    routes = routes_by_handler(snapshot).get((path, symbol.name_line)) if symbol.route else None
    return symbol._replace(route=", ".join(dict.fromkeys(route.label for route in routes))) if routes else symbol
