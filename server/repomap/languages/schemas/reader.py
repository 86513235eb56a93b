"""Turn the declarations of a schema into nested symbols."""

import json
import re
from typing import NamedTuple

from repomap.languages.model import ParsedFile, Symbol
from repomap.languages.prose import comment_paragraph, shorten
from repomap.languages.schemas.formats import FORMATS, TOP, Format, Rule
from repomap.languages.schemas.layout import Layout
from repomap.languages.trees import Deadline

_MAX_SIGNATURE_CHARS = 240
_MAX_NAME_CHARS = 200
_MAX_COMMENT_LINES = 50
_QUOTES = '"`[]'


class _Scope(NamedTuple):
    name: str
    start: int  # after its header
    end: int
    depth: int  # of its members
    prefix: str  # of their qualified names
    symbol: int


def read_schema(language: str, text: str) -> ParsedFile:
    format_ = FORMATS[language]
    layout = Layout(text, format_)
    imports = re.finditer(format_.imports, text, format_.flags) if format_.imports else ()
    lines = [
        [layout.position(each.start())[0], each[1]]
        for each in imports
        if layout.code[each.start() : each.end()].strip()
    ]
    unmatched = layout.first_unmatched
    return ParsedFile(
        tuple(_Reader(text, layout, format_).symbols()),
        facts=json.dumps({"imports": lines} if lines else {}, separators=(",", ":")),
        warning="" if unmatched is None else f"line {layout.position(unmatched)[0]}: a bracket without its partner",
    )


class _Reader:
    def __init__(self, text: str, layout: Layout, format_: Format) -> None:
        self._text = text
        self._layout = layout
        self._format = format_
        self._lines = text.split("\n")
        self._code_lines = layout.code.split("\n")

    def symbols(self) -> list[Symbol]:
        layout, deadline = self._layout, Deadline()
        symbols: list[Symbol] = []
        scopes = [_Scope(TOP, 0, len(self._text) + 1, 0, "", -1)]
        for start, _, rule, found in sorted(self._matches(), key=lambda each: each[:2]):
            deadline.check()
            while scopes[-1].end <= start:
                scopes.pop()
            outer = scopes[-1]
            if outer.name not in rule.within.split() or layout.depth(start) != outer.depth or start < outer.start:
                continue
            end = max(found.end(), layout.end_of(start, rule.end or self._format.end))
            name = shorten(found["name"].strip(_QUOTES), _MAX_NAME_CHARS)
            qualified = ".".join(filter(None, (outer.prefix, rule.owner, found.groupdict().get("owner"), name)))
            if rule.kind:
                symbols.append(self._symbol(rule, found, (start, end), name, qualified, outer.symbol))
            is_block = found[0].endswith(("(", "{"))
            holder = len(symbols) - 1 if rule.kind else outer.symbol
            # Several may share a line, so a declaration without members hides only its own name.
            extent = end if rule.scope or outer.name == TOP else found.end()
            scopes.append(_Scope(rule.scope, found.end(), extent, outer.depth + is_block, qualified, holder))
        return symbols

    def _matches(self) -> list[tuple[int, int, Rule, re.Match[str]]]:
        """Return each match with its start and its rule's rank. Of those that start together, the first wins."""
        return [
            (found.start("start" if "start" in found.re.groupindex else 0), rank, rule, found)
            for rank, rule in enumerate(self._format.rules)
            for found in re.finditer(rule.pattern, self._layout.code, self._format.flags)
        ]

    def _symbol(
        self, rule: Rule, found: re.Match[str], span: tuple[int, int], name: str, qualified: str, parent: int
    ) -> Symbol:
        assert rule.kind
        layout, (start, end) = self._layout, span
        end = start + len(self._text[start:end].rstrip())
        last = start + len(layout.code[start:end].rstrip())
        start_line, column = layout.position(start)
        name_line, name_column = layout.position(found.start("name") + (found["name"][0] in _QUOTES))
        header_end = found.end() - 1 if found[0].endswith(("(", "{")) else min(end, start + 2 * _MAX_SIGNATURE_CHARS)
        header = self._text[start:header_end].partition("\n")[0].rstrip(" ({")
        starts_line = column < _MAX_NAME_CHARS and not self._lines[start_line - 1][:column].strip()
        lead_line = self._lead_line(start_line) if starts_line else start_line
        comment = "\n".join(line.strip().strip('"') for line in self._lines[lead_line - 1 : start_line - 1])
        return Symbol(
            name=name,
            qualified_name=qualified,
            kind=rule.kind,
            signature=shorten(" ".join(header.split()), _MAX_SIGNATURE_CHARS),
            start_line=start_line,
            end_line=max(name_line, layout.position(last)[0]),
            lead_line=lead_line,
            name_line=name_line,
            name_column=name_column,
            parent=parent,
            doc=comment and comment_paragraph(comment),
            route=rule.routes(self._text[start:end]) if rule.routes else "",
        )

    def _lead_line(self, line: int) -> int:
        """Return the first of the lines directly above `line` that hold a comment and no code."""
        limit = max(1, line - _MAX_COMMENT_LINES)
        while line > limit and self._lines[line - 2].strip() and not self._code_lines[line - 2].strip():
            line -= 1
        return line
