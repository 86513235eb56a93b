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
    masked = bytearray(with_front_matter(data))
    at = found.end() if (found := FRONT_MATTER.match(data)) else 0
    template = blank(data[:at]) + SCRIPT.sub(lambda block: blank(block[0]), data[at:])
    for end in (at - 1, *(each.end() - 1 for each in SCRIPT.finditer(data, at) if each.end() > each.end(1))):
        masked[end : end + 1] = b";" if end >= 0 and data[end] != ord("\n") else masked[end : end + 1]
    inside, depth, follows_markup = [_ELEMENT], 0, False
    while token := _PATTERNS[inside[-1]].search(template, at):
        text, start, is_code = token[0], token.start(), inside[-1] in (_EXPRESSION, _BRACES)
        if is_code:
            end = start if text.startswith(b"<") else token.end()
            masked[at:end] = template[at:end]
            follows_markup = follows_markup and not template[at:end].strip()
        at = token.end()
        if text.startswith(b"</"):
            inside[max(1, len(inside) - 1) :] = []
            at = template.find(b">", at) + 1 or len(template)
        elif text.startswith(b"<"):
            is_first = is_code and not follows_markup
            if text[1:2].isupper():
                masked[start:at] = (b" " if is_first else b"|" if depth else b";") + text[1:]
            elif is_first or not depth:
                masked[start] = ord("0" if depth else ";")
            inside.append(_VOID_TAG if _VOID.fullmatch(text) else _TAG)
            follows_markup = True
        elif text in (b">", b"/>"):
            inside[-1:] = [_ELEMENT] * (text == b">" and inside[-1] == _TAG)
        elif is_code and text == b"{":
            inside.append(_BRACES)
        elif text.startswith(b"{") and not text.endswith(b"}"):
            masked[start], depth, follows_markup = ord("["), depth + 1, False
            inside.append(_EXPRESSION)
        elif text == b"}" and inside.pop() == _EXPRESSION:
            masked[start], depth, follows_markup = ord("]"), depth - 1, True
    return bytes(masked)


def is_local(definition: MatchedDefinition, source: Source) -> bool:
    """Return whether it is a variable of the front matter, which is the body of a function but for its exports."""
    node, found = definition.node, FRONT_MATTER.match(source.data)
    holder = node.parent and node.parent.parent
    is_at_top = node.type == "variable_declarator" and holder is not None and holder.type == "program"
    return is_at_top and found is not None and node.start_byte < found.end()
