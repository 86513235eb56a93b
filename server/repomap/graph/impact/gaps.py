"""Why a change may reach more than an answer lists."""

from collections.abc import Iterable, Iterator, Sequence

from repomap.base.wire import Location
from repomap.graph.impact.results import Gap, GapKind
from repomap.graph.impact.rows import is_in_tests
from repomap.graph.impact.starts import Start
from repomap.graph.unexplained import unexplained_places, unresolved_uses
from repomap.graph.walk import Arrival, Walk
from repomap.graph.wording import counted
from repomap.index.snapshot import Snapshot
from repomap.resolve.current import entry_points, graph_of, route_table, routes_by_node, symbol_at
from repomap.resolve.edges import KINDS, WHOLE_FILE
from repomap.resolve.nodes import Node, file_node, is_unnamed, name_of_node, node_of, path_of

_MOST_OF_A_KIND = 5
_NO_USE = "No use of {} is known. Reflection, a computed name or code outside the workspace may still reach it."


def gaps_at(snapshot: Snapshot, kind: GapKind, nodes: Iterable[Node], message: str) -> list[Gap]:
    """Return a gap for each of the first few nodes, whose name takes the place of {} in `message`."""
    every, gaps = [node for node in nodes if path_of(node) in snapshot.files], []
    for count, node in enumerate(every[:_MOST_OF_A_KIND], 1):
        text = message.format(name_of_node(node) or path_of(node))
        if count == _MOST_OF_A_KIND < len(every):
            text += f" The same holds for {len(every) - count:,} more."
        gaps.append(_gap(kind, text, path_of(node), symbol.name_line if (symbol := symbol_at(snapshot, node)) else 1))
    return gaps


def of_starts(snapshot: Snapshot, walk: Walk, starts: Sequence[Start]) -> list[Gap]:
    """Return the starts that nothing is known to use, and the places that name one without being resolved."""
    unused, gaps = [], []
    used = {edge.target for edge, _ in walk.followed if KINDS[edge.kind].length and edge.source not in walk.starts}
    for start in (each for each in starts if each.target.location and each.target.path in snapshot.files):
        path, node = start.target.path, next(iter(start.nodes))
        is_used = not used.isdisjoint(start.nodes) or any(map(walk.neighbours.has_user, start.nodes))
        if walk.starts[node] & WHOLE_FILE:
            unused += [file_node(path)] * (not is_used and snapshot.files[path].role == "code")
        elif (symbol := symbol_at(snapshot, node)) and not is_in_tests(snapshot, path, symbol.qualified_name):
            unused += [node] * (not is_used)
            places = unresolved_uses(snapshot, path, symbol) if is_used else unexplained_places(snapshot, path, symbol)
            message = f"{symbol.name} stands here, and what it refers to is not known."
            shown = places[: 1 if is_used else _MOST_OF_A_KIND]
            for count, (where, position) in enumerate(shown, 1):
                more = f" The same holds for {counted(len(places) - count, 'more place')}."
                gaps.append(
                    _gap("unexplained", message + more * (count == len(shown) < len(places)), where, position.line)
                )
    return [*_unused(snapshot, unused), *gaps]


def of_dead_ends(snapshot: Snapshot, walk: Walk) -> list[Gap]:
    """Return the definitions and templates on the way that nothing is known to run."""
    leading_on = {edge.target for edge, goes_on in walk.followed if goes_on and edge.kind != "any receiver"}
    ends = []
    for node in sorted(walk.arrivals.keys() - leading_on - walk.starts.keys()):
        file = snapshot.files.get(path_of(node))
        if file and file.role == "code" and not walk.change_at(node) & WHOLE_FILE:
            symbol = symbol_at(snapshot, node)
            is_runnable = symbol and not is_unnamed(symbol) and symbol.kind not in ("variable", "constant")
            ends += [node] * bool(is_runnable if symbol else not file.language)
    return _unused(snapshot, [node for node in ends if not is_in_tests(snapshot, path_of(node), name_of_node(node))])


def of_untested(snapshot: Snapshot, guesses: Sequence[tuple[Start, Sequence[Arrival]]]) -> list[Gap]:
    guessed = (next(iter(start.nodes)) for start, tests in guesses if tests)
    files = (snapshot.files.get(start.target.path) for start, _ in guesses)
    settings = (file_node(file.path) for file in files if file and file.role == "config")
    guess = "The tests listed for {} are a guess: they use something that holds or registers it."
    return [
        *gaps_at(snapshot, "guess", guessed, guess),
        *gaps_at(snapshot, "configuration", settings, "{} may configure the build or the tests, and so bear on all."),
    ]


def of_requests(snapshot: Snapshot, walk: Walk, *, in_tests_only: bool) -> Iterator[Gap]:
    """Yield the requests and routes that could not be worked out, if the walk has reached a route's handler."""
    by_node, summaries = routes_by_node(snapshot), graph_of(snapshot).summaries
    routes = [
        route for node in sorted(by_node.keys() & walk.arrivals.keys()) if path_of(node) for route in by_node[node]
    ]
    senders = (path for path in summaries if not in_tests_only or snapshot.files[path].role == "test")
    if routes and (sent := [(path, line) for path in senders for line in summaries[path].unserved_requests]):
        message = f"No route is known for {counted(len(sent), 'request')}, first here. Any may reach {routes[0].label}."
        yield _gap("request", message, *sent[0])
    for route in [each for each in routes if not each.is_resolved][:_MOST_OF_A_KIND]:
        message = f"A part of the path of {route.label} is computed, so its requests may be missed."
        yield _gap("route", message, route.path, route.line)
    for path, line, cause in route_table(snapshot).gaps[:_MOST_OF_A_KIND]:
        yield _gap("route", f"Routes may be missing here: {cause}.", path, line)


def of_programs(snapshot: Snapshot, walk: Walk) -> list[Gap]:
    programs = {node_of(*entry.handler) for entry in entry_points(snapshot) if entry.kind in ("main", "command")}
    message = "A shell can start {}. Tests that run it as a process are not followed."
    return gaps_at(snapshot, "process", sorted(programs & walk.arrivals.keys()), message)


def _unused(snapshot: Snapshot, nodes: Sequence[Node]) -> list[Gap]:
    entries = (
        {*routes_by_node(snapshot), *(node_of(*entry.handler) for entry in entry_points(snapshot))} if nodes else ()
    )
    return gaps_at(snapshot, "unused", (node for node in nodes if node not in entries), _NO_USE)


def _gap(kind: GapKind, message: str, path: str, line: int) -> Gap:
    return Gap(kind, message, path, line, Location(path, line))
