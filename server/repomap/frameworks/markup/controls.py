"""The control on a line of a template, such as a button, from which a trace starts."""

import re

from repomap.frameworks.markup.positions import Lines
from repomap.frameworks.markup.tags import COMMENT, RAW_ELEMENT, OpenElements, Tag, tags_in

_TEMPLATE = re.compile(r"\.(?:html?|vue|svelte|astro|razor|cshtml|blade\.php|erb|twig|jinja2?|j2|njk|hbs|ejs)$")
_NO_MARKUP = re.compile(rf"\A---\n(?s:.*?)\n---|{COMMENT}|{RAW_ELEMENT}")
_INLINE_TEMPLATE = re.compile(r"\btemplate\s*:\s*`([^`]*+)")
_HANDLER = re.compile(r"(?:\(|@on|@|v-on:|x-on:|wire:|on:?)(?:ng)?([A-Za-z]\w*)")
_ACTIONS = frozenset({"click", "href", "routerlink", "to"})


def control_lines(path: str, text: str, line: int) -> tuple[int, int] | None:
    """Return the first and last line of the code that belongs to what a line shows; None if it is no template's."""
    lines = Lines(text)
    start, end = lines.offset(line), lines.offset(line + 1)
    if not (template := _template_around(path, text, start, end)):
        return None
    around, on_line = OpenElements[Tag](), list[Tag]()
    for tag in tags_in(text, *template):
        if tag.offset >= end:
            break
        if tag.end > start:
            on_line += [] if tag.is_closing else [tag]
        elif tag.is_closing:
            around.close(tag.name)
        elif not tag.is_empty:
            around.open(tag.name, tag)
    tags = [*(tag for _, tag in around.stack), *on_line]
    if not any(map(_events, on_line)):
        # A label stands inside its button, and a button without a handler submits its form.
        control = next((tag for tag in reversed(tags) if _events(tag) & _ACTIONS or tag.name == "button"), None)
        form = next((tag for tag in reversed(tags) if "submit" in _events(tag)), None)
        if control and form and _submits(control):
            return lines.line(form.offset), lines.line(form.end - 1)
        on_line += [control] if control else []
    spanned = [line, *(lines.line(offset) for tag in on_line for offset in (tag.offset, tag.end - 1))]
    return min(spanned), max(spanned)


def _template_around(path: str, text: str, start: int, end: int) -> tuple[int, int] | None:
    if path.endswith(".ts"):
        spans = (each.span(1) for each in _INLINE_TEMPLATE.finditer(text))
        return next((span for span in spans if span[0] < end and start < span[1]), None)
    if not _TEMPLATE.search(path) or any(each.start() <= start < each.end() for each in _NO_MARKUP.finditer(text)):
        return None
    return 0, len(text)


def _events(tag: Tag) -> set[str]:
    """Return the events that a tag handles, and the attributes that make it a link."""
    names = [each.name for each in tag.attributes]
    links = _ACTIONS.intersection(name.strip("[]:").lower() for name in names)
    return {*links, *(found[1].lower() for name in names if (found := _HANDLER.match(name)))}


def _submits(tag: Tag) -> bool:
    kind = next((each.value for each in tag.attributes if each.name == "type"), "submit")
    return kind == "submit" and not _events(tag) & _ACTIONS
