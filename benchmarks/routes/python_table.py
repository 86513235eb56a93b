"""Print a request for each route of a Django, Flask or FastAPI application, with the handler that the framework picks.

It imports the application, so run it in a copy, with that application's Python.
"""

import importlib
import inspect
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Served = Iterator[tuple[str, str, Any]]  # a method, a URL and a function or class
SAMPLES = ("7", "abc", "3f2504e0-4f89-41d3-9a0c-0305e82c3301", "a" * 40)


def application(source: str) -> Any:
    module, _, name = source.partition(":")
    return getattr(importlib.import_module(module), name)


def django(source: str) -> Served:
    os.environ["DJANGO_SETTINGS_MODULE"] = source
    importlib.import_module("django").setup()
    urls, helper = importlib.import_module("django.urls"), importlib.import_module("django.utils.regex_helper")

    def walk(patterns: Any, prefix: str) -> Iterator[str]:
        for each in patterns:
            whole = prefix + each.pattern.regex.pattern.removeprefix("^")
            yield from walk(each.url_patterns, whole) if hasattr(each, "url_patterns") else [whole]

    for pattern in walk(urls.get_resolver().url_patterns, ""):
        template, names = helper.normalize(pattern)[0]
        groups = dict(re.findall(r"\(\?P<(\w+)>([^()]*)\)", pattern))
        values = {name: next((s for s in SAMPLES if re.fullmatch(groups.get(name, "7"), s)), "") for name in names}
        url = "/" + template % values
        if "format" in names or not (match := urls.is_valid_path(url)):  # `.json` repeats each route of the API
            continue
        view = match.func
        if owner := getattr(view, "cls", None) or getattr(view, "view_class", None):
            own = {method: method for method in ("get", "post", "put", "patch", "delete") if hasattr(owner, method)}
            for method, action in dict(getattr(view, "actions", own)).items():
                yield method, url, member if place_of(member := getattr(owner, action)) else owner
        else:
            yield "", url, view if inspect.isroutine(view) else type(view)


def flask(source: str) -> Served:
    app = application(source)
    for rule in app.url_map.iter_rules():
        url = re.sub(r"<[^>]*>", "7", rule.rule)
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            yield method, url, app.view_functions[app.url_map.bind("").match(url, method)[0]]


def fastapi(source: str) -> Served:
    app = application(source)
    routing = importlib.import_module("fastapi.routing")
    for route in routing.iter_route_contexts(app.routes):
        yield from ((method, re.sub(r"\{[^}]*\}", "7", route.path), route.endpoint) for method in sorted(route.methods))


def place_of(handler: Any) -> tuple[str, int, int] | None:
    """Return the file and the lines of a definition in the application."""
    handler = inspect.unwrap(handler)
    for cell in getattr(handler, "__closure__", None) or ():  # a decorator that does not say what it wraps
        if inspect.isfunction(cell.cell_contents):
            return place_of(cell.cell_contents)
    file = Path(inspect.getsourcefile(handler) or "").resolve()
    if not file.is_relative_to(Path.cwd()):
        return None
    lines, first = inspect.getsourcelines(handler)
    return file.relative_to(Path.cwd()).as_posix(), first, first + len(lines) - 1


def main() -> None:
    framework, source = sys.argv[1:]
    folder, _, source = source.rpartition("/")
    root = Path.cwd()
    os.chdir(root / folder)
    sys.path.insert(0, str(root / folder))
    served = list({"django": django, "flask": flask, "fastapi": fastapi}[framework](source))
    os.chdir(root)
    print(json.dumps([[method, url, [place]] for method, url, handler in served if (place := place_of(handler))]))


if __name__ == "__main__":
    main()
