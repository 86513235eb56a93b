"""Answers as an agent reads them: a line or two for each place, and nothing that it could work out itself."""

from collections.abc import Sequence

from repomap.base.usage import Usage, guess_mark
from repomap.context.source import Source
from repomap.context.wording import clipped, one_line
from repomap.graph.entries import Entries, handler_text
from repomap.graph.history import History
from repomap.graph.impact import Impact, ImpactRow
from repomap.graph.impact.results import CoChange
from repomap.graph.references import References
from repomap.graph.trace import Trace, TraceStep, title_of
from repomap.graph.wording import listed
from repomap.mcp.tool_server import MAX_ANSWER_CHARS
from repomap.search.results import Answer, Hit, SymbolHit

_LINE_CHARS = 120
_LONGEST_SCRIPT = MAX_ANSWER_CHARS - 4_000  # which leaves room for the notes
_MOST_DEPENDENTS = 40
_MOST_ENTRIES = 120
_MOST_ROWS = 10
_CHANGED_WITH = "Often in the same commits"


def where_text(answer: Answer) -> str:
    opening = [] if answer.sure else [answer.before_leads]
    closing = [answer.notice] if answer.sure and answer.notice else []
    closing += ["Ask again with `hints`: words or names that the code may use."] * answer.wants_hints
    return "\n".join([*opening, *map(hit_text, answer.hits), *closing])


def hit_text(hit: Hit) -> str:
    place = one_line(f"{hit.path}:{hit.start_line}-{hit.end_line} {hit.symbol}").rstrip()
    return f"{place}\n  {clipped(hit.location.line_text.strip(), _LINE_CHARS)}"


def symbols_text(hits: Sequence[SymbolHit], *, is_partial: bool) -> str:
    partial = "\nThe index is still being built, so more may match. Ask again soon." * is_partial
    return ("\n".join(map(_symbol_text, hits)) or "No symbol in the index matches.") + partial


def impact_text(impact: Impact) -> str:
    def row_text(row: ImpactRow) -> str:
        marks = list(filter(None, [f"distance {row.distance}" * (row.distance > 1), guess_mark(row.confidence)]))
        place = f"{row.path}:{row.line}" if row.location.path == row.path else row.path
        return " ".join(filter(None, [place, row.symbol, f"({', '.join(marks)})" if marks else ""]))

    named = {case.partition("::")[0] for case in impact.test_cases}
    groups = {
        "Used by": [row_text(row) for row in impact.dependents] or ["nothing" + " known" * (not impact.complete)],
        "Tests": [*impact.test_cases, *(row_text(row) for row in impact.tests if row.path not in named)],
        "Documents": [row_text(row) for row in impact.documents],
        "Depends on": [row_text(row) for row in impact.dependencies],
        _CHANGED_WITH: [*map(_co_change_text, impact.changed_with)],
        "Gaps": _gap_lines(impact),
    }
    subjects = [f"{each.path} {each.symbol}".rstrip() for each in impact.changes or [impact.target]]
    lines = [f"Impact of {listed(subjects, _MOST_ROWS) or 'no change'}"]
    for title, rows in groups.items():
        most = _MOST_DEPENDENTS if title == "Used by" else _MOST_ROWS
        lines += [f"{title}:", *rows[:most]] if rows else []
        lines += [f"and {len(rows) - most} more"] if len(rows) > most else []
    coverage = impact.coverage
    lines.append(f"{impact.notice} {coverage.unresolved} of {coverage.total} imports are unresolved.".lstrip())
    lines += (f"Imports may be missed: {manifest}." for manifest in coverage.malformed_manifests)
    return "\n".join(map(one_line, lines))


