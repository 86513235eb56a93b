"""A file's text without its comments and strings, in which patterns find calls and brackets give their extent.

This needs no second parse, and keeps the columns and extents that the neutral tree drops.
"""

import bisect
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from repomap.frameworks.model import Project

SCRIPTS = frozenset({"javascript", "typescript", "tsx", "vue", "svelte", "astro"})
DOTTED = re.compile(r"[\w$]+(?:(?:\.|::)[\w$]+)*")
TYPE_ARGUMENTS = r"(?:<(?:[^<>()]|<(?:[^<>()]|<[^<>()]{0,200}+>){0,200}+>){0,400}+>)?"

_DOUBLE, _SINGLE = r'"(?:[^"\\\n]|\\.)*+"?', r"'(?:[^'\\\n]|\\.)*+'?"
_TRIPLE = r'"""[\s\S]*?(?:"""|\Z)'
_SLASHES = r"(?<!:)//.*|/\*[\s\S]*?(?:\*/|\Z)"
_TEMPLATE = r"`(?:[^`\\$]|\\[\s\S]|\$\{(?:[^{}`]|\{[^{}]*+\}|`[^`]*+`)*+\}|\$)*+`"
_REGEX = r"(?:(?<=[(,=:!])|(?<=[,=:&|] ))/(?![*/>])(?:\\.|\[[^\]\n]*+\]|[^/\\\n]){1,300}+/"
_IN_SCRIPTS = rf"{_SLASHES}|{_DOUBLE}|(?<!\w){_SINGLE}|{_TEMPLATE}|{_REGEX}"
_WITH_HASHES = rf"#.*|{_TRIPLE}|'''[\s\S]*?(?:'''|\Z)|{_DOUBLE}|{_SINGLE}"
_NOT_CODE = {
    **dict.fromkeys(SCRIPTS, _IN_SCRIPTS),
    **dict.fromkeys(("python", "ruby", "elixir", "graphql"), _WITH_HASHES),
    "rust": rf'{_SLASHES}|r#"[\s\S]*?(?:"#|\Z)|"(?:[^"\\]|\\[\s\S])*+"?|' + r"'(?:\\.|[^\\'])'",
    "go": rf"{_SLASHES}|{_DOUBLE}|{_SINGLE}|`[^`]*+`",
}
_ELSEWHERE = rf"{_SLASHES}|{_TRIPLE}|{_DOUBLE}|{_SINGLE}"
_QUOTES = "\"'`"
_BRACKET = re.compile(r"[()\[\]{}]")
_OPENER = {")": "(", "]": "[", "}": "{"}
_IN_LIST = re.compile(r"[(\[{,]|(?<=\w)<[^()=;{}]{1,200}>")
_IN_STATEMENT = re.compile(r"[()\[\]{};]|(?<![=>,|&+?:.\s])[ \t]*+\n(?!\s*+[.?:|&+])")
_CHAINED = re.compile(rf"\s*+\.?\s*+(?:[\w$]++\s*+\.\s*+)*+([\w$]++){TYPE_ARGUMENTS}\s*+\(")
_KEY = re.compile(r"""(?:async\s+)?\*?\s*(?:["']([^"'\n]+)["']|([\w$]+))\s*(:\s*|(?=[(<])|$)""")


class Span(NamedTuple):
    start: int
    end: int


class Code:
    def __init__(self, path: str, language: str, text: str) -> None:
        self.path, self.language, self.text = path, language, text

    @cached_property
    def masked(self) -> str:
        """The text with blanks for comments and for the insides of strings. No character moves."""
        return re.sub(_NOT_CODE.get(self.language, _ELSEWHERE), _blanked, self.text)

    def matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Yield the matches that start in code. They may reach into strings."""
        found = pattern.finditer(self.text)
        return (each for each in found if self.masked[each.start()] == self.text[each.start()])

    def strings(self) -> Iterator[Span]:
        found = re.finditer(_NOT_CODE.get(self.language, _ELSEWHERE), self.text)
        return (Span(*each.span()) for each in found if each[0][0] in _QUOTES or each[0].startswith("r#"))

    def at(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def literal(self, span: Span) -> str:
        """Return the value of a plain string, or ""."""
        is_string = re.fullmatch(r"""(["'`]) +\1""", self.masked[span.start : span.end])
        return self.at(span)[1:-1] if is_string and "${" not in self.at(span) else ""

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def start_of(self, line: int) -> int:
        return self._line_starts[line - 1] if line <= len(self._line_starts) else len(self.text)

    def closing(self, opening: int) -> int:
        """Return the offset of the bracket that closes one, or its own if none does."""
        return self._pairs.get(opening, opening)

    def items(self, opening: int) -> list[Span]:
        """Return the arguments or elements between a bracket and its partner."""
        start = at = opening + 1
        end, found = self.closing(opening), []
        while token := _IN_LIST.search(self.masked, at, end):
            at = max(token.end(), self.closing(token.start()) + 1)
            if token[0] == ",":
                found.append(self._trimmed(start, token.start()))
                start = at
        return [each for each in (*found, self._trimmed(start, end)) if each.start < each.end]

    def members(self, opening: int) -> Iterator[tuple[str, Span, Span]]:
        """Yield the key, the value and the whole of each member of an object. What is spread into it has no key."""
        for item in self.items(opening):
            if self.masked.startswith("...", item.start):
                yield "", Span(item.start + 3, item.end), item
            elif key := _KEY.match(self.text, *item):
                yield key[1] or key[2], Span(key.end(), item.end) if key[3] else item, item

    def expression_at(self, start: int) -> Span:
        """Return the rest of the statement."""
        at = start
        while (token := _IN_STATEMENT.search(self.masked, at)) and token[0] in "([{":
            at = self.closing(token.start()) + 1
        return self._trimmed(start, token.start() if token else len(self.text))

    def calls_in_chain(self, span: Span) -> Iterator[tuple[str, int]]:
        """Yield the name and the opening bracket of each call in `a.b(…).c(…)`."""
        at = span.start
        while call := _CHAINED.match(self.masked, at, span.end):
            yield call[1], call.end() - 1
            at = self.closing(call.end() - 1) + 1

    def _trimmed(self, start: int, end: int) -> Span:
        part = self.masked[start:end]
        return Span(end - len(part.lstrip()), start + len(part.rstrip()))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(each.end() for each in re.finditer("\n", self.text))]

    @cached_property
    def _pairs(self) -> dict[int, int]:
        pairs, opened = {}, list[int]()
        for bracket in _BRACKET.finditer(self.masked):
            if bracket[0] not in _OPENER:
                opened.append(bracket.start())
            elif opened and self.masked[opened[-1]] == _OPENER[bracket[0]]:  # prose in JSX may hold a stray one
                pairs[opened.pop()] = bracket.start()
        return pairs


def code_of(project: Project, path: str) -> Code:
    return Code(path, project.files[path].language, project.text(path))


def _blanked(found: re.Match[str]) -> str:
    text = found[0]
    if text[0] in _QUOTES and len(text) > 1:
        return text[0] + " " * (len(text) - 2) + text[-1]
    return " " * len(text)
