"""Remix, and React Router as a framework: a module for each route, found by its name or listed in `routes.ts`."""

import re
from collections.abc import Iterator

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.model import Project
from repomap.frameworks.pages.exports import exported, whole_file
from repomap.frameworks.pages.folders import SCRIPT, Folders, Served
from repomap.frameworks.pages.nesting import nested, routers_among
from repomap.frameworks.rules import for_names
from repomap.frameworks.values import Value
from repomap.languages.workspace import folder_of, folders_above, join

_STEP = re.compile(r"(?:\[[^\]]*\]|[^./])+")  # brackets escape a dot


def _handlers(project: Project, path: str, match: re.Match[str] | None = None) -> Iterator[Served]:
    component = exported(project, path, "default")
    if component:
        yield Served("GET", component, is_page=True)
    for method, name in (("GET", "loader"), ("POST", "action")):
        if found := exported(project, path, name):
            yield Served(method, found, is_page=method == "GET" and component is not None)


def _url_of(name: str) -> str:
    """Return "/shop/:lang?/:id" for "_layout.shop_.($lang).$id"."""
    steps = []
    for step in _STEP.findall(name):
        step = step.removesuffix("+").removesuffix("_")
        if step and not step.startswith("_") and step != "index":
            is_optional, step = step.startswith("("), step.strip("()")
            step = "*" if step == "$" else re.sub(r"^\$", ":", step)
            step = re.sub(r"[\[\]]", "", step)
            steps.append((f"/{step}?" if step.startswith(":") else f"(/{step})") if is_optional else f"/{step}")
    return "".join(steps) or "/"


def _named_handlers(project: Project, path: str, match: re.Match[str]) -> Iterator[Served]:
    last = _STEP.findall(match["url"])[-1:]
    is_layout = any(step.startswith("_") and step != "_index" for step in last)
    modules = (join(folder, f"route.{end}") for folder in folders_above(path) for end in ("tsx", "ts", "jsx", "js"))
    is_helper = any(each != path and each in project.files for each in modules)  # beside a route's own module
    return iter(()) if is_layout or is_helper else _handlers(project, path)


def _listed(call: CallSite) -> Value:
    """Return the routes of `route(path, file, children)`, `index(file)`, `layout(file, children)` or `prefix`."""
    project, has_path = call.evaluator.project, call.name in ("route", "prefix")
    url, file = call.text(0).strip("/") if has_path else "", join(folder_of(call.scope.path), call.text(int(has_path)))
    is_known = call.name != "prefix" and file in project.files
    children = routers_among(call, [call.evaluator.forced(each) for each in call.items[1:]])
    router = nested(call, url, children, [whole_file(project, file)] if is_known else [])
    has_index = any(route.url == url for route in router.routes)
    for method, handler, is_page in _handlers(project, file) if is_known and call.name != "layout" else ():
        if not (has_index and is_page):
            call.add(router, [method], url, handler).is_page = is_page
    return router


REMIX = Framework(
    "Remix",
    JAVASCRIPT,
    file_routes=Folders(
        "Remix",
        ("@remix-run/react", "@remix-run/dev", "@react-router/fs-routes", "remix-flat-routes"),
        {
            r".*\.(?:server|client)\.\w+": lambda project, path, match: (),
            rf"app/routes/(?P<url>.+)/(?:route|index){SCRIPT}": _named_handlers,
            rf"app/routes/(?P<url>.+){SCRIPT}": _named_handlers,
        },
        _url_of,
    ),
)
FRAMEWORK_MODE = Framework(
    "React Router",
    JAVASCRIPT,
    marks=("@react-router/dev/routes",),
    calls=for_names("route index layout prefix", _listed),
)
