"""Titles and links in reStructuredText."""

import re
from collections.abc import Iterator

from repomap.languages.documents.scan import Heading, Scan

_ADORNMENT = re.compile(r"""([=\-~^"'`#*+_.:])\1++[ \t]*$""")
_INCLUDE = re.compile(r"\s*\.\. (?:include|literalinclude|image|figure):: +(\S+)")
_ROLE = re.compile(r":(?:doc|download):`(?:[^`<]{0,300}<)?([^`<>]{1,300})>?`|<([^\s<>]{1,300}(?<!_))>`_")
_TOCTREE_ENTRY = re.compile(r"\s+(?:[^<:][^<]*<)?([^\s<>:*]+)>?$")
_LITERAL = re.compile(r"\s*(?:\.\. (?:code|code-block|sourcecode|doctest|console)::.*|(?!\.\. ).*::)$")
_DECORATION = re.compile(r":[\w:]{1,30}:(?=`)| <[^<>]{1,300}>(?=`)|`_{0,2}(?!\w)|`|\*\*")


def scan(lines: list[str]) -> Scan:
    found = Scan()
    styles: list[tuple[str, bool]] = []  # a level is set by the order in which its adornment first appears
    in_toctree = False
    for row, line in enumerate(lines):
        if not line:
            continue
        if not line[0].isspace():
            in_toctree = line.startswith(".. toctree::")
            if _ADORNMENT.match(line):
                _read_title(found, lines, row, styles)
            elif not line.startswith(("..", ":", "|")):
                found.prose_rows.add(row)
        elif in_toctree and (entry := _TOCTREE_ENTRY.match(line)) and entry[1] != "self":
            found.links.append((row + 1, entry[1]))
        if "`" in line:
            found.links += [(row + 1, role[1] or role[2]) for role in _ROLE.finditer(line)]
        elif "::" in line and (include := _INCLUDE.match(line)):
            found.links.append((row + 1, include[1]))
    return found


def outside_code(lines: list[str]) -> Iterator[tuple[int, str]]:
    opened_at = None
    for number, line in enumerate(lines, 1):
        indent = len(line) - len(line.lstrip())
        if indent < len(line) and (opened_at is None or indent <= opened_at):
            opened_at = indent if "::" in line and _LITERAL.match(line) else None
            yield number, line


def plain(text: str) -> str:
    return _DECORATION.sub("", text)


def _read_title(found: Scan, lines: list[str], row: int, styles: list[tuple[str, bool]]) -> None:
    underline, title = lines[row].rstrip(), lines[row - 1] if row else ""
    above = lines[row - 2].rstrip() if row > 1 else ""
    closes_previous = bool(found.headings) and found.headings[-1].last_row == row - 2
    has_overline = above == underline and not closes_previous
    if not title.strip() or _ADORNMENT.match(title) or len(underline) < min(len(title.strip()), 4):
        return
    if not has_overline and (title[0].isspace() or (above and not closes_previous and not above.startswith(".."))):
        return
    style = (underline[0], has_overline)
    if style not in styles:
        styles.append(style)
    found.prose_rows.discard(row - 1)
    found.headings.append(Heading(title, styles.index(style), row - 1 - has_overline, row - 1, row))
