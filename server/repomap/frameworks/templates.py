"""Templates, which code names by the end of their path and often without the extension."""

import re
from collections import defaultdict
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
    return bool(_EXTENSION.search(path) and _BELOW_FOLDER.match(path))


def template_named(project: Project, name: str, near: str) -> str | None:
    """Return the template for `books/show` or `books.show`. A template may leave out its own folder."""
    by_stem, own = project.derived(_templates_by_stem), _BELOW_FOLDER.match(near)
    stems = (name, name.replace(".", "/"), f"partials/{name}", join(folder_of(own[1]), name) if own else "")
    found = next((by_stem[stem] for stem in stems if stem in by_stem), ())
    return only_closest(near, found) if found else None


def view_wires(project: Project, targets: WireTargets, path: str) -> Iterator[Wire]:
    """Yield the views that have the names of a controller and of one of its actions."""
    if path.endswith(".rb") and (controller := _CONTROLLER.fullmatch(path)):
        for _, action in dict.fromkeys(route.handler for route in targets.routes_handled_in(path) if route.handler):
            views = project.derived(_templates_by_stem).get(f"{controller[2]}/{action.name}", ())
            yield from (Wire(path, action.name_line, "file", v) for v in views if v.startswith(controller[1]))


def _templates_by_stem(project: Project) -> dict[str, list[str]]:
    by_stem = defaultdict(list)
    for path in project.files:
        if _EXTENSION.search(path) and (below := _BELOW_FOLDER.match(path)):
            stem = _EXTENSION.sub("", below[1])
            by_stem[join(folder_of(stem), name_of(stem).removeprefix("_"))].append(path)
    return dict(by_stem)
