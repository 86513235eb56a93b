"""Impact, references and paths for a target as the user names it, and the files that graph answers cite."""

import dataclasses
from collections.abc import Iterable, Sequence

from repomap.api.session import PathArgument, Session, checked_path
from repomap.base.checks import checked_count, checked_text
from repomap.base.errors import InvalidRequestError
from repomap.base.wire import Encoding, code_points
from repomap.graph.diagram import Diagram
from repomap.graph.entries import Entries
from repomap.graph.history import History, history_of, recently_changed_with
from repomap.graph.impact import Impact
from repomap.graph.inference import Inference
from repomap.graph.labels import label_named, references_to
from repomap.graph.listing import Graph
from repomap.graph.paths import Chain, shortest_chain
from repomap.graph.references import References, list_references
from repomap.graph.targets import (
    Place,
    Target,
    module_of,
    place_at,
    place_under_cursor,
    places_named,
    skipped_node,
    target_of,
)
from repomap.graph.trace import Trace, places_to_trace, trace
from repomap.graph.wording import listed
from repomap.index.lookup import indexed_file
from repomap.index.snapshot import Snapshot


@dataclasses.dataclass(frozen=True, slots=True)
class Cursor:
    """A position in a file, as a target. `line` counts from 1, and `column` from 0 in units of `encoding`."""

    path: PathArgument
    line: int
    column: int = 0
    encoding: Encoding = "utf-32"


def impact(
    session: Session, snapshot: Snapshot, target: PathArgument | Cursor, depth: int | None, seconds: int
) -> Impact:
    from repomap.context.reach import impact_of_rule, rule_named, with_documents
    from repomap.graph.impact.report import impact_of
    from repomap.graph.impact.starts import start_at

    with _inference(session, snapshot, seconds) as inference:
        if isinstance(target, str) and (rule := rule_named(snapshot, checked_text("target", target))):
            return impact_of_rule(snapshot, rule, depth, inference)
        found, places = _find(session, snapshot, target, inference, with_skipped=True)
        starts = [start_at(snapshot, place) for place in places]
        result = with_documents(snapshot, impact_of(snapshot, found, starts, depth, inference))
    if found.path in snapshot.files:
        result = dataclasses.replace(result, changed_with=recently_changed_with(snapshot, session.root, [found.path]))
    if isinstance(target, Cursor) and not found.symbol:
        remark = f"The cursor is on no symbol of this project, so this is the impact of all of {found.path}."
        return dataclasses.replace(result, notice=f"{remark} {result.notice}".strip())
    return result


def tests_for(session: Session, snapshot: Snapshot, target: PathArgument | Cursor, depth: int | None) -> Impact:
    from repomap.context.reach import places_bound_to, rule_named
    from repomap.graph.impact.starts import start_at
    from repomap.graph.impact.test_report import tests_to_run

    places: Sequence[Place]
    if isinstance(target, str) and (rule := rule_named(snapshot, checked_text("target", target))):
        found = Target(rule.document, rule.id, snapshot.location(rule.document, rule.line))
        places = list(places_bound_to(snapshot, rule)) or [Place(rule.document)]
    else:
        with _inference(session, snapshot, 0) as inference:
            found, places = _find(session, snapshot, target, inference, with_skipped=True)
    return tests_to_run(snapshot, found, [start_at(snapshot, place) for place in places], depth)


def impact_of_changes(
    session: Session, snapshot: Snapshot, revision: str, depth: int | None, seconds: int, *, tests: bool
) -> Impact:
    from repomap.context.reach import with_documents
    from repomap.graph.impact.changes import changes_since
    from repomap.graph.impact.report import impact_of
    from repomap.graph.impact.test_report import tests_to_run

    changes, nothing = changes_since(snapshot, session.root, revision), Target("", "", None)
    if tests:
        result = tests_to_run(snapshot, nothing, changes.starts, depth, list(changes.skipped))
    else:
        with _inference(session, snapshot, seconds) as inference:
            result = impact_of(snapshot, nothing, changes.starts, depth, inference)
    targets = tuple(start.target for start in changes.starts)
    notice = result.notice if targets else f"No indexed file differs from {revision}."
    if skipped := [f"{path} ({reason})" for path, reason in changes.skipped.items()]:
        notice = f"{notice} Modified, but not indexed and so not followed: {listed(skipped)}.".lstrip()
    result = dataclasses.replace(result, changes=targets, notice=notice, complete=result.complete and not skipped)
    if tests:
        return result
    paths = list(dict.fromkeys(each.path for each in targets if each.path in snapshot.files))
    result = dataclasses.replace(result, changed_with=recently_changed_with(snapshot, session.root, paths))
    return with_documents(snapshot, result)


def history(session: Session, snapshot: Snapshot, target: PathArgument | Cursor, limit: int) -> History:
    with _inference(session, snapshot, 0) as inference:
        found, _ = _find(session, snapshot, target, inference)
    return history_of(snapshot, session.root, found, limit)