def tests_text(impact: Impact, stand_in: str) -> str:
    """Return the commands and the notes on them. For commands that fit no answer, `stand_in` runs the same."""
    is_too_long = len(impact.script) > _LONGEST_SCRIPT
    untested = [f"{each.path} {each.symbol}".rstrip() for each in impact.untested]
    workflows = [each.name for each in impact.workflows]
    notes = [
        f"That runs the commands for {len(impact.tests):,} test files, which are too long to show." * is_too_long,
        f"No test was found for {listed(untested, _MOST_DEPENDENTS)}." * bool(untested),
        f"Would start {listed(workflows, _MOST_ROWS)}." * bool(workflows),
        *_gap_lines(impact),
        impact.notice,
    ]
    return "\n".join(filter(None, [stand_in if is_too_long else impact.script, *map(one_line, notes)]))


def history_text(found: History) -> str:
    lines = [
        f"{each.id[:8]} {each.date} {each.author}: {clipped(each.subject, _LINE_CHARS)}"
        + f" ({each.change})" * (each.change != "modified")
        for each in found.commits
    ]
    lines += [f"{_CHANGED_WITH}:", *map(_co_change_text, found.changed_with)] if found.changed_with else []
    return "\n".join([*map(one_line, lines), found.notice]).strip()


def references_text(found: References, limit: int) -> str:
    def use_text(use: Usage) -> str:
        mark = guess_mark(use.confidence) if found.references else "unexplained"
        place = " ".join(filter(None, [f"{use.path}:{use.line}", use.symbol, mark and f"({mark})"]))
        return one_line(f"{place}: {clipped(use.text, _LINE_CHARS)}")

    uses = found.references or found.unexplained
    none = "" if found.references else "Nothing in the index refers to it." if found.complete else "No use is known."
    more = f"and {len(uses) - limit} more" * (len(uses) > limit)
    return "\n".join(filter(None, [none, *map(use_text, uses[:limit]), more, found.notice]))


def source_text(found: Source) -> str:
    return one_line(f"{found.path}:{found.start_line}-{found.end_line} {found.symbol}").rstrip() + f"\n{found.text}"


def entries_text(found: Entries) -> str:
    rows = []
    for entry in found.entries[:_MOST_ENTRIES]:
        rows.append(one_line(f"{entry.path}:{entry.line} {entry.kind} {entry.name} {handler_text(entry)}"))
        details = {
            "through": entry.middleware,
            "requested by": [f"{each.path}:{each.line}" for each in entry.requested_by],
            "tested by": [f"{each.path}:{each.line}" for each in entry.tested_by],
        }
        for title, names in details.items() if len(found.entries) <= _MOST_ROWS else ():
            rows += [f"  {title} {one_line(listed(names, _MOST_ROWS))}"] if names else []
    rest = len(found.entries) - _MOST_ENTRIES
    rows += [f"and {rest} more; narrow them with `query` or `kind`"] * (rest > 0)
    return "\n".join([*rows, found.notice]).strip()


def trace_text(found: Trace) -> str:
    def step_text(step: TraceStep) -> str:
        kind = "" if step.kind in ("start", "call") else f"{step.kind} "
        folded, mark = f" +{step.folded} folded" * bool(step.folded), guess_mark(step.confidence)
        return " " * step.depth + one_line(
            f"{kind}{title_of(step)} {step.path}:{step.line}{mark and f' ({mark})'}{folded}"
        )

    return "\n".join([*map(step_text, found.steps), found.notice]).strip()


def _gap_lines(impact: Impact) -> list[str]:
    return [f"{gap.path}:{gap.line} {gap.message}" for gap in impact.gaps]


def _co_change_text(each: CoChange) -> str:
    return f"{each.path} ({each.commits} of {each.of})"


def _symbol_text(hit: SymbolHit) -> str:
    owner = f"{hit.qualified_name}: " if hit.qualified_name != hit.name else ""
    route = f" [{hit.route}]" if hit.route else ""
    document = hit.document
    see = f" (see {document.path}:{document.line}{f' {document.id}' if document.id else ''})" if document else ""
    signature = clipped(hit.signature or hit.name, _LINE_CHARS)
    return one_line(f"{hit.path}:{hit.start_line}-{hit.end_line} {owner}{signature}{route}{see}")
