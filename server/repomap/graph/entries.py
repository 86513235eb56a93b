"""Where the system starts, as an answer."""

from dataclasses import dataclass
from typing import get_args

from repomap.base.wire import Location
from repomap.frameworks.model import Defined, EntryKind, Route
from repomap.graph.wording import counted, listed
from repomap.index.snapshot import Snapshot
from repomap.resolve.current import entry_points, graph_of, request_match, route_table
from repomap.resolve.edges import KINDS
from repomap.resolve.nodes import route_node
from repomap.resolve.stages.entries import handler_of

ENTRY_KINDS: tuple[str, ...] = get_args(EntryKind)
_NONE_KNOWN = "No entry point was recognised. This may be a library, or use a framework for which there are no rules."


@dataclass(frozen=True, slots=True)
class Requester:
    path: str
    line: int
    location: Location


@dataclass(frozen=True, slots=True)
class Entry:
    kind: str
    name: str  # for a route, "METHOD /whole/path"; for a page, its path
    handler: str  # its qualified name; "" if it is not known, and then the place is that of the registration
    path: str
    line: int
    location: Location
    framework: str = ""
    middleware: tuple[str, ...] = ()
    requested_by: tuple[Requester, ...] = ()
    tested_by: tuple[Requester, ...] = ()
    written_as: str = ""  # how the registration names a handler that is not known, such as a library's


@dataclass(frozen=True, slots=True)
class Entries:
    entries: tuple[Entry, ...]
    unresolved: int  # of these, the routes whose handler or whole path is not known
    notice: str
    unserved: tuple[Requester, ...] = ()  # requests in the code that match no route; only without a query


def list_entries(snapshot: Snapshot, query: str, kind: str | None) -> Entries:
    """Return the entry points that hold all words of `query`, or else the routes that serve it as a request."""
    table = route_table(snapshot)
    routes = [each for each in table.routes if kind in (None, "route") or (kind == "page" and each.is_page)]
    pages = table.pages if kind in (None, "page") else ()
    in_browser = set(pages)

    def of_route(route: Route) -> Entry:
        its_kind, name = ("page", route.url) if kind == "page" or route in in_browser else ("route", route.label)
        others, tests = (requests_to(snapshot, route, from_tests=each) for each in (False, True))
        handler = route.handler.symbol.qualified_name if route.handler else ""
        middleware = tuple(each.name for each in route.middleware)
        place = _place(snapshot, handler_of(route))
        return Entry(its_kind, name, handler, *place, route.framework, middleware, others, tests, route.written_as)

    found = {of_route(route): route.is_resolved and bool(route.handler) for route in (*routes, *pages)}
    for each in sorted(entry_points(snapshot), key=lambda each: ENTRY_KINDS.index(each.kind)):
        if kind in (None, each.kind) and each.kind != "page":
            place = _place(snapshot, each.handler)
            found[Entry(each.kind, each.name, each.handler.symbol.qualified_name, *place)] = True
    words = query.lower().split()
    entries = [each for each in found if all(w in f"{each.name} {each.handler} {each.path}".lower() for w in words)]
    passed_over: list[Route] = []
    if (routes or pages) and (not entries or " /" in query):  # what serves a request says more than all with its words
        match, wanted = request_match(snapshot, query), {*routes, *pages}
        entries, passed_over = [of_route(each) for each in match.routes if each in wanted] or entries, match.passed_over
    unresolved = sum(not found[each] for each in entries)
    is_server = routes or any(each.kind == "rpc" for each in entries)
    summaries = graph_of(snapshot).summaries if is_server and not words and kind != "page" else {}
    places = dict.fromkeys((path, line) for path in summaries for line in summaries[path].unserved_requests)
    unserved = tuple(Requester(*place, Location(*place)) for place in places)
    notices = [] if entries else ["No entry point in the index matches." if words or kind else _NONE_KNOWN]
    for later in passed_over:
        notices.append(f"{later.label} ({later.path}:{later.line}) fits too, but the framework tries it later.")
    if unresolved:
        notices.append(f"For {counted(unresolved, 'route')}, a part of the path (…) or the handler is not known.")
    if unserved:
        shown = listed([f"{each.path}:{each.line}" for each in unserved], 3)
        notices.append(f"No route here is known to serve {counted(len(unserved), 'request')}: {shown}.")
    if kind in (None, "route", "page") and (gaps := [f"{path}:{line} ({cause})" for path, line, cause in table.gaps]):
        notices.append(f"Routes may be missing, since a limit was reached at {listed(gaps, 3)}.")
    return Entries(tuple(entries), unresolved, " ".join(notices), unserved)


def requests_to(snapshot: Snapshot, route: Route, *, from_tests: bool) -> tuple[Requester, ...]:
    edges = graph_of(snapshot).into([node := route_node(route)])[node]
    sent = (edge for edge in edges if KINDS[edge.kind].step and (edge.kind == "test request") == from_tests)
    places = sorted({(edge.path, at.line) for edge in sent for at in edge.positions()})
    return tuple(Requester(*place, Location(*place)) for place in places)


def handler_text(entry: Entry) -> str:
    """Return what to print for an entry's handler: "" if its name says it all."""
    if not entry.handler:
        return f"{entry.written_as} (not found here)".lstrip()
    return "" if entry.handler == entry.name else entry.handler


def _place(snapshot: Snapshot, definition: Defined) -> tuple[str, int, Location]:
    return definition.path, definition.symbol.name_line, snapshot.symbol_location(*definition)