def references(session: Session, snapshot: Snapshot, target: str | Cursor, seconds: int) -> References:
    if isinstance(target, str) and (label := label_named(snapshot, checked_path("target", target), session.relative)):
        return references_to(snapshot, label)
    with _inference(session, snapshot, seconds) as inference:
        found, places = _find(session, snapshot, target, inference)
        path, symbol = places[0]
        if symbol is None and len(places) == 1:
            symbol = module_of(snapshot, path, target.rpartition("::")[2] if isinstance(target, str) else "")
        if symbol is None:
            raise InvalidRequestError(f"That names no symbol, only {found.path}. `impact` takes files.")
        return list_references(snapshot, path, symbol, inference)


def chain(session: Session, snapshot: Snapshot, names: tuple[str, str]) -> Chain:
    starts, ends = (places_named(snapshot, name, session.relative) for name in names)
    found = shortest_chain(snapshot, {place.path for place in starts}, {place.path for place in ends}, names)
    remark = "This is about their files; `trace` follows calls." if starts[0].symbol and ends[0].symbol else ""
    return dataclasses.replace(found, notice=f"{found.notice} {remark}".strip())


def calls(
    session: Session, snapshot: Snapshot, start: str | Cursor, end: str | None, depth: int | None, *, callers: bool
) -> Trace:
    if isinstance(start, Cursor):
        with _inference(session, snapshot, 0) as inference:
            _, (place,) = _find(session, snapshot, start, inference)
        # An inline handler or a job has no symbol, and is found by the line.
        is_around = place == place_at(snapshot, session.relative(start.path), start.line)
        start = f"{place.path}:{start.line if is_around else place.symbol.name_line if place.symbol else 1}"
    ends = None if end is None else places_to_trace(snapshot, end, session.relative)
    return trace(snapshot, places_to_trace(snapshot, start, session.relative), ends, depth, callers=callers)


def cited_by_entries(found: Entries) -> list[str]:
    senders = (each.path for entry in found.entries for each in (*entry.requested_by, *entry.tested_by))
    return [*(entry.path for entry in found.entries), *senders]


def cited_by_trace(found: Trace) -> list[str]:
    return [path for step in found.steps for path in (step.path, step.definition.path)]


def cited_by_graph(graph: Graph) -> list[str]:
    return [edge.from_ for edge in graph.edges] + [entry.path for entry in graph.unresolved or ()]


def cited_by_diagram(diagram: Diagram) -> list[str]:
    imports = [*(edge.imports for edge in diagram.edges), *(cycle.imports for cycle in diagram.cycles)]
    return [each.from_ for group in imports for each in group] + [module.location.path for module in diagram.modules]


def cited_by_impact(impact: Impact) -> Iterable[str]:
    rows = (*impact.dependents, *impact.dependencies, *impact.tests, *impact.documents)
    locations = [
        *(row.location for row in rows),
        *(gap.location for gap in impact.gaps),
        *(each.location for each in (impact.target, *impact.changes)),
    ]
    return (location.path for location in locations if location)


def cited_by_history(found: History) -> list[str]:
    return [found.target.location.path] if found.target.location else []


def cited_by_references(found: References) -> list[str]:
    return [found.target.path, *(each.path for each in (*found.references, *found.unexplained))]


def cited_by_chain(chain: Chain) -> list[str]:
    return [hop.from_ for hop in chain.hops]


def _find(
    session: Session,
    snapshot: Snapshot,
    target: PathArgument | Cursor,
    inference: Inference,
    *,
    with_skipped: bool = False,
) -> tuple[Target, Sequence[Place]]:
    """Return what an answer is about, and the places from which it starts."""
    if isinstance(target, Cursor):
        file = indexed_file(snapshot, session.relative(target.path))
        line = checked_count("line", target.line, file.lines + 1)  # an editor shows a line after the last newline
        text = "".join(snapshot.lines(file.path)[line - 1 : line])
        column = code_points(text, checked_count("column", target.column, 2**31, 0), target.encoding)
        place = place_under_cursor(snapshot, file.path, line, column, inference)
        return target_of(snapshot, place), [place]
    name = checked_path("target", target)
    skipped = (
        skipped_node(snapshot, session.relative(name)) if with_skipped and (session.root / name).is_file() else None
    )
    places = [skipped] if skipped else places_named(snapshot, name, session.relative)
    found = target_of(snapshot, places[0])
    is_folder = places[0].symbol is None and (session.root / name).is_dir()
    return dataclasses.replace(found, path=session.relative(name)) if is_folder else found, places


def _inference(session: Session, snapshot: Snapshot, seconds: int) -> Inference:
    return Inference(snapshot, session.root, session.settings.cache_dir, seconds)
