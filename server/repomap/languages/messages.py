"""The messages in a file: text that a program shows or logs, with the places where values are filled in.

Literals are found by their quotes rather than in the syntax tree, which templates lack and which skips the bodies of
some functions.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

GAP = "\ufffc"  # stands for a value that is filled in

_LONGEST_LITERAL = 1_000
_FEWEST_LETTERS = 8
_PLACEHOLDER = re.compile(
    r"""
    [$\#]?\{(?:[^{}]|\{[^{}]{0,80}\}){0,120}\}                  # {} {0} {name:>4} {{name}} ${expression} #{expression}
    | %\{\w+\} | %<\w+>[-+0\#]*[\d.]*[a-z]? | %[A-Za-z_]\w{2,}%   # %{name} %<name>d %name%
    | %(?:\(\w+\)|\d+\$|\[\d+\])?[-+0\#']*[\d.*]*(?:hh|ll|[hlzjL](?=[diuxXf]))?[A-Za-z@] | %\d  # printf
    | \\\((?:[^()]|\([^()]{0,80}\)){0,120}\)                    # \(expression)
    | \$\([^()]{0,120}\) | \$\w+(?:->\w+|\[\w+\])*              # $(command) $name $object->field
    | (?<![\w:]):[a-z_]{2,}\b | ~[psw]\b | <%.{0,120}?%>        # :name ~p <%= expression %>
    """,
    re.VERBOSE,
)
_SPECIAL = re.compile(r"[{%$:~<&\\\n]")
_ESCAPE = re.compile(r"\\(?:u\{?([0-9a-fA-F]{4})\}?|(?:e|033|x1[bB])\[[\d;]*m|[nrt\n]|(.))")
_MARKUP = re.compile(r"</?[A-Za-z0-9][^<>]{0,120}>|&\w+;")
_LETTER = re.compile(r"[^\W\d_]")
_READS_AS_TEXT = re.compile(r"[^\W\d_]{2}[:,.]? |[\u3040-\u9fff\uac00-\ud7af]")
# What may stand between two literals of one message: nothing, an operator, or a value between two operators.
_ADJACENT = re.compile(r"\s*+(?:\\|\+|\.\.?|<<|<>)?\s*+[A-Za-z$@]{0,2}")
_AROUND_VALUE = re.compile(r"\s*+(?:(\+|\.\.|<<|<>|\.(?=[\s$]))[^;\n]{1,80}?\s*+\1|PRI\w+)\s*+[A-Za-z$@]{0,2}")


class Message(NamedTuple):
    line: int
    text: str  # with GAP for each value
    key: str = ""  # by which code asks for it, if it is a translation


def template_of(literal: str) -> str:
    """Return `literal` as a reader would see it, with GAP for each placeholder."""
    if not _SPECIAL.search(literal):
        return literal
    text = _ESCAPE.sub(_unescaped, _PLACEHOLDER.sub(GAP, literal))
    return " ".join(_MARKUP.sub(" ", text).split())


def messages_in_code(text: str, line_comment: str, has_lifetimes: bool) -> list[Message]:
    """Return the string literals that read as text. Literals that are concatenated make one message."""
    messages = []
    line, counted = 1, 0
    for start, literal in _joined_literals(text, _tokens(line_comment, has_lifetimes)):
        if len(literal) <= _LONGEST_LITERAL and _READS_AS_TEXT.search(literal):
            template = template_of(literal)
            if len(_LETTER.findall(template)) >= (_FEWEST_LETTERS if template.isascii() else _FEWEST_LETTERS // 2):
                line, counted = line + text.count("\n", counted, start), start
                messages.append(Message(line, template))
    return messages


def _joined_literals(text: str, tokens: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    start = end = 0
    pieces: list[str] = []
    for token in tokens.finditer(text):
        if token.lastindex is None:
            continue
        if pieces and not _ADJACENT.fullmatch(text, end, token.start()):
            if _AROUND_VALUE.fullmatch(text, end, token.start()):
                pieces.append("{}")
            else:
                yield start, "".join(pieces)
                pieces = []
        if not pieces:
            start = token.start()
        pieces.append(token[token.lastindex])
        end = token.end()
    yield start, "".join(pieces)


@cache
def _tokens(line_comment: str, has_lifetimes: bool) -> re.Pattern[str]:
    """Match comments and literals; only a literal has a group, for its content."""
    patterns = [
        re.escape(line_comment) + r"[^\n]*+" if line_comment else "(?!)",
        r'(?<=[:\n])[ \t]*+r?"""(?s:.*?)(?:"""|\Z)',  # a docstring
        r'"""((?s:.*?))(?:"""|\Z)',
        r"'''((?s:.*?))(?:'''|\Z)",
        r'"((?:[$#]\{[^{}\n]{0,120}+\}|[^"\\\n]|\\(?s:.)){0,2000}+)"',
        r"'(?:[^'\\\n]|\\.){1,4}'" if has_lifetimes else r"'((?:[^'\\\n]|\\.){0,2000}+)'",
    ]
    if line_comment == "//":
        patterns += [r"/\*(?s:.*?)(?:\*/|\Z)", r"`([^`]{0,2000}+)`"]
    return re.compile("|".join(patterns))


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        return chr(code) if not 0xD800 <= (code := int(escape[1], 16)) <= 0xDFFF else " "
    return escape[2] or " "
