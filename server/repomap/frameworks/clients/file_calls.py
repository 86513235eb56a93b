"""All that one file says about requests, from its text alone."""

import bisect
import itertools
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from repomap.frameworks.clients import markup
from repomap.frameworks.clients.reading import Reader
from repomap.frameworks.clients.selection import Selection
from repomap.frameworks.clients.terms import CallAt, Definition
from repomap.languages.neutral import nodes
from repomap.languages.parsing import neutral_tree
from repomap.languages.rules import rules_of
from repomap.languages.uses.facts import Expression, FileUses

_MARKUP = re.compile(
    r"\.(?:html?|vue|svelte|astro|php|phtml|erb|twig|jinja2?|j2|hbs|handlebars|mustache|ejs|njk|liquid|tmpl|gohtml|tpl"
    r"|ftl|jsp|cshtml|razor|h?eex|templ)$"
)
_COMPONENTS = frozenset({"vue", "svelte", "astro"})  # whose scripts the parser reads
_FAKE_NETWORK = re.compile(
    r"""HttpTestingController|HttpClientTesting|MockAdapter|routeFromHAR|["'](?:msw(?:/node)?|nock|[\w-]*fetch-mock)["']"""
    r"""|\.mock\(["']axios|(?:global\w*|window)\.fetch\s*=|stubGlobal\(["']fetch"""
)


class FileCalls(NamedTuple):
    family: str  # by which the table of clients is read
    calls: list[CallAt]
    definitions: dict[str, Definition]  # by name, or for a member as `Class.name`


def calls_in(path: str, language: str, text: str, uses: FileUses, *, is_test: bool) -> FileCalls:
    """Return the calls that may send a request."""
    family, code, embedded = rules_of(language).family, text, list[nodes.Call]()
    if not text or (is_test and family == "javascript" and _FAKE_NETWORK.search(text)):
        return FileCalls(family, [], {})
    starts = _line_starts(text)
    if _MARKUP.search(path):
        in_holes = "php" if family == "php" else "typescript" if language in _COMPONENTS else ""
        is_template = family != "php" or path.endswith((".blade.php", ".phtml")) or "?>" in text
        embedded += markup.tags_in(text, in_holes, lambda at: bisect.bisect(starts, at)) if is_template else ()
        if is_template and language not in _COMPONENTS and (family != "php" or path.endswith(".blade.php")):
            family, language, code = "javascript", "javascript", markup.scripts_in(text)
            starts = _line_starts(code)
    if family == "javascript":
        embedded += markup.moves_in(code, lambda at: bisect.bisect(starts, at))
    selection = Selection(family, code, starts, is_test=is_test)
    reader = Reader(selection, _UsesByLine(uses).at)
    reader.read_file(neutral_tree(language, code) if code and selection.is_worth_parsing else nodes.NOTHING, embedded)
    return FileCalls(family, reader.calls, reader.definitions)


def _line_starts(text: str) -> list[int]:
    return list(itertools.accumulate((len(line) + 1 for line in text.split("\n")), initial=0))


class _UsesByLine:
    def __init__(self, uses: FileUses) -> None:
        self._uses = uses
        self._by_line = cache(lambda name: dict(self._lines_of(name)))

    def at(self, name: str, line: int) -> Expression | None:
        return self._by_line(name).get(line)

    def _lines_of(self, name: str) -> Iterator[tuple[int, Expression]]:
        for expression in self._uses.by_name.get(name, ()):
            yield from ((use.line, expression) for use in self._uses.uses_of(name, expression) if use.is_call)
