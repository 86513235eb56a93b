"""The requests that no syntax tree shows: a template's forms, links and scripts, and assignments to `location`."""

import re
from collections.abc import Callable, Iterator

from repomap.frameworks.clients.table import ADDRESS_BAR
from repomap.frameworks.clients.terms import NAME_END, NAME_START
from repomap.frameworks.model import UNKNOWN_PART
from repomap.languages.neutral import nodes
from repomap.languages.parsing import neutral_tree

LineAt = Callable[[int], int]

_HOLE = r"\{\{.{0,300}?\}\}|\{!!.{0,300}?!!\}|\{%.{0,300}?%\}|<[%?].{0,300}?[%?]>|[$#]?\{[^{}\n]{0,300}\}"
_HOLES = re.compile(f"({_HOLE})")
_TAG = re.compile(rf"<([A-Za-z][\w.:-]*)\s((?:{_HOLE}|\"(?:{_HOLE}|[^\"]){{0,600}}+\"|[^<>]){{0,1000}}+)>")
_ATTRIBUTE = re.compile(
    r"(?<![\w-])(:|v-bind:|\[|th:|data-(?=hx))?(href|src|action|formaction|to|routerLink|(?:form)?method|hx-[a-z]+)\]?="
    rf"""(?:"((?:{_HOLE}|[^"])*+)"|'((?:{_HOLE}|[^'])*+)'|(\{{[^\n]*?\}}(?=[\s/]|$)))"""
)
_SAME_ATTRIBUTE = {"routerLink": "to", "formmethod": "method"}
_SPOOFED_METHOD = re.compile(r"""(?:@method\(|method_field\(|name=["']_method["'] value=)["'](\w+)""")
_FORM_EDGE = re.compile(r"</?form\b")
_ROUTE_IN_HOLE = re.compile(
    r"""(?:\b(?:url_for|path|route)\(|\{%-? url)\s*["']([\w.:-]+)["']|<%=\s*(\w+)_(?:path|url)\b"""
)
_STATEMENT = re.compile(r"\{%|<%[^=]|\{\{-?\s*(?:if|else|end|[#/])")
_SCRIPT = re.compile(r"<script\b[^<>]*>((?:[^<]++|<(?!/script))*+)")
_TEMPLATE_TAG = re.compile(r"\{\{.{0,300}?\}\}|\{%.{0,300}?%\}|<[%?].{0,300}?[%?]>")
_LOCATION = re.compile(r"location(?:\.href)?\s*=(?!=)\s*([^;\n]{1,300})")
_THYMELEAF_URL = re.compile(r"@\{(.*?)(?:\(.*\))?\}")


def tags_in(text: str, language: str, line_at: LineAt) -> Iterator[nodes.Call]:
    """Yield each tag that has a URL, as a call with keywords. `language` is that of the expressions in its holes."""
    for tag in _TAG.finditer(text):
        pairs, line = [], 0
        for found in _ATTRIBUTE.finditer(tag[2]):
            name, value = _SAME_ATTRIBUTE.get(found[2], found[2]), found[3] or found[4] or found[5] or ""
            is_bound = found[1] in (":", "v-bind:", "[")
            pairs.append((name, _expression("typescript", value) if is_bound else _interpolated(value, language)))
            line = line or (name != "method" and line_at(tag.start(2) + found.start()))
        if line and tag[1] == "form":
            end = _FORM_EDGE.search(text, tag.end())
            if spoofed := _SPOOFED_METHOD.search(text, tag.end(), end.start() if end else len(text)):
                pairs = [*(each for each in pairs if each[0] != "method"), ("method", nodes.Text(spoofed[1]))]
        if line:
            yield nodes.Call(nodes.Name(tag[1]), nodes.Collection([], pairs), line)


def scripts_in(text: str) -> str:
    """Return a page's inline scripts, each on its own lines, with the template's tags taken out."""
    parts, end = [], 0
    for script in _SCRIPT.finditer(text):
        parts += ["\n" * text.count("\n", end, script.start(1)), _TEMPLATE_TAG.sub(_in_script, script[1]), ";"]
        end = script.end(1)
    return "".join(parts)


def moves_in(script: str, line_at: LineAt) -> Iterator[nodes.Call]:
    """Yield a call for each assignment to the browser's address."""
    for found in _LOCATION.finditer(script):
        value = found[1].rstrip(", ")
        value = value[: len(value) - max(0, value.count(")") - value.count("("))]
        arguments = nodes.Collection([_expression("typescript", value)])
        yield nodes.Call(nodes.Name(ADDRESS_BAR), arguments, line_at(found.start()))


def _in_script(tag: re.Match[str]) -> str:
    return _text_of_hole(tag[0])


def _text_of_hole(hole: str) -> str:
    if named := _ROUTE_IN_HOLE.search(hole):
        return f"{NAME_START}{named[1] or named[2]}{NAME_END}"
    return "" if _STATEMENT.match(hole) else UNKNOWN_PART


def _interpolated(value: str, language: str) -> nodes.Node:
    if thymeleaf := _THYMELEAF_URL.fullmatch(value):
        value = thymeleaf[1]
    parts: list[nodes.Node] = []
    for position, piece in enumerate(_HOLES.split(value)):
        text = _text_of_hole(piece) if position % 2 else piece
        is_code = position % 2 and text == UNKNOWN_PART and language
        parts.append(_expression(language, re.sub(r"^[${!<?=]+|[}!?>]+$", "", piece)) if is_code else nodes.Text(text))
    return nodes.Concatenation(parts)


def _expression(language: str, code: str) -> nodes.Node:
    if code.strip().isidentifier():
        return nodes.Name(code.strip())
    tree = neutral_tree(language, f"<?php {code};" if language == "php" else f"({code})")
    return nodes.Text(UNKNOWN_PART) if tree is nodes.NOTHING else tree
