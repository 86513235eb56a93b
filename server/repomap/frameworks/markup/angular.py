"""Angular's templates, in their own files and inline: bindings, control flow, selectors and pipes."""

import re
from collections.abc import Iterator, Sequence

from repomap.frameworks.markup.angular_classes import decorated_in
from repomap.frameworks.markup.angular_code import CodeReader
from repomap.frameworks.markup.brackets import end_of_brackets
from repomap.frameworks.markup.model import CodeUse, Exposed, MarkupProject, NamedUse, Operand, TemplateUse
from repomap.frameworks.markup.selectors import matches
from repomap.frameworks.markup.tags import (
    COMMENT,
    INTERPOLATION,
    RAW_ELEMENT,
    TAG,
    Attribute,
    OpenElements,
    Tag,
    tag_of,
    tags_in,
)
from repomap.languages.uses.facts import FUNCTION, LITERAL, VALUE
from repomap.languages.workspace import closest

_STRING = r"""'[^']*+'?|"[^"]*+"?"""
_TOKEN = re.compile(
    rf"{COMMENT}|{RAW_ELEMENT}|{INTERPOLATION}|{TAG}"
    rf"|@let\s++(?P<variable>[\w$]++)\s*+=(?P<assigned>(?:{_STRING}|[^;])*+)"
    r"|@(?P<block>else\s+if|if|else|for|empty|switch|case|default|defer|placeholder|loading|error)\b\s*+(?=[({])"
    r"|\{(?:(?P<counted>[^{},<]{1,200}+),\s*+(?:plural|select|selectordinal)\s*+,)?|\}"
)
_INTERPOLATION = re.compile(INTERPOLATION)
_BOUND = re.compile(r"(\[\(|[\[(*]|bind-|on-|bindon-)?([^\])]*)")
_BLOCK = "{"
_DEFERRING = frozenset({"defer", "placeholder", "loading"})
_WHEN = re.compile(r"\bwhen\b([^;]*+)")


def is_template(project: MarkupProject, path: str) -> bool:
    return path.endswith((".html", ".svg")) and bool(project.exposed("template", path))


def uses_in(project: MarkupProject, path: str) -> Iterator[TemplateUse]:
    for component in project.exposed("template", path) if is_template(project, path) else ():
        text = project.text(path)
        yield from _Template(project, text, component.path, component.symbol).uses(0, len(text))
    for symbol, _, settings in decorated_in(project, path):
        for key, setting in settings.items():
            template = _Template(project, setting.string, path, symbol.qualified_name)
            if key == "template":
                yield from template.uses(*setting.span("value"))
            elif key.startswith(("(", "[")):  # a binding of its host
                template.code.read(*setting.span("value"))
                yield from template.code.uses


