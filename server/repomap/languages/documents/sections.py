"""Turn a document's headings into nested sections."""

import json
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from types import ModuleType

from repomap.languages.documents.scan import Scan
from repomap.languages.model import ParsedFile, Symbol
from repomap.languages.prose import first_paragraph, is_licence, shorten

_NOT_A_FILE = re.compile(r"[a-zA-Z][\w+.-]*:|//|#|.*[{}$]")
_MAX_TITLE_CHARS = 200
_MAX_PARAGRAPH_LINES = 8


def read_document(language: str, text: str) -> ParsedFile:
    scan, plain = _format(language).scan, _format(language).plain
    lines = text.split("\n")
    found = scan(lines)
    doc = _paragraph(found, lines, 0, len(lines), plain)
    links = [link for link in found.links if not _NOT_A_FILE.match(link[1])]
    facts = json.dumps({"links": links} if links else {}, separators=(",", ":"))
    return ParsedFile(tuple(_sections(found, lines, plain)), "" if is_licence(doc) else doc, facts)


def outside_code(language: str, lines: list[str]) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines of a document that are neither empty nor in a block of example code."""
    yield from _format(language).outside_code(lines)


def _format(language: str) -> ModuleType:
    return import_module(f"repomap.languages.documents.{language}")


def _sections(found: Scan, lines: list[str], plain: Callable[[str], str]) -> list[Symbol]:
    sections: list[Symbol] = []
    enclosing: list[tuple[int, int]] = []  # level and index

    def close(level: int, end: int) -> None:
        while end > 1 and not lines[end - 1].strip():
            end -= 1
        while enclosing and enclosing[-1][0] >= level:
            index = enclosing.pop()[1]
            sections[index] = sections[index]._replace(end_line=end)

    ends = [heading.first_row for heading in found.headings[1:]] + [len(lines)]
    for heading, end in zip(found.headings, ends, strict=False):
        name = shorten(" ".join(plain(heading.title[:2_000]).split()), _MAX_TITLE_CHARS)
        if not name:
            continue
        close(heading.level, heading.first_row)
        parent = enclosing[-1][1] if enclosing else -1
        line, start = lines[heading.title_row], heading.first_row + 1
        enclosing.append((heading.level, len(sections)))
        sections.append(
            Symbol(
                name=name,
                qualified_name=f"{sections[parent].qualified_name}.{name}" if parent >= 0 else name,
                kind="section",
                signature=shorten(" ".join(line.split()), _MAX_TITLE_CHARS),
                start_line=start,
                end_line=start,
                lead_line=start,
                name_line=heading.title_row + 1,
                name_column=line.find(name) if name in line else line.find(heading.title.strip()),
                parent=parent,
                doc=_paragraph(found, lines, heading.last_row + 1, end, plain),
                route="",
            )
        )
    close(0, len(lines))
    return sections


def _paragraph(found: Scan, lines: list[str], start: int, end: int, plain: Callable[[str], str]) -> str:
    first = last = next((row for row in range(start, end) if row in found.prose_rows), end)
    while last < min(end, first + _MAX_PARAGRAPH_LINES) and last in found.prose_rows:
        last += 1
    return first_paragraph(plain(" ".join(lines[first:last])[:2_000]))
