"""Laravel's Blade: the PHP in echoes, directives and bound attributes, and the components that tags show."""

import re
from collections.abc import Iterator

from repomap.frameworks.markup.brackets import end_of_brackets
from repomap.frameworks.markup.model import CodeUse, NamedUse, Operand, TemplateUse
from repomap.frameworks.markup.scripts import Script
from repomap.frameworks.markup.tags import tags_in
from repomap.frameworks.model import Project
from repomap.languages.model import TYPE_KINDS
from repomap.languages.uses.facts import Expression
from repomap.languages.workspace import only_closest

_TOKEN = re.compile(
    r"\{\{--.*?(?:--\}\}|\Z)|@verbatim.*?(?:@endverbatim|\Z)|<\?(?:php|=).*?(?:\?>|\Z)|@\{\{|@\{!!|@@"
    r"|\{\{(?P<echo>.*?)(?:\}\}|\Z)|\{!!(?P<raw>.*?)(?:!!\}|\Z)|\B@php\b(?![ \t]*+\()(?P<statements>.*?)(?:@endphp|\Z)"
    r"|\B@(?P<directive>\w++)[ \t]*+(?=\()",
    re.DOTALL,
)
_LOOPS = {"foreach": "foreach", "forelse": "foreach", "for": "for"}
_OF_STYLES = frozenset({"media", "supports", "container", "import"})


def uses_in(project: Project, path: str) -> Iterator[TemplateUse]:
    text = project.text(path)
    script, start, comments = Script(text), 0, []
    script.write("<?php\n")
    while token := _TOKEN.search(text, start):
        start = token.end()
        if token[0].startswith("{{--"):
            comments.append(token.span())
        elif token["statements"]:
            script.copy(*token.span("statements"), after=";\n")
        elif token["directive"] and token["directive"] not in _OF_STYLES:
            start = end_of_brackets(text, start)
            script.copy(token.end(), start, _LOOPS.get(token["directive"], "array"), ";\n")
        elif token.lastgroup in ("echo", "raw"):
            script.copy(*token.span(token.lastgroup), "[", "];\n")
    bounds = [0, *(at for span in comments for at in span), len(text)]
    for tag in (tag for span in zip(bounds[::2], bounds[1::2], strict=True) for tag in tags_in(text, *span)):
        if tag.name.startswith(("x-", "livewire:")) and not tag.is_closing:
            yield from _component(project, path, tag.name, tag.offset)
            for each in (each for each in tag.attributes if re.match(r":\w", each.name)):
                script.copy(each.value_offset, each.value_offset + len(each.value), "[", "];\n")
    for offset, use in script.read("php")[0]:
        if not use.name.startswith("$"):
            yield CodeUse(offset, len(use.name), _operand(project, path, use.expression), use.is_call)


def _operand(project: Project, path: str, expression: Expression) -> Operand:
    """A template imports nothing, so it spells a class with its whole namespace."""
    if expression[0] in ("member", "call", "instance"):
        home, inner = _operand(project, path, expression[1])
        return Operand(home, (expression[0], inner, *expression[2:]))
    if expression[0] == "name" and "\\" in expression[1] and (found := _class_named(project, path, expression[1])):
        return Operand(found[0], ("symbol", found[1]))
    return Operand(path, expression)


def _class_named(project: Project, near: str, name: str) -> tuple[str, str] | None:
    """Return the class whose file lies where autoloading expects it. The first namespace may stand for any folder."""
    parts = name.strip("\\").split("\\")
    ending = "/".join(["", *parts[1:]]) + ".php"
    named = project.definitions_named(parts[-1])
    classes = {path: symbol for path, symbol, kind in named if kind in TYPE_KINDS and path.endswith(ending)}
    return (path, classes[path]) if len(parts) > 2 and (path := only_closest(near, classes)) else None


def _component(project: Project, path: str, tag: str, offset: int) -> Iterator[NamedUse]:
    """Yield a tag's class, which chooses its view, or else the view alone."""
    is_livewire = tag.startswith("livewire:")
    parts = tag.removeprefix("livewire:" if is_livewire else "x-").split(".")
    namespace = ["App", "Livewire"] if is_livewire else ["App", "View", "Components"]
    if found := _class_named(project, path, "\\".join([*namespace, *(e.title().replace("-", "") for e in parts)])):
        yield NamedUse(offset, len(tag), *found, is_call=True)
        return
    stem = "/".join(["livewire" if is_livewire else "components", *parts])
    views = project.templates(stem) or project.templates(f"{stem}/index") or project.templates(f"{stem}/{parts[-1]}")
    if view := only_closest(path, views):
        yield NamedUse(offset, len(tag), view, "")
