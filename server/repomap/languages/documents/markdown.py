"""Headings and links in Markdown."""

import itertools
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from repomap.languages.documents.scan import Heading, Scan

# Without indented code, since MkDocs indents the prose and the fences of its admonitions and tabs.
_BLOCKS = MarkdownIt("commonmark").disable(["inline", "code"])
_NOT_PROSE = re.compile(r"\s*(?:[<|]|!\[|\[!\[|\[[^\]]*\]:|:::|(?:import|export) .*[;'\"]$)| {4}|\t")
_CODE_SPAN = re.compile(r"`[^`]{1,500}`")
_LINK = re.compile(
    r"\]\([ \t]*(?:<([^<>]{1,500})>|((?:[^\s()]|\([^\s()]{0,99}\)){1,500}+))"
    r"""|^ {0,3}\[(?!\^)[^\]]{1,200}\]:[ \t]*<?([^\s>]+)|\b(?:href|src)=["']([^"']{1,500})["']"""
)
_INLINE_LINK = re.compile(r"!?\[([^\[\]]{0,300})\](?:\([^()]{0,500}\)|\[[^\[\]]{0,99}\])")
_DECORATION = re.compile(r"`|\*\*|</?(?:a|img|br|sup|sub|span|code|b|em|small)\b[^<>]{0,500}>|\{ ?#[^{}]{0,99}\}")


def scan(lines: list[str]) -> Scan:
    found, tokens = Scan(), _blocks(lines)
    for token, content in itertools.pairwise(tokens):
        first, end = token.map or (0, 0)
        if token.type == "heading_open" and token.level == 0 and not lines[first].startswith(("    ", "\t")):
            row = max(first, end - 2)  # of a paragraph that is underlined, only the last line
            title = content.content.rpartition("\n")[2]
            found.headings.append(Heading(title, int(token.tag[1]), row, row, end - 1))
        elif token.type == "paragraph_open":
            found.prose_rows.update(row for row in range(first, end) if not _NOT_PROSE.match(lines[row]))
    for number, line in _outside_code(lines, tokens):
        if "]" in line or "=" in line:
            found.links += [(number, link[link.lastindex or 0]) for link in _LINK.finditer(_CODE_SPAN.sub("", line))]
    return found


def outside_code(lines: list[str]) -> Iterator[tuple[int, str]]:
    return _outside_code(lines, _blocks(lines))


def plain(text: str) -> str:
    return _DECORATION.sub("", _INLINE_LINK.sub(r"\1", _INLINE_LINK.sub(r"\1", text)))


def _blocks(lines: list[str]) -> list[Token]:
    start = _after_front_matter(lines)
    return _BLOCKS.parse("\n" * start + "\n".join(lines[start:]))


def _outside_code(lines: list[str], tokens: list[Token]) -> Iterator[tuple[int, str]]:
    comments = (token for token in tokens if token.type == "html_block" and token.content.lstrip().startswith("<!--"))
    blocks = (*(token for token in tokens if token.type == "fence"), *comments)
    hidden = {row for token in blocks if token.map for row in range(*token.map)}
    return ((row + 1, line) for row, line in enumerate(lines) if line and row not in hidden)


def _after_front_matter(lines: list[str]) -> int:
    if lines[0] in ("---", "+++") and lines[0] in lines[1:200]:
        return lines.index(lines[0], 1) + 1
    return 0
