"""Find where strings, brackets and indented blocks end, in any language and without parsing it."""

import re
from collections.abc import Iterator

from repomap.files.masking.spans import Span

# One that is not closed matches too, without `close`, so that nothing is read twice.
STRING = re.compile(
    r"""(?P<open>(?P<long>"{3}|'{3}|`)|\\?["'])"""
    r"""(?P<body>(?:[^"'`\\\n]++|(?!(?P=open))(?:\\[\s\S]|(?(long)[\s\S]|[^\n])))*+)(?P<close>(?P=open))?"""
)
HEREDOC = re.compile(r"""<<[<~-]?(?P<quote>["']?)(?P<tag>[A-Z_]{2,30})(?P=quote)[^\n]{0,200}\n""")
BLOCK_SCALAR = re.compile(r"[|>][-+\d]{0,2}[ \t]*+(?:#[^\n]*+)?\n")

_BRACKET_OR_STRING = re.compile(rf"(?P<opening>[(\[{{])|(?P<closing>[)\]}}])|{STRING.pattern}")
_COMMENT_OR_STRING = re.compile(
    rf"(?://|(?<![\w.$])#(?![\[\w])|^#(?!define|if|\[)|-- )[^\n]*+|/\*(?:[^*]++|\*(?!/))*+|{STRING.pattern}"
    r"|<<[<~-]?['\"]?(?P<tag>[A-Z_]{2,30})\b[^\n]*+(?:\n(?![ \t]*+(?P=tag)\b)[^\n]*+)*+",
    re.MULTILINE,
)
_INDENTED_LINE = re.compile(r"\n(?P<indent>[ \t]*+)(?P<rest>[^\n]*+)")
_ENTRY = re.compile(
    r"""\n(?P<indent>[ \t]*+(?:-[ \t]++)?)(?![#;])"""
    r"""(?:["']?(?P<key>[^\s:="']++)["']?(?::(?=\s)|[ \t]++=|=(?![=\s]))[ \t]*+)?"""
)
_PLAIN_SCALAR = re.compile(r"[^\s\[{&*!#](?:[ \t]*+(?!(?<=\s)#)\S)*+")


def strings_in_brackets(text: str, start: int) -> tuple[list[re.Match[str]], int]:
    """Return the strings between the bracket at `start` and its partner, and where that ends."""
    strings, depth = [], 0
    for token in _BRACKET_OR_STRING.finditer(text, start):
        depth += bool(token["opening"]) - bool(token["closing"])
        if token["close"]:
            strings.append(token)
        if depth <= 0:
            return strings, token.end()
    return strings, len(text)


def comments_and_strings(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in _COMMENT_OR_STRING.finditer(text)]


def block_end(text: str, start: int, indent: int) -> int:
    """Return where the lines after `start` end that belong to a key in column `indent`."""
    end = start
    for line in _INDENTED_LINE.finditer(text, start):
        depth = len(line["indent"]) + line["rest"].startswith("- ")  # a list may stand in its key's column
        if line["rest"] and depth <= indent:
            break
        end = line.end() if line["rest"] else end
    return end


def heredoc_body(text: str, opening: re.Match[str]) -> Span:
    closing = re.compile(rf"\n[ \t]*+{opening['tag']}\b").search(text, opening.end() - 1)
    return Span(opening.end(), max(opening.end(), closing.start() if closing else len(text)))


def scalars_in(text: str, start: int, end: int) -> Iterator[tuple[str, Span]]:
    """Yield each value on the lines of a YAML block or an INI section, with its key or ""."""
    while entry := _ENTRY.search(text, start, end):
        start, key = entry.end(), entry["key"] or ""
        if block := BLOCK_SCALAR.match(text, start):
            start = max(block.end() - 1, block_end(text, block.end() - 1, len(entry["indent"])))
            yield key, Span(min(block.end(), start), start)
        elif string := STRING.match(text, start, end):
            yield key, Span(*string.span("body"))
            start = string.end()
        elif plain := _PLAIN_SCALAR.match(text, start, end):
            yield key, Span(*plain.span(), "'")
