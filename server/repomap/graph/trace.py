"""The calls from or to a symbol or an entry point, as a tree or as the chains between two."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from repomap.base.errors import RepoMapError, UnknownTargetError
from repomap.base.usage import ConfidenceName, guess_mark
from repomap.base.wire import Location
from repomap.frameworks.model import METHODS, Defined
from repomap.graph import calls
from repomap.graph.call_tree import SCREEN_ROWS, CallTree, Node
from repomap.graph.calls import CallSite, definition_around, first_step, whole_file
from repomap.graph.labels import controls_showing, label_named
from repomap.graph.targets import places_named
from repomap.graph.unexplained import unexplained_places
from repomap.graph.wording import counted, listed
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol
from repomap.resolve.current import entry_points, routes_serving
from repomap.resolve.edges import confidence_name
from repomap.resolve.nodes import is_unnamed
from repomap.resolve.stages.entries import handler_of

_POSITION = re.compile(r":([0-9]{1,9})(?::[0-9]+)?:?$")
_NOT_FOLLOWED = "Calls on values of unknown type, and into libraries, are not followed."


@dataclass(frozen=True, slots=True)
class TraceStep:
    symbol: str
    kind: str  # how its parent leads to it: "start", "call", or another of those in docs/wiring.md
    depth: int
    parent: int  # index of the step above, or -1
    path: str  # of the call site; for a start, of the definition
    line: int
    location: Location
    definition: Location
    folded: int  # how many steps directly below it are not shown
    route: str = ""  # "METHOD /whole/path", if it is a handler
    confidence: ConfidenceName = "resolved"  # that its parent leads to it


@dataclass(frozen=True, slots=True)
class Trace:
    found: bool
    steps: tuple[TraceStep, ...]  # each before those below it
    mermaid: str
    notice: str


def places_to_trace(snapshot: Snapshot, name: str, relative: Callable[[str], str]) -> list[CallSite]:
    """Return the starts for a symbol, a file, a request or the name of an entry point."""
    is_request = name.startswith(("http://", "https://")) or name.partition(" /")[0].upper() in (*METHODS, "ANY")
    is_request = is_request and "/" in name
    unknown: RepoMapError = UnknownTargetError(f"No route in the index serves {name}. `entries` lists them.")
    if not is_request and name != "/":
        try:
            if (label := label_named(snapshot, name, relative)) and (controls := controls_showing(snapshot, label)):
                return controls
            return [first_step(snapshot, each) for each in _definitions_named(snapshot, name, relative)]
        except RepoMapError as error:
            unknown = unknown if name.startswith("/") and not Path(name).suffix else error
    routes = {handler_of(route): route for route in reversed(routes_serving(snapshot, name))}
    starts = [first_step(snapshot, handler, route) for handler, route in reversed(routes.items())]
    named = (each for each in entry_points(snapshot) if each.name == name and each.kind != "page")
    if starts := [first_step(snapshot, each.handler) for each in named] or starts:
        return starts
    raise unknown


def _definitions_named(snapshot: Snapshot, name: str, relative: Callable[[str], str]) -> list[Defined]:
    places = places_named(snapshot, name, relative)
    if position := _POSITION.search(name):  # which may lie in a job, or in a handler without a name
        return [definition_around(snapshot, places[0].path, int(position[1]))]
    return [Defined(path, symbol) if symbol else whole_file(snapshot, path) for path, symbol in places]


def trace(
    snapshot: Snapshot, starts: Sequence[CallSite], ends: Sequence[CallSite] | None, depth: int | None, *, callers: bool
) -> Trace:
    shown_starts = starts if ends is not None or depth else starts[:SCREEN_ROWS]
    tree = CallTree(snapshot, shown_starts, calls.callers if callers else _callees)
    notices = [f"Only the first {SCREEN_ROWS} of {len(starts):,} starts are shown."] * (len(shown_starts) < len(starts))
    if ends is not None:
        steps = _steps(snapshot, tree.nodes, tree.to_ends([each.to for each in ends], depth), {})
        limit = f" within {counted(depth, 'step')}" if depth else ""
        notices += [] if steps else [f"No chain of calls was found{limit}.", _NOT_FOLLOWED]
    else:
        shown = tree.to_depth(depth) if depth else tree.to_fit_screen()
        steps = _steps(snapshot, tree.nodes, shown, tree.folded(shown))
        if any(step.folded for step in steps):
            notices.append("To see what is folded, trace that step or give a depth.")
        elif not any(step.depth for step in steps):
            notices += [f"No {'caller outside tests' if callers else 'call'} is known.", _NOT_FOLLOWED]
            notices += [_unexplained(snapshot, *starts[0].to)] if callers else []
    return Trace(bool(steps), steps, _flowchart(steps, callers), " ".join(filter(None, notices)))


def _callees(snapshot: Snapshot, reached: CallSite) -> list[CallSite]:
    """Return what runs below a step: of a view set, one action's hooks, and middleware where it is attached."""
    found = calls.callees(snapshot, reached)
    if not (route := reached.route):
        return found
    attached = {each.definition: each.attached_at for each in route.middleware if each.attached_at}
    return [
        each._replace(path=at[0], line=at[1]) if each.kind == "middleware" and (at := attached.get(each.to)) else each
        for each in found
        if each.kind != "member" or route.hooks is None or each.to.symbol.name in route.hooks
    ]


def _unexplained(snapshot: Snapshot, path: str, symbol: Symbol) -> str:
    places = [] if is_unnamed(symbol) else unexplained_places(snapshot, path, symbol)
    cited = listed(list(dict.fromkeys(f"{where}:{at.line}" for where, at in places)))
    return f"Its name also stands at {cited}, where it is not known what it refers to." if places else ""


def _steps(
    snapshot: Snapshot, nodes: Sequence[Node], shown: set[int], folded: Mapping[int, int]
) -> tuple[TraceStep, ...]:
    below: dict[int, list[int]] = {}
    for at in sorted(shown, reverse=True):
        below.setdefault(nodes[at].parent, []).append(at)
    steps: list[TraceStep] = []
    ahead = [(at, -1) for at in below.get(-1, ())]
    while ahead:
        at, parent = ahead.pop()
        (to, kind, path, line, route, confidence, _), _, depth = nodes[at]
        label = route.label if route else ""
        name = f"{label * (kind != 'start')} {to.symbol.qualified_name}".lstrip()
        places = Location(path, line), snapshot.symbol_location(*to)
        steps.append(
            TraceStep(
                name, kind, depth, parent, path, line, *places, folded.get(at, 0), label, confidence_name(confidence)
            )
        )
        ahead += [(each, len(steps) - 1) for each in below.get(at, ())]
    return tuple(steps)


def title_of(step: TraceStep) -> str:
    """Return a step's name, after its route if it has one."""
    return step.symbol if step.symbol.startswith(step.route) else f"{step.route} {step.symbol}"


def _flowchart(steps: Sequence[TraceStep], callers: bool) -> str:
    lines = ["flowchart LR"]
    for at, step in enumerate(steps):
        label = "".join(each if each.isalnum() or each in " ./-" else f"#{ord(each)};" for each in title_of(step))
        lines.append(f'  n{at}["{label}"]')
        if step.parent >= 0:
            first, second = (at, step.parent) if callers else (step.parent, at)
            note = ", ".join(filter(None, (step.kind * (step.kind != "call"), guess_mark(step.confidence))))
            lines.append(f"  n{first} {f'-. {note} .->' if note else '-->'} n{second}")
    return "\n".join(lines) + "\n"
