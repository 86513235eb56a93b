"""Titles and links in AsciiDoc."""

import re
from collections.abc import Iterator

from repomap.languages.documents.scan import Heading, Scan

_TITLE = re.compile(r"(={1,6}|#{1,6})[ \t]+(\S.*)")
_VERBATIM = re.compile(r"-{4,}$|\.{4,}$|/{4,}$|\+{4,}$|```")
_LINK = re.compile(r"\b(?:include::|image::?|link:|xref:)([^\s\[\]]{1,300})\[|<<([^\s,<>#]{1,300}\.adoc)")
_NOT_PROSE = re.compile(r"[\s:\[.|=]|\w+::")
_DECORATION = re.compile(r"`|\*\*|\b(?:link:|xref:|https?:)[^\s\[]{1,300}\[([^\]]{0,300})\]")


def scan(lines: list[str]) -> Scan:
    found, text = Scan(), dict(outside_code(lines))
    for row, line in enumerate(lines):
        if row + 1 in text and (title := _TITLE.match(line)):
            found.headings.append(Heading(title[2], len(title[1]), row, row, row))
        elif row + 1 in text and not _NOT_PROSE.match(line):
            found.prose_rows.add(row)
        if row + 1 in text or line.startswith("include::"):
            found.links += [(row + 1, link[1] or link[2]) for link in _LINK.finditer(line)]
    return found


def outside_code(lines: list[str]) -> Iterator[tuple[int, str]]:
    fence = ""
    for number, line in enumerate(lines, 1):
        if fence:
            fence = "" if line.rstrip() == fence else fence
        elif marks := _VERBATIM.match(line.rstrip()):
            fence = marks[0]
        elif line and not line.startswith("//"):
            yield number, line


def plain(text: str) -> str:
    return _DECORATION.sub(lambda match: match[1] or "", text)
