"""The sections that come from the code: signatures, internals, neighbours and source."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from repomap.context.entry_points import starts_by_file
from repomap.context.file_usage import FileUsage, usages_of
from repomap.context.importance import demand_of, outside_usages, source_files, source_usages
from repomap.context.ordering import blended
from repomap.context.packing import Line
from repomap.context.signatures import NARROW, WIDE, Signature, signatures_of
from repomap.context.slices.sections import Section
from repomap.context.slices.subjects import Subject
from repomap.context.wording import clipped, one_line
from repomap.graph.entries import requests_to
from repomap.graph.file_graph import file_graph
from repomap.graph.wording import listed
from repomap.index.snapshot import Snapshot
from repomap.languages.workspace import is_within
from repomap.resolve.stages.summaries import DOCUMENT_LINK

_LINE_CHARS = 160
_SOURCE_LINES = 40
_SOURCES = 4
_NAMES = 4
_LAST = 10**9


class Code:
    def __init__(self, snapshot: Snapshot, subject: Subject) -> None:
        self._snapshot, self._subject = snapshot, subject

    def signatures(self) -> list[Line]:
        listing = dict(self._listing(Section.SIGNATURES))
        if not self._subject.leads:
            bare = self._subject.folder is not None
            return blended(
                [each.line for each in signatures if each.is_public] or [heading] * bare
                for heading, signatures in listing.values()
            )
        lines = []
        for path, line, symbol in self._subject.leads:
            heading, signatures = listing[path]
            named = (each.line for each in signatures if symbol and each.symbol.qualified_name == symbol.qualified_name)
            text = f"{line} {clipped(self._snapshot.lines(path)[line - 1].strip(), _LINE_CHARS)}"
            lines.append(next(named, Line((*heading.place, _LAST, line), text, (heading,))))
        return list(dict.fromkeys(lines))

    def entries(self) -> list[Line]:
        """Return the entry points that the subject handles, each route with the code that requests it."""
        texts = []
        for path, wanted in self._subject.files.items():
            for kind, name, (_, symbol), route in starts_by_file(self._snapshot).get(path, ()):
                if wanted is None or symbol in wanted:
                    sent = requests_to(self._snapshot, route, from_tests=False) if route else ()
                    senders = listed([f"{each.path}:{each.line}" for each in sent], 2)
                    texts.append(f"{path}:{symbol.name_line} {kind} {name}{f', from {senders}' * bool(senders)}")
        return Section.ENTRIES.entries(texts)

    def internals(self) -> list[Line]:
        """Return what is private; for a task, the other definitions in the files that it leads to."""

        def is_internal(path: str, signature: Signature) -> bool:
            wanted = self._subject.files[path]
            return not signature.is_public if wanted is None else signature.symbol not in wanted

        return blended(
            [each.line for each in signatures if is_internal(path, each)]
            for path, (_, signatures) in self._listing(Section.INTERNALS)
        )

    def dependents(self) -> list[Line]:
        lines: dict[str, int] = {}
        taken: dict[str, list[str]] = {}
        for path, uses in self._uses.items():
            symbols, wanted = self._snapshot.symbols(path), self._subject.files[path]
            for use in uses:
                names = [symbols[at].name for at in use.symbols if wanted is None or symbols[at] in wanted]
                user = use.user
                is_its_test = self._snapshot.files[user].role == "test" != self._snapshot.files[path].role
                if (names or wanted is None) and self._is_outside(user) and not is_its_test:
                    taken.setdefault(f"{user}:{lines.setdefault(user, use.line)}", []).extend(names)
        return _neighbours(Section.DEPENDENTS, taken)

    def dependencies(self) -> list[Line]:
        taken: dict[str, list[str]] = {}
        for path in () if self._subject.leads else self._subject.files:
            for edge in file_graph(self._snapshot).outgoing.get(path, ()):
                if edge.kind != DOCUMENT_LINK and self._is_outside(edge.to):
                    taken.setdefault(edge.to, []).extend(edge.names)
        return _neighbours(Section.DEPENDENCIES, taken)

    def source(self) -> list[Line]:
        """Return the code of a task's best hits, or the beginning of a file that has no definitions."""
        spans = [(hit.path, hit.start_line, hit.end_line) for hit in self._subject.hits[:_SOURCES]]
        if self._subject.folder is None and not spans:
            spans = [(path, 1, _SOURCE_LINES) for path in self._subject.files if not self._snapshot.symbols(path)]
        heading, blocks = Section.SOURCE.heading, []
        for at, (path, first, last) in enumerate(spans):
            if lines := self._snapshot.lines(path)[first - 1 : last][:_SOURCE_LINES]:
                code = "\n".join(clipped(line.expandtabs(4), _LINE_CHARS) for line in lines)
                fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
                text = f"{one_line(path)}:{first}-{first + len(lines) - 1}\n{fence}\n{code}\n{fence}"
                blocks.append(Line((*heading.place, at), text, (heading,)))
        return blocks

    def _listing(self, section: Section) -> Iterator[tuple[str, tuple[Line, list[Signature]]]]:
        place = section.heading.place
        fences = Line((*place, -1), "```", (section.heading,)), Line((*place, _LAST), "```")
        names_files = self._subject.folder is not None or bool(self._subject.leads)
        for at, path in enumerate(self._subject.files):
            heading = Line((*place, at), one_line(path).lstrip("`"), fences)
            needs = (heading,) if names_files else fences
            demand, width = (
                demand_of(self._uses[path], self._weight_of),
                NARROW if names_files else WIDE,
            )
            yield path, (heading, signatures_of(self._snapshot, path, demand, heading.place, needs, width))

    @cached_property
    def _uses(self) -> dict[str, list[FileUsage]]:
        snapshot, paths = self._snapshot, self._subject.files
        if self._subject.folder is None or not all(path in source_files(snapshot) for path in paths):
            return {path: usages_of(snapshot, path) for path in paths}
        inside, outside = snapshot.memo(source_usages), snapshot.memo(outside_usages)
        return {path: [*inside[path], *outside.get(path, ())] for path in paths}

    def _weight_of(self, user: str) -> float:
        return 1 if user in source_files(self._snapshot) and self._is_outside(user) else 0.3

    def _is_outside(self, path: str) -> bool:
        return self._subject.folder is None or not is_within(path, self._subject.folder)


def _neighbours(section: Section, taken: Mapping[str, Sequence[str]]) -> list[Line]:
    names = {place: list(dict.fromkeys(taken[place])) for place in taken}
    places = sorted(names, key=lambda place: (-len(names[place]), place))
    return section.entries(f"{place} {listed(names[place], _NAMES)}" for place in places)
