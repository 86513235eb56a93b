"""Read HTTP routes from decorators, annotations and attributes, which look much alike in every language."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_VERBS = "get|post|put|patch|delete|head|options|trace"
_MARKER = re.compile(
    r"(?:@|\[|,)\s*(?P<receiver>(?:\w+(?:\.|::|\\))*)(?P<name>\w+)"
    r"""(?:\s*\((?P<arguments>(?:"[^"]*"|'[^']*'|[^()"']|\([^()]*\))*+)\))?"""
)
_VERB_MARKER = re.compile(rf"(?:http)?({_VERBS})(?:mapping)?", re.IGNORECASE)
_PATH_MARKERS = frozenset(
    {"route", "api_route", "view", "websocket", "requestmapping", "path", "controller", "routeprefix", "all"}
)
_STRING = r"""[\[{]?\s*[@rf]?(?:"([^"]*)"|'([^']*)')"""
_NAMED_PATH = re.compile(rf"\b(?:path|value|rule|uri|template)\s*[=:]\s*{_STRING}")
_FIRST_PATH = re.compile(rf"\s*{_STRING}")
_METHODS = re.compile(r"\bmethods?\s*[=:]\s*([\[({][^\])}]*|[^,]*)")
_VERB = re.compile(rf"\b(?:{_VERBS})\b", re.IGNORECASE)
_MENTIONS_ROUTE = re.compile(rf"{_VERBS}|route|view|websocket|mapping|path|controller|@all", re.IGNORECASE)


class Route(NamedTuple):
    verb: str
    path: str


def declared_routes(decorators: str) -> list[Route]:
    if not _MENTIONS_ROUTE.search(decorators):
        return []
    routes: list[Route] = []
    bare_verbs: list[str] = []
    for marker in _MARKER.finditer(decorators[:4_000]):
        name, arguments = marker["name"], marker["arguments"] or ""
        verb = _VERB_MARKER.fullmatch(name)
        if not verb and name.lower() not in _PATH_MARKERS:
            continue
        quoted = _FIRST_PATH.match(arguments) or _NAMED_PATH.search(arguments)
        path = quoted and (quoted[1] or quoted[2] or "")
        # @mock.patch("os.getcwd") is no route: frameworks with lower-case markers start their paths with a slash.
        if name.islower() and (path is None or path[:1] not in ("/", "")):
            continue
        listed = " ".join(_METHODS.findall(arguments))
        verbs = [verb[1].upper()] if verb else [word.upper() for word in _VERB.findall(listed)]
        if path is not None:
            routes += [Route(each, path) for each in verbs or [""]]
        elif not arguments or quoted is None:
            bare_verbs += verbs
    if not routes:
        return [Route(verb, "") for verb in bare_verbs]
    return [
        Route(verb, route.path) for route in routes for verb in ([route.verb] if route.verb else bare_verbs or [""])
    ]


def describe(routes: Iterable[Route], prefix: str, controller: str, action: str) -> str:
    """Return the routes as one text, such as "GET /users/{id}, POST /users"."""
    described = []
    for verb, path in routes:
        parts = [path[1:]] if path.startswith("~/") else [prefix, path]
        joined = "/" + "/".join(part.strip("/") for part in parts if part.strip("/"))
        if path.endswith("/") and path.strip("~/"):
            joined += "/"
        joined = joined.replace("[controller]", controller.removesuffix("Controller")).replace("[action]", action)
        described.append(f"{verb} {joined}".lstrip())
    return ", ".join(dict.fromkeys(described))
