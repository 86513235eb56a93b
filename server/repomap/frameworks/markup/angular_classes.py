"""What the decorators of Angular's classes say: selectors, templates, pipes, inputs and outputs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repomap.frameworks.markup.model import Exposed
from repomap.frameworks.markup.positions import Lines
from repomap.frameworks.markup.selectors import keys_of
from repomap.frameworks.model import Project
from repomap.languages.model import Symbol
from repomap.languages.workspace import folder_of, join

_DECORATOR = re.compile(r"@(Component|Directive|Pipe)\(")
_SETTING = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|(?:(?P<key>\w++|'[^'\n]*+'|"[^"\n]*+")\s*+:\s*+)?"""
    r"""(?P<quote>["'`])(?P<value>(?:(?!(?P=quote))[^\\]|\\(?s:.))*+)(?P=quote)?|\w++"""
)
_PORT = re.compile(
    r"""@(?:In|Out)put\(\s*+(?:["'](?P<alias>[\w-]+))?|=\s*+(?:input|model|output|outputFromObservable)\b[.<(]"""
)
_ALIAS = re.compile(r"""\balias\s*:\s*["']([\w-]+)""")
_LONGEST_PORT = 400  # characters


class Decorated(NamedTuple):
    symbol: Symbol
    decorator: str
    settings: dict[str, re.Match[str]]  # those whose value is a string, at any depth


def decorated_in(project: Project, path: str) -> Iterator[Decorated]:
    if project.files[path].language != "typescript" or "@angular/core" not in (text := project.text(path)):
        return
    lines, last_end = Lines(text), 0
    for symbol in (each for each in project.symbols(path) if each.kind == "class"):
        start = max(last_end, lines.offset(symbol.start_line))
        last_end = lines.offset(symbol.name_line, symbol.name_column)
        if decorator := _DECORATOR.search(text, start, last_end):
            found = [each for each in _SETTING.finditer(text, decorator.end(), last_end) if each["key"]]
            yield Decorated(symbol, decorator[1], {each["key"].strip("\"'"): each for each in reversed(found)})


def exposed_by(project: Project, path: str) -> Iterator[Exposed]:
    classes = list(decorated_in(project, path))
    for symbol, decorator, settings in classes:
        values, name = {key: each["value"] for key, each in settings.items()}, symbol.qualified_name
        if decorator == "Pipe" and "name" in values:
            yield Exposed("pipe", values["name"], path, name)
        if "templateUrl" in values:
            yield Exposed("template", join(folder_of(path), values["templateUrl"]), path, name)
        selector = values.get("selector", "")
        yield from (Exposed("selector", key, path, name, selector) for key in keys_of(selector))
    yield from _ports(project, path) if classes else ()


def _ports(project: Project, path: str) -> Iterator[Exposed]:
    """Yield the inputs and outputs, under the names that templates bind."""
    text, symbols = project.text(path), project.symbols(path)
    lines = Lines(text)
    for symbol in (each for each in symbols if each.parent >= 0 and symbols[each.parent].kind == "class"):
        # A method's decorators end before its name, and its body may hold anything.
        last = symbol.end_line if symbol.kind == "property" else symbol.name_line
        start = lines.offset(symbol.start_line)
        declaration = text[start : min(lines.offset(last + 1), start + _LONGEST_PORT)]
        if port := _PORT.search(declaration):
            alias = found[1] if (found := _ALIAS.search(declaration)) else port["alias"]
            yield Exposed("port", alias or symbol.name, path, symbol.qualified_name)
