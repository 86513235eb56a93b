"""Documents, IDs and single tests in an impact."""

import dataclasses
import itertools
from collections.abc import Iterator

from repomap.base.errors import UnknownTargetError
from repomap.base.wire import Location
from repomap.context.documents import documents, innermost
from repomap.context.governing import by_section, mentions_of, rules_cited
from repomap.context.mentions import mentions_in, mentions_of_path
from repomap.context.related_tests import tests_citing, tests_using
from repomap.context.requirements import Requirement, citations, key_of, looks_like_id, requirements
from repomap.context.targets import code_within
from repomap.graph.file_graph import import_coverage
from repomap.graph.impact import Impact, ImpactRow
from repomap.graph.impact.report import impact_of
from repomap.graph.impact.starts import start_at
from repomap.graph.inference import Inference
from repomap.graph.targets import Place, Target, place_at, target_of
from repomap.graph.wording import excerpt
from repomap.index.lookup import nearest, suggestion
from repomap.index.outline import is_test
from repomap.index.snapshot import Snapshot

_MOST_PLACES = 40  # of a folder or a diff; documents and tests are looked up for these


def rule_named(snapshot: Snapshot, name: str) -> Requirement | None:
    """Return the rule with this ID, or None for a name that is no ID, and so may be a file or a symbol."""
    if not looks_like_id(name.upper()) or name in snapshot.files:
        return None
    if rule := requirements(snapshot).get(key_of(name)):
        return rule
    if not looks_like_id(name) or code_within(snapshot, name):
        return None
    close = nearest(name, (rule.id for rule in requirements(snapshot).values()))
    raise UnknownTargetError(f"No document declares {name}.{suggestion(close)}")


def places_bound_to(snapshot: Snapshot, rule: Requirement) -> dict[Place, Location]:
    """Return the code that cites a rule or is named by it, each with the line that shows it."""
    bound: dict[Place, Location] = {}
    for path, line in citations(snapshot).get(key_of(rule.id), ()):
        symbol = innermost(snapshot.symbols(path), line)
        place = place_at(snapshot, path, symbol.name_line) if symbol else Place(path)
        bound.setdefault(place, snapshot.location(path, line))
    for mention in mentions_in(snapshot, rule.document):
        is_code = mention.path in snapshot.files and mention.path not in documents(snapshot)
        if is_code and rule.holds(mention.document, mention.line):
            place = Place(mention.path, mention.symbol)
            line = mention.symbol.name_line if mention.symbol else 1
            bound.setdefault(place, snapshot.location(mention.path, line))
    return bound


def impact_of_rule(snapshot: Snapshot, rule: Requirement, depth: int | None, inference: Inference) -> Impact:
    """Return a rule's impact: at distance 1 what cites it or is named by it, and beyond that their dependents."""
    bound = places_bound_to(snapshot, rule)
    near = [_row(snapshot, target_of(snapshot, place), at, rule.document) for place, at in bound.items()]

    target = Target(rule.document, rule.id, snapshot.location(rule.document, rule.line))
    starts = [start_at(snapshot, place) for place, row in zip(bound, near, strict=True) if not row.test]
    beyond = Impact(target, (), (), (), import_coverage(snapshot), "", complete=not starts)
    if starts and depth != 1:
        beyond = impact_of(snapshot, target, starts, depth and depth - 1, inference)
    listed = {(row.path, row.symbol) for row in near}
    far = [row for row in (*beyond.dependents, *beyond.tests) if (row.path, row.symbol) not in listed]
    rows = [*near, *(dataclasses.replace(row, distance=row.distance + 1) for row in far)]
    cases = tests_citing(snapshot, rule)
    notices = [
        "" if cases else f"No test cites {rule.id}.",
        "" if beyond.complete else "A greater depth may show more.",
    ]
    return dataclasses.replace(
        beyond,
        dependents=tuple(row for row in rows if not row.test),
        dependencies=(),
        tests=tuple(row for row in rows if row.test),
        notice=" ".join(filter(None, [*notices, inference.notice])),
        documents=(_rule_row(snapshot, rule, rule.document),),
        test_cases=tuple(cases),
    )


def with_documents(snapshot: Snapshot, impact: Impact) -> Impact:
    """Return the impact with the documents that name the target or that it cites, what a document names, and the single
    tests.
    """
    targets = impact.changes or (impact.target,)
    places = list(itertools.islice((place for target in targets for place in _places(snapshot, target)), _MOST_PLACES))
    rows, named, cases = [], list(impact.dependencies), []
    mentions = mentions_of_path(snapshot, f"{impact.target.path}/") if impact.target.path not in snapshot.files else []
    for path, symbol in places:
        if path in documents(snapshot):
            named += _named_by(snapshot, Place(path, symbol))
        else:
            wanted = symbol and [symbol]
            rows += [_rule_row(snapshot, rule, path) for rule in rules_cited(snapshot, path, wanted)]
            mentions += mentions_of(snapshot, path, wanted)
            cases += [] if symbol else [related.name for related in tests_using(snapshot, path)]
    for first, *_ in by_section(mentions):
        section = Target(first.document, first.section.name if first.section else "", None)
        rows.append(_row(snapshot, section, snapshot.location(first.document, first.line), first.path))
    return dataclasses.replace(
        impact,
        dependencies=tuple({(row.path, row.symbol): row for row in named}.values()),
        documents=tuple({(row.path, row.line): row for row in (*impact.documents, *rows)}.values()),
        test_cases=tuple(dict.fromkeys([*cases, *impact.test_cases])),
    )


def _places(snapshot: Snapshot, target: Target) -> list[Place]:
    if target.location is None:
        return []
    if target.path not in snapshot.files:
        return [Place(path) for path in code_within(snapshot, "" if target.path == "." else target.path)]
    if not target.symbol:
        return [Place(target.path)]
    return [Place(target.path, s) for s in snapshot.symbols(target.path) if s.qualified_name == target.symbol]


def _named_by(snapshot: Snapshot, document: Place) -> Iterator[ImpactRow]:
    section, seen = document.symbol, set()
    for mention in mentions_in(snapshot, document.path):
        place = Place(mention.path, mention.symbol)
        is_within = section is None or section.start_line <= mention.line <= section.end_line
        if is_within and mention.path in snapshot.files and mention.path != document.path and place not in seen:
            seen.add(place)
            at = snapshot.location(document.path, mention.line)
            yield _row(snapshot, target_of(snapshot, place), at, document.path)


def _rule_row(snapshot: Snapshot, rule: Requirement, via: str) -> ImpactRow:
    return _row(snapshot, Target(rule.document, rule.id, None), snapshot.location(rule.document, rule.line), via)


def _row(snapshot: Snapshot, what: Target, at: Location, via: str) -> ImpactRow:
    test = is_test(snapshot, what.path, what.symbol)
    return ImpactRow(what.path, at.line, at, excerpt(at.line_text), what.symbol, 1, via, test)