class _Template:
    def __init__(self, project: MarkupProject, text: str, home: str, component: str) -> None:
        self._project, self._text, self._home = project, text, home
        self.code = CodeReader(text, Operand(home, ("self", component)))
        self._open = OpenElements[int]()  # each with the number of variables outside it
        self._uses: list[TemplateUse] = []

    def uses(self, start: int, end: int) -> list[TemplateUse]:
        for tag in tags_in(self._text, start, end):
            self._declare_references(tag)
        outside_block = None
        while token := _TOKEN.search(self._text, start, end):
            start = token.end()
            if token["tag"]:
                self._read_tag(tag_of(token))
            elif token["interpolated"]:
                self.code.read(*token.span("interpolated"))
            elif token["variable"]:
                self.code.variables.declare(token["variable"], self.code.read(*token.span("assigned")))
            elif token["block"]:
                outside_block, start = len(self.code.variables), self._read_header(token["block"], start, end)
            elif token[0] == "}":
                self._close(_BLOCK)
            elif token[0].startswith(_BLOCK):
                self._open.open(_BLOCK, len(self.code.variables) if outside_block is None else outside_block)
                outside_block = None
                if token["counted"]:
                    self.code.read(*token.span("counted"))
        for offset, name in self.code.pipes:
            for pipe, is_certain in self._in_scope(self._project.exposed("pipe", name), is_distinctive=True):
                self._uses.append(NamedUse(offset, len(name), pipe.path, pipe.symbol, is_certain))
                self._uses.append(CodeUse(offset, len(name), _member_of(pipe, "transform", FUNCTION), is_call=True))
        return [*self._uses, *self.code.uses]

    def _declare_references(self, tag: Tag) -> None:
        """`#name` is seen before its element too. It holds the element's component, if there is one."""
        for each in (each for each in tag.attributes if each.name.startswith("#")):
            found = () if each.value else self._selected(tag.name, tag.name, _names_and_values(tag.attributes))
            values = (Operand(component.path, ("self", component.symbol)) for component, _ in found)
            self.code.variables.declare(each.name[1:], next(values, Operand(self._home, LITERAL)))

    def _read_header(self, block: str, start: int, end: int) -> int:
        """Read the brackets after a block's name, and return where they end."""
        if self._text[start] != "(":
            return start
        end = end_of_brackets(self._text, start, end)
        if block in _DEFERRING:
            for condition in _WHEN.finditer(self._text, start, end):
                self.code.read(*condition.span(1))
        else:
            self.code.read_clauses(start + 1, end - 1, starts_with_variable=block == "for")
        return end

    def _read_tag(self, tag: Tag) -> None:
        if tag.is_closing:
            self._close(tag.name)
            return
        self._open.open(tag.name, len(self.code.variables))
        own = [each for each in tag.attributes if not each.name.startswith("*")]
        for each in (each for each in tag.attributes if each.name.startswith("*")):
            self.code.read_clauses(each.value_offset, each.value_offset + len(each.value))
            self._add_directives(tag._replace(name="ng-template", attributes=[each]))
        for each in own:
            span = each.value_offset, each.value_offset + len(each.value)
            if _parts_of(each)[0]:
                self.code.read(*span)
            for found in _INTERPOLATION.finditer(self._text, *span):
                self.code.read(*found.span("interpolated"))
        for each in (each for each in own if each.name.startswith("let-")):
            self.code.variables.declare(each.name.removeprefix("let-"), self.code.unknown)
        self._add_directives(tag._replace(attributes=own))
        if tag.is_empty:
            self._close(tag.name)

    def _close(self, name: str) -> None:
        # A variable of `@let` ends with its block or element too.
        for count in self._open.close(name)[-1:]:
            self.code.variables.keep_first(count)

    def _add_directives(self, tag: Tag) -> None:
        places = {name: each.offset + len(mark) for each in tag.attributes for mark, name in [_parts_of(each)]}
        values, directives = _names_and_values(tag.attributes), set()
        for key, offset in (places | {tag.name: tag.offset}).items():
            for directive, is_certain in self._selected(key, tag.name, values):
                self._uses.append(NamedUse(offset, len(key), directive.path, directive.symbol, is_certain))
                directives.add(directive._replace(name=""))
        for name, offset in places.items() if directives else ():
            ports = self._project.exposed("port", name)
            members = {each.symbol.rpartition(".")[2] for each in ports}
            operands = (_member_of(directive, member, VALUE) for directive in directives for member in members)
            self._uses += (CodeUse(offset, len(name), operand, among=ports) for operand in operands)

    def _selected(self, key: str, element: str, attributes: dict[str, str]) -> list[tuple[Exposed, bool]]:
        fitting = [each for each in self._project.exposed("selector", key) if matches(each.detail, element, attributes)]
        return self._in_scope(fitting, is_distinctive="-" in key or not key.islower())

    def _in_scope(self, fitting: Sequence[Exposed], *, is_distinctive: bool) -> list[tuple[Exposed, bool]]:
        """Return those that the component's file has or imports. A module's are not listed there, so the nearest."""
        if not fitting:
            return []
        imported = {link.target for link in self._project.links(self._home)}
        seen = [each for each in fitting if each.path == self._home]
        if seen := seen or [each for each in fitting if each.path in imported]:
            return [(each, True) for each in seen]
        shipped = {each.path: each for each in fitting if self._project.files[each.path].role != "test"}
        nearest = closest(self._home, shipped)
        return [(shipped[nearest[0]], False)] if is_distinctive and len(nearest) == 1 else []


def _parts_of(attribute: Attribute) -> tuple[str, str]:
    """Return the mark that makes an attribute a binding, and the name that it binds."""
    found = _BOUND.match(attribute.name)
    assert found
    return found[1] or "", found[2]


def _names_and_values(attributes: Sequence[Attribute]) -> dict[str, str]:
    return {name: "" if mark else each.value for each in attributes for mark, name in [_parts_of(each)]}


def _member_of(owner: Exposed, name: str, role: int) -> Operand:
    return Operand(owner.path, ("member", ("instance", ("symbol", owner.symbol)), name, role, ""))
