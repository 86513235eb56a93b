"""The sections that say what a change must respect: rules, documents and tests."""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from repomap.context.entry_points import starts_by_file
from repomap.context.governing import by_section, mentions_of, rules_cited, rules_naming
from repomap.context.importance import source_files
from repomap.context.mentions import Mention, mentions_of_path
from repomap.context.ordering import blended, varied
from repomap.context.packing import Line
from repomap.context.related_tests import RelatedTest, tests_citing, tests_named_after, tests_using
from repomap.context.requirements import Requirement, cited_in
from repomap.context.slices.sections import Section
from repomap.context.slices.subjects import Subject
from repomap.context.wording import clipped, first_sentence
from repomap.graph.entries import requests_to
from repomap.graph.wording import listed
from repomap.index.outline import owner_of
from repomap.index.snapshot import Snapshot
from repomap.index.test_cases import tests_in
from repomap.languages.model import Symbol
from repomap.languages.workspace import folders_above, join

_MAIN_FILES = 8  # of a module; documents and tests are looked up for these
_FEW_TESTS = 10
_RULE_CHARS = 260
_SUMMARY_CHARS = 140
_CONVENTIONS = ("AGENTS.md", "CLAUDE.md", "ARCHITECTURE.md", "CONTRIBUTING.md", "CONTRIBUTING.rst")
_DEMANDING = re.compile(r"\b(must|never|shall|do not|don't)\b", re.IGNORECASE)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) +")


class Guardrails:
    def __init__(self, snapshot: Snapshot, subject: Subject) -> None:
        self._snapshot, self._subject = snapshot, subject
        self._main = dict(itertools.islice(subject.files.items(), _MAIN_FILES))
        if subject.folder is not None and len(subject.files) > _MAIN_FILES:  # single members would be too fine
            self._main = {path: _outermost(snapshot.symbols(path)) for path in self._main}

    def rules(self) -> list[Line]:
        texts = [self._rule(rule) for rule in self._rules]
        paths = (join(folder, name) for folder in folders_above(self._start) for name in _CONVENTIONS)
        if guides := [path for path in paths if path in self._snapshot.files]:
            texts.append(f"Conventions: {listed(guides)}")
        return Section.RULES.entries(texts)

    def documents(self) -> list[Line]:
        groups = by_section(
            m for m in self._mentions if not any(rule.holds(m.document, m.line) for rule in self._rules)
        )
        return Section.DOCUMENTS.entries(map(self._document, varied(groups, lambda group: group[0].document)))

    def tests(self) -> list[Line]:
        names = [name for rule in self._rules for name in tests_citing(self._snapshot, rule)]
        names += [related.name for related in self._related_tests]
        names += self._tests_by_request()
        sources = [path for path in self._main if path in source_files(self._snapshot)]
        if len(names) < _FEW_TESTS:
            bound = {related.path for related in self._related_tests}
            names += [
                name for path in sources[:1] for name in tests_named_after(self._snapshot, path) if name not in bound
            ]
        return Section.TESTS.entries(dict.fromkeys(names) or ["No test names it."] * bool(sources))

    def _tests_by_request(self) -> Iterator[str]:
        """Yield the tests that send a request to one of the subject's handlers."""
        snapshot = self._snapshot
        for path, wanted in self._main.items():
            for _, _, (_, handler), route in starts_by_file(snapshot).get(path, ()):
                is_meant = wanted is None or handler in wanted
                for sent in requests_to(snapshot, route, from_tests=True) if route and is_meant else ():
                    tests = tests_in(snapshot, sent.path).items()
                    yield next((name for t, name in tests if t.start_line <= sent.line <= t.end_line), sent.path)

    @property
    def _start(self) -> str:
        """A path whose folders all hold the subject."""
        return next(iter(self._main), ".") if self._subject.folder is None else join(self._subject.folder, "*")

    @cached_property
    def _rules(self) -> list[Requirement]:
        snapshot = self._snapshot
        rules = list(self._subject.rules)
        for path, wanted in self._subject.files.items():
            rules += rules_cited(snapshot, path, wanted)
        rules += rules_naming(snapshot, self._mentions)
        for related in self._related_tests:
            lines = snapshot.lines(related.path)[related.test.lead_line - 1 : related.test.end_line]
            rules += cited_in(snapshot, "\n".join(lines))
        folders = [f"{folder}/" for folder in folders_above(self._start) if folder]
        rules += rules_naming(
            snapshot, [mention for folder in folders for mention in mentions_of_path(snapshot, folder)]
        )
        return sorted(dict.fromkeys(rules), key=lambda rule: bool(rule.status))

    @cached_property
    def _mentions(self) -> list[Mention]:
        found = [
            mention for path, wanted in self._main.items() for mention in mentions_of(self._snapshot, path, wanted)
        ]
        named = [path for path, wanted in self._main.items() if wanted is not None]
        named += [f"{self._subject.folder}/"] if self._subject.folder else []
        found += [mention for path in named for mention in mentions_of_path(self._snapshot, path)]
        return [mention for mention in found if mention.document != mention.path]

    @cached_property
    def _related_tests(self) -> list[RelatedTest]:
        return blended(tests_using(self._snapshot, path, wanted) for path, wanted in self._main.items())

    def _rule(self, rule: Requirement) -> str:
        marks = [f"{rule.document}:{rule.line}", rule.status, "" if tests_citing(self._snapshot, rule) else "no test"]
        return f"{rule.id} ({', '.join(filter(None, marks))}): {clipped(rule.text, _RULE_CHARS)}".rstrip(": ")

    def _document(self, mentions: Sequence[Mention]) -> str:
        """Return what the section demands of the code, or else what in it the section is about."""
        section = mentions[0].section
        title = f" {clipped(section.name, _SUMMARY_CHARS)}" if section else ""
        for mention in mentions:
            for sentence in self._sentences_of(mention):
                if _DEMANDING.search(sentence):
                    return f"{mention.document}:{mention.line}{title}: {clipped(sentence, _RULE_CHARS)}"
        names = list(dict.fromkeys(mention.symbol.name for mention in mentions if mention.symbol))
        names = [name for name in names if name not in title]
        about = listed(names, 3) or first_sentence(section.doc if section else "", _SUMMARY_CHARS)
        return f"{mentions[0].document}:{mentions[0].line}{title}: {about}".rstrip(": ")

    def _sentences_of(self, mention: Mention) -> Iterator[str]:
        lines = self._snapshot.lines(mention.document)
        first = last = mention.line
        while first > max(1, mention.line - 3) and lines[first - 2].strip() and not _starts_block(lines[first - 1]):
            first -= 1
        while last < min(len(lines), mention.line + 3) and lines[last].strip() and not _starts_block(lines[last]):
            last += 1
        paragraph = " ".join(line.strip() for line in lines[first - 1 : last] if not line.startswith(("#", "==", "--")))
        name = mention.symbol.name if mention.symbol else mention.path.rstrip("/").rpartition("/")[2]
        return (sentence for sentence in _SENTENCE_BREAK.split(paragraph.lstrip("-*+> ")) if name in sentence)


def _outermost(symbols: Sequence[Symbol]) -> list[Symbol]:
    return [symbol for symbol in symbols if not owner_of(symbol, symbols)]


def _starts_block(line: str) -> bool:
    return line.lstrip().startswith(("- ", "* ", "+ ", "|", "#", ".. ", "```"))
