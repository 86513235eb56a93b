"""The calls from or to a symbol or an entry point, as a tree or as the chains between two."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.base.errors import UnknownTargetError
from repomap.base.wire import Location
from repomap.frameworks.model import Defined, unnamed_symbol
from repomap.graph.entries import routes_serving
from repomap.graph.names.definitions import is_test, outline_of
from repomap.graph.names.guesses import Confidence
from repomap.graph.names.referents import referents, uses_between
from repomap.graph.names.referrers import dispatched, overridden, referrers
from repomap.graph.targets import places_named
from repomap.graph.wiring import entry_points, wiring
from repomap.graph.wording import counted
from repomap.index.routes import handler_of, inline_handler_at, routes_by_handler
from repomap.index.snapshot import Snapshot
from repomap.languages.model import CALLABLE_KINDS

_SCREEN_ROWS = 40
_MOST_ROWS = 2_000
_MOST_VISITED = 3_000
_MOST_CHAINS = 5
_MOST_IMPLEMENTATIONS = 200  # of one method name, each of which has to be checked


@dataclass(frozen=True, slots=True)
class TraceStep:
    symbol: str
    kind: str  # how its parent leads to it: "start", "call", "override", "needs", or the kind of a string's edge
    depth: int
    parent: int  # index of the step above, or -1
    path: str  # of the call site; for a start, of the definition
    line: int
    location: Location
    definition: Location
    folded: int  # how many steps directly below it are not shown


@dataclass(frozen=True, slots=True)
class Trace:
    found: bool
    steps: tuple[TraceStep, ...]  # each before those below it
    mermaid: str
    notice: str


class _Link(NamedTuple):
    to: Defined
    kind: str
    path: str
    line: int
    label: str = ""


class _Node(NamedTuple):
    link: _Link
    parent: int
    depth: int


def places_to_trace(snapshot: Snapshot, name: str, relative: Callable[[str], str]) -> list[Defined]:
    """Return the handlers of a request, or else a symbol, a file or the entry points of that name."""
    if routes := routes_serving(snapshot, name):
        return list(dict.fromkeys(map(handler_of, routes)))
    try:
        places = places_named(snapshot, name, relative)
    except UnknownTargetError:
        if named := [entry.handler for entry in entry_points(snapshot) if entry.name == name]:
            return named
        raise
    flows = {each.handler.path: each.handler for each in entry_points(snapshot) if each.kind == "workflow"}
    return [Defined(path, symbol) if symbol else flows.get(path) or _whole(snapshot, path) for path, symbol in places]


def trace(
    snapshot: Snapshot, starts: Sequence[Defined], ends: Sequence[Defined] | None, depth: int | None, *, callers: bool
) -> Trace:
    """Walk breadth first, so that each definition stands once, at its least distance."""
    nodes = [_Node(_Link(each, "start", each.path, each.symbol.name_line), -1, 0) for each in starts[:_SCREEN_ROWS]]
    seen, ahead, folded = set(starts), deque(range(len(nodes))), dict[int, int]()
    most = _MOST_VISITED if ends else _MOST_ROWS if depth else _SCREEN_ROWS
    reached = [at for at, node in enumerate(nodes) if _is_among(node.link.to, ends or ())]
    while ahead and len(reached) < _MOST_CHAINS and not (ends and len(nodes) >= most):
        check_cancelled()
        at = ahead.popleft()
        node = nodes[at]
        links: dict[Defined, _Link] = {}
        for link in (_callers if callers else _callees)(snapshot, node.link.to):
            if link.to not in seen:
                links.setdefault(link.to, link)
        if node.depth == depth or (not ends and node.depth and len(nodes) + len(links) > most):
            folded[at] = len(links)
            continue
        for link in links.values():
            nodes.append(_Node(link, at, node.depth + 1))
            if _is_among(link.to, ends or ()):
                reached.append(len(nodes) - 1)
            else:
                seen.add(link.to)
                ahead.append(len(nodes) - 1)
    shown = set(range(len(nodes))) if ends is None else set()
    for at in reached[:_MOST_CHAINS]:
        while at >= 0:
            shown.add(at)
            at = nodes[at].parent
    steps = _steps(snapshot, nodes, shown, {} if ends else folded)
    if ends:
        limit = f" within {counted(len(nodes), 'definition')}" if ahead else ""
        notice = (
            "" if steps else f"No chain of calls was found{limit}. Calls on values of unknown type are not followed."
        )
    elif any(folded.values()):
        notice = "A greater depth shows what is folded."
    else:
        notice = (
            "" if len(nodes) > len(starts) else "No call is known. Calls on values of unknown type are not followed."
        )
    return Trace(bool(steps), steps, _flowchart(steps, callers), notice)


def _steps(
    snapshot: Snapshot, nodes: Sequence[_Node], shown: set[int], folded: dict[int, int]
) -> tuple[TraceStep, ...]:
    below: dict[int, list[int]] = {}
    for at in sorted(shown, reverse=True):
        below.setdefault(nodes[at].parent, []).append(at)
    steps: list[TraceStep] = []
    ahead = [(at, -1) for at in below.get(-1, ())]
    while ahead:
        at, parent = ahead.pop()
        (to, kind, path, line, label), _, depth = nodes[at]
        name, site = f"{label} {to.symbol.qualified_name}".lstrip(), Location(path, line)
        steps.append(
            TraceStep(name, kind, depth, parent, path, line, site, snapshot.symbol_location(*to), folded.get(at, 0))
        )
        ahead += [(each, len(steps) - 1) for each in below.get(at, ())]
    return tuple(steps)


def _flowchart(steps: Sequence[TraceStep], callers: bool) -> str:
    lines = ["flowchart LR"]
    for at, step in enumerate(steps):
        label = "".join(each if each.isalnum() or each in " ./-" else f"#{ord(each)};" for each in step.symbol)
        lines.append(f'  n{at}["{label}"]')
        if step.parent >= 0:
            first, second = (at, step.parent) if callers else (step.parent, at)
            lines.append(f"  n{first} {'-->' if step.kind == 'call' else f'-. {step.kind} .->'} n{second}")
    return "\n".join(lines) + "\n"


def _is_among(place: Defined, ends: Sequence[Defined]) -> bool:
    line = place.symbol.name_line
    return any(end.path == place.path and end.symbol.start_line <= line <= end.symbol.end_line for end in ends)


def _whole(snapshot: Snapshot, path: str) -> Defined:
    return Defined(path, unnamed_symbol(path, 1, max(1, snapshot.files[path].lines)))


def _callees(snapshot: Snapshot, caller: Defined) -> list[_Link]:
    path, symbol = caller
    siblings = [entry for entry in entry_points(snapshot) if entry.handler.path == path]
    own = next((entry for entry in siblings if entry.handler == caller), None)
    needed = (each.handler for each in siblings if own and each is not own and each.name in own.needs)
    links = [_Link(each, "needs", path, each.symbol.name_line) for each in needed]
    if own and own.kind == "workflow":
        return links
    uses = [use for use in uses_between(snapshot, path, symbol.start_line, symbol.end_line) if not use.in_import]
    for use, found, _, _ in referents(snapshot, path, uses, None):
        is_inner = found.path == path and symbol.start_line <= found.symbol.name_line <= symbol.end_line
        if (use.is_call or found.symbol.kind in CALLABLE_KINDS) and not is_inner:
            links.append(_Link(Defined(found.path, found.symbol), "call", path, use.line))
    for wire in wiring(snapshot).outgoing.get(path, ()):
        if symbol.start_line <= wire.line <= symbol.end_line:
            to = Defined(wire.target, wire.symbol) if wire.symbol else _whole(snapshot, wire.target)
            links.append(_Link(to, wire.kind, path, wire.line, wire.route.label if wire.route else ""))
    return [*sorted(links, key=lambda link: link.line), *_implementations(snapshot, caller)]


def _implementations(snapshot: Snapshot, method: Defined) -> Iterator[_Link]:
    key = (method.path, method.symbol.qualified_name)
    same_name = snapshot.symbols_named(method.symbol.name) if method.symbol.kind == "method" else []
    for path, symbol in [each for each in same_name if snapshot.files[each[0]].role != "test"][:_MOST_IMPLEMENTATIONS]:
        if any(base.key == key for base in overridden(snapshot, outline_of(snapshot, path).definition(symbol))):
            yield _Link(Defined(path, symbol), "override", path, symbol.name_line)


def _callers(snapshot: Snapshot, callee: Defined) -> Iterator[_Link]:
    path, symbol = callee
    outline, name = outline_of(snapshot, path), "" if symbol.name == path else symbol.qualified_name
    sites = [
        (wire.path, wire.line, str(wire.kind))
        for wire in wiring(snapshot).incoming.get((path, name), ())
        if wire.target != path or wire.symbol in (None, symbol)
    ]
    if outline.named(name):
        definition = outline.definition(symbol)
        found = referrers(snapshot, definition, None, Confidence.LIKELY)
        found += [each for _, calls in dispatched(snapshot, definition, None, Confidence.LIKELY) for each in calls]
        sites += [(each.path, each.use.line, "call") for each in found if not each.use.in_import]
    for site, line, kind in sites:
        caller = definition_around(snapshot, site, line)
        if not is_test(snapshot, site, caller.symbol.qualified_name):
            routes = routes_by_handler(snapshot).get((site, caller.symbol.name_line), ())
            yield _Link(caller, kind, site, line, routes[0].label if routes else "")


def definition_around(snapshot: Snapshot, path: str, line: int) -> Defined:
    """Return the inline handler, definition or job that holds a line, or else its whole file."""
    if inline := inline_handler_at(snapshot, path, line):
        return inline
    if unit := outline_of(snapshot, path).unit_at(line):
        return Defined(path, unit)
    holders = (each.handler for each in reversed(entry_points(snapshot)) if each.handler.path == path)
    return next((h for h in holders if h.symbol.start_line <= line <= h.symbol.end_line), _whole(snapshot, path))
