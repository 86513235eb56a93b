"""Templates, which code names by the end of their path and often without the extension."""

import re
from collections.abc import Iterator

from repomap.frameworks.model import Project, Wire
from repomap.frameworks.wire_targets import WireTargets
from repomap.languages.workspace import folder_of, join, name_of, only_closest

# The calls and tags after which even one word names a template.
RENDERED = re.compile(
    r"""(?:\b(?:render|view|View|partial:|template:|include|extends?|component|layout)[ (]\s*["']|\{\{> *)([\w/.-]+)"""
)
_BELOW_FOLDER = re.compile(r"(?:.*/)?(?:[Tt]emplates?|[Vv]iews|tpl)/(.*)")
_EXTENSION = re.compile(
    r"\.(?:blade\.php|(?:\w+\.)?(?:html?|erb|haml|slim|jbuilder|twig|jinja2?|j2|hbs|handlebars|mustache|ejs|pug|njk"
    r"|liquid|tmpl|gohtml|tpl|ftl|jsp|cshtml|heex|eex))$"
)
_CONTROLLER = re.compile(r"(.*?)app/controllers/(.*)_controller\.rb")


def is_template(path: str) -> bool:
    """Return whether the braces in a file are a template's. Those of a workflow or a chart name no code."""
    return bool(_EXTENSION.search(path) or (_BELOW_FOLDER.match(path) and not path.endswith((".yml", ".yaml"))))


def template_stem(path: str) -> str:
    """Return the name by which code asks for a template, such as `books/show`; "" for any other file."""
    if not (_EXTENSION.search(path) and (below := _BELOW_FOLDER.match(path))):
        return ""
    stem = _EXTENSION.sub("", below[1])
    return join(folder_of(stem), name_of(stem).removeprefix("_"))


def template_named(project: Project, name: str, near: str) -> str | None:
    """Return the template for `books/show` or `books.show`. A template may leave out its own folder."""
    own = _BELOW_FOLDER.match(near)
    stems = (name, name.replace(".", "/"), f"partials/{name}", join(folder_of(own[1]), name) if own else "")
    found = next(filter(None, map(project.templates, stems)), ())
    return only_closest(near, found) if found else None


def view_wires(project: Project, targets: WireTargets, path: str) -> Iterator[Wire]:
    """Yield the views that have the names of a controller and of one of its actions."""
    if path.endswith(".rb") and (controller := _CONTROLLER.fullmatch(path)):
        handlers = dict.fromkeys(route.handler for route in targets.routes_run_in(path))
        for action in (each.symbol for each in handlers if each and each.path == path):
            views = project.templates(f"{controller[2]}/{action.name}")
            yield from (Wire(path, action.name_line, "file", v) for v in views if v.startswith(controller[1]))
