"""Headings and links in Markdown."""

import re

from repomap.languages.documents.scan import Heading, Scan

_FENCE = re.compile(r"[ \t>]*(?:[-*+] +|\d+\. +)?(`{3,}(?=[^`]*$)|~{3,})")
_ATX = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_SETEXT = re.compile(r" {0,3}(=+|-{2,})[ \t]*$")
_NOT_PROSE = re.compile(r"\s*(?:[<|]|!\[|\[!\[|\[[^\]]*\]:|:::|(?:import|export) .*[;'\"]$)| {4}|\t")
_LIST_OR_QUOTE = re.compile(r"\s*(?:[-*+>]|\d+[.)])\s")
_CODE_SPAN = re.compile(r"`[^`]{1,500}`")
_LINK = re.compile(
    r"\]\([ \t]*(?:<([^<>]{1,500})>|((?:[^\s()]|\([^\s()]{0,99}\)){1,500}+))"
    r"""|^ {0,3}\[(?!\^)[^\]]{1,200}\]:[ \t]*<?([^\s>]+)|\b(?:href|src)=["']([^"']{1,500})["']"""
)
_INLINE_LINK = re.compile(r"!?\[([^\[\]]{0,300})\](?:\([^()]{0,500}\)|\[[^\[\]]{0,99}\])")
_DECORATION = re.compile(r"`|\*\*|</?(?:a|img|br|sup|sub|span|code|b|em|small)\b[^<>]{0,500}>|\{ ?#[^{}]{0,99}\}")


def scan(lines: list[str]) -> Scan:
    found = Scan()
    fence, in_comment = "", False
    for row in range(_after_front_matter(lines), len(lines)):
        line = lines[row]
        marks = _FENCE.match(line)
        if fence:
            if marks and marks[1].startswith(fence) and not line[marks.end() :].strip():
                fence = ""
        elif in_comment or line.lstrip().startswith("<!--"):
            in_comment = "-->" not in line
        elif marks:
            fence = marks[1]
        elif line:
            _read_line(found, lines, row)
    return found


def plain(text: str) -> str:
    return _DECORATION.sub("", _INLINE_LINK.sub(r"\1", _INLINE_LINK.sub(r"\1", text)))


def _read_line(found: Scan, lines: list[str], row: int) -> None:
    line = lines[row]
    if atx := _ATX.match(line):
        title = atx[2].rstrip()
        title = title.rstrip("#") if title.rstrip("#").endswith(" ") else title
        found.headings.append(Heading(title, len(atx[1]), row, row, row))
    elif underline := _SETEXT.match(line):
        if row - 1 in found.prose_rows and not _LIST_OR_QUOTE.match(lines[row - 1]):
            found.prose_rows.remove(row - 1)
            found.headings.append(Heading(lines[row - 1], 1 if "=" in underline[1] else 2, row - 1, row - 1, row))
    elif line.strip() and not _NOT_PROSE.match(line):
        found.prose_rows.add(row)
    if "]" in line or "=" in line:
        found.links += [(row + 1, link[link.lastindex or 0]) for link in _LINK.finditer(_CODE_SPAN.sub("", line))]


def _after_front_matter(lines: list[str]) -> int:
    if lines[0] in ("---", "+++") and lines[0] in lines[1:200]:
        return lines.index(lines[0], 1) + 1
    return 0
