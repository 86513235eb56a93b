"""Symfony's attributes, and its routes in YAML."""

import re
from collections.abc import Iterator

from repomap.frameworks.annotations import Controllers
from repomap.frameworks.documents import pairs_of, value_at, words_in, yaml_document
from repomap.frameworks.evaluation import Evaluator
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import ANY_METHOD, Defined, Project, Route
from repomap.frameworks.values import ClassValue, Closure
from repomap.languages.workspace import only_closest

_ROUTES_FILE = re.compile(r"(?:^|/)config/(?:.*/)?rout(?:es|ing)\b.*\.ya?ml$")


def _invoked(evaluator: Evaluator, controller: ClassValue, method: Closure) -> tuple[list[str], str] | None:
    return ([], "") if method.node.name == "__invoke" and controller.node.annotations else None


def _configured(project: Project) -> Iterator[Route]:
    for path in filter(_ROUTES_FILE.search, project.files):
        for name, route in pairs_of(yaml_document(project.text(path))):
            given = (
                *words_in(value_at(route, "controller")),
                *words_in(value_at(route, "defaults", "_controller")),
                "",
            )[0]
            methods = re.findall(r"[A-Z]+", " ".join(words_in(value_at(route, "methods"))).upper())
            for url in words_in(value_at(route, "path")):
                for method in methods or [ANY_METHOD]:
                    place = path, name.start_mark.line + 1
                    yield Route(method, url, _action(project, given, path), *place, "Symfony", name.value, (), given)


def _action(project: Project, given: str, near: str) -> Defined | None:
    """Return what `App\\Controller\\Blog::list` names."""
    controller, _, action = given.partition("::")
    folders = controller.split("\\")
    path = only_closest(near, project.ending_with("/".join(folders[-2:]) + ".php"))
    found = (each for each in project.symbols(path) if each.name == (action or "__invoke")) if path else ()
    return next((Defined(path, each) for each in found if path), None)


SYMFONY = Framework(
    "Symfony",
    {"php"},
    marks=(r"#\[Route\(",),
    classes=Controllers(
        prefixes={"Route"}, verbs={}, paths={"Route"}, name=("name",), middleware={"IsGranted"}, unmarked=_invoked
    ),
    file_routes=_configured,
)
