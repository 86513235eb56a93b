"""The template of an Astro component, in which markup and code nest in each other."""

import re

from repomap.languages.grammar import MatchedDefinition
from repomap.languages.javascript.components import FRONT_MATTER, SCRIPT, with_front_matter
from repomap.languages.source import Source, blank

_IN_MARKUP = re.compile(
    rb"\{\s*+(?:/\*.*?(?:\*/|\Z)\s*+\}?|\})|\{(?:\s*+\.\.\.)?|</?(?:[A-Za-z][\w.:-]*+|(?=>))", re.DOTALL
)
_IN_TAG = re.compile(rb""""[^"]*+"?|'[^']*+'?|`[^`]*+`?|\{(?:\s*+\.\.\.)?|/?>""")
_IN_CODE = re.compile(
    rb""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`[^`]*+`?|//[^\n]*+|/\*.*?(?:\*/|\Z)|[{}]"""
    rb"|(?<![\w)\]])<(?:[A-Za-z][\w.:-]*+|(?=>))",
    re.DOTALL,
)
_VOID = re.compile(rb"<(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)")
_EXPRESSION, _BRACES, _ELEMENT, _TAG, _VOID_TAG = range(5)
_PATTERNS = (_IN_CODE, _IN_CODE, _IN_MARKUP, _IN_TAG, _IN_TAG)


def with_astro_template(data: bytes) -> bytes:
    """Return the front matter, the scripts, and the template's code: `{x}` as `[x]`, and an element in code as `0`."""
    start = found.end() if (found := FRONT_MATTER.match(data)) else 0
    masked = bytearray(with_front_matter(data))
    for script in (each for each in SCRIPT.finditer(data, start) if each[1] and each.end() > each.end(1)):
        masked[script.end(1)] = ord(";")
    template = blank(data[:start]) + SCRIPT.sub(lambda block: blank(block[0]), data[start:])
    if found and found[0].endswith(b"---"):
        masked[start - 1] = ord(";")
    _Template(template, masked).write_code(start)
    return bytes(masked)


class _Template:
    def __init__(self, template: bytes, masked: bytearray) -> None:
        self._template, self._masked = template, masked
        self._inside = [_ELEMENT]
        self._open_expressions = 0
        self._follows_markup = False  # no code stands between here and the last element or expression

    def write_code(self, at: int) -> None:
        template, inside = self._template, self._inside
        while token := _PATTERNS[inside[-1]].search(template, at):
            text, is_code = token[0], inside[-1] in (_EXPRESSION, _BRACES)
            if is_code:
                self._copy(at, token.start() if text.startswith(b"<") else token.end())
            at = token.end()
            if text.startswith(b"</"):
                del inside[max(1, len(inside) - 1) :]
                at = template.find(b">", at) + 1 or len(template)
            elif text.startswith(b"<"):
                self._open_tag(token, starts_operand=is_code and not self._follows_markup)
            elif text in (b">", b"/>"):
                inside[-1:] = [_ELEMENT] * (text == b">" and inside[-1] == _TAG)
            elif is_code and text == b"{":
                inside.append(_BRACES)
            elif text.startswith(b"{") and not text.endswith(b"}"):
                inside.append(_EXPRESSION)
                self._write_bracket(token.start(), opens=True)
            elif text == b"}" and inside.pop() == _EXPRESSION:
                self._write_bracket(token.start(), opens=False)

    def _copy(self, start: int, end: int) -> None:
        self._masked[start:end] = code = self._template[start:end]
        self._follows_markup = self._follows_markup and not code.strip()

    def _open_tag(self, token: re.Match[bytes], *, starts_operand: bool) -> None:
        """A component's name is an operand. What comes before it in the same markup is joined to it by `|`."""
        name, is_nested = token[0][1:], self._open_expressions > 0
        if name[:1].isupper():
            self._masked[slice(*token.span())] = (b" " if starts_operand else b"|" if is_nested else b";") + name
        elif starts_operand or not is_nested:
            self._masked[token.start()] = ord("0" if is_nested else ";")
        self._inside.append(_VOID_TAG if _VOID.fullmatch(token[0]) else _TAG)
        self._follows_markup = True

    def _write_bracket(self, at: int, *, opens: bool) -> None:
        self._masked[at] = ord("[" if opens else "]")
        self._open_expressions += 1 if opens else -1
        self._follows_markup = not opens


def is_local(definition: MatchedDefinition, source: Source) -> bool:
    """Return whether it is a variable of the front matter, which is the body of a function but for its exports."""
    node, found = definition.node, FRONT_MATTER.match(source.data)
    holder = node.parent and node.parent.parent
    is_at_top = node.type == "variable_declarator" and holder is not None and holder.type == "program"
    return is_at_top and found is not None and node.start_byte < found.end()
