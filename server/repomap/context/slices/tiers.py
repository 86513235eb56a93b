"""Fill a slice tier by tier, so that each tier holds all of the one before."""

import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence

from repomap.context.packing import Line, Page
from repomap.context.results import ContextSlice, Tier
from repomap.context.slices.code import Code
from repomap.context.slices.guardrails import Guardrails
from repomap.context.slices.sections import Section
from repomap.context.slices.subjects import Subject
from repomap.context.tokens import estimate_tokens
from repomap.index.snapshot import Snapshot

CEILINGS: Mapping[Tier, int] = {"anchor": 300, "guardrails": 1_000, "deep": 2_500}

_NOTHING = "Nothing in the index matches this task.\n"
_SHARES = {Section.SIGNATURES: 3, Section.TESTS: 2, Section.INTERNALS: 2, Section.DEPENDENTS: 2}  # others have 1
_ENOUGH = {Section.DOCUMENTS: 6, Section.TESTS: 12, Section.ENTRIES: 10}  # more would only pad; twice as many when deep
_RULES_FIRST = 0.7  # up to this share of its ceiling, a tier adds nothing but rules
_PLACE = re.compile(r"(?:^- |\()([^:(\n]+):")

_Sections = dict[Section, list[Line]]


def slice_of(snapshot: Snapshot, subject: Subject | None, tier: Tier) -> tuple[ContextSlice, list[str]]:
    """Return the slice and the files that it draws on."""
    if subject is None:
        return ContextSlice(_NOTHING, tier, estimate_tokens(_NOTHING), found=False, omitted=0), []
    frame = {"markdown": "", "tier": "guardrails", "tokens": 9999, "found": True, "omitted": 9999}
    page = Page(json.dumps(frame, indent=2))
    sections: _Sections = {}
    for name, added in _tiers(snapshot, subject):
        sections |= added
        ceiling = CEILINGS[name] - estimate_tokens(json.dumps(_footer({s: len(sections[s]) for s in sections})))
        page.fill((Line((0, at), text) for at, text in enumerate(subject.heading)), ceiling)
        page.fill(added.get(Section.RULES, ()), int(_RULES_FIRST * ceiling))
        most = {section: count * (2 if name == "deep" else 1) for section, count in _ENOUGH.items()}
        _fill_in_turns(page, {s: lines[: most.get(s)] for s, lines in reversed(sections.items())}, ceiling)
        if name == tier:
            break
    omitted = {section: sum(line not in page for line in lines) for section, lines in sections.items()}
    markdown = page.text() + _footer(omitted)
    named = {path for path in _PLACE.findall(markdown) if path in snapshot.files}
    result = ContextSlice(markdown, tier, estimate_tokens(markdown), found=True, omitted=sum(omitted.values()))
    return result, [*subject.files, *named]


def _tiers(snapshot: Snapshot, subject: Subject) -> Iterator[tuple[Tier, _Sections]]:
    code, guardrails = Code(snapshot, subject), Guardrails(snapshot, subject)
    yield "anchor", {Section.SIGNATURES: code.signatures()}
    yield (
        "guardrails",
        {
            Section.DOCUMENTS: guardrails.documents(),
            Section.ENTRIES: code.entries(),
            Section.TESTS: guardrails.tests(),
            Section.RULES: guardrails.rules(),
        },
    )
    yield (
        "deep",
        {
            Section.DEPENDENCIES: code.dependencies(),
            Section.INTERNALS: code.internals(),
            Section.DEPENDENTS: code.dependents(),
            Section.SOURCE: code.source(),
        },
    )


def _fill_in_turns(page: Page, sections: Mapping[Section, Sequence[Line]], ceiling: int) -> None:
    queues = {section: iter([line for line in lines if line not in page]) for section, lines in sections.items()}
    while queues:
        for section, queue in list(queues.items()):
            added = [page.add(line, ceiling) for line in itertools.islice(queue, _SHARES.get(section, 1))]
            if not any(added):
                del queues[section]


def _footer(omitted: Mapping[Section, int]) -> str:
    counts = [f"{section.name.lower()} {omitted[section]}" for section in Section if omitted.get(section)]
    return f"\nLeft out: {', '.join(counts)}.\n" if counts else ""
