"""The routes for a request that a person gives: a method and path, a path, a URL, or a line of an access log."""

import re
from collections.abc import Callable

from repomap.frameworks.model import METHODS, Route
from repomap.frameworks.urls import RouteMatcher, steps_of_request
from repomap.languages.model import TYPE_KINDS

_URL = r"(?P<url>(?:https?://[^\s/\"'`]+|(?:localhost|[\d.]{7,15}):\d+)(?:/[^\s\"'`,]*)?|/[^\s\"'`,]*)"
_METHOD = rf"\b(?P<method>{'|'.join(METHODS)}|ANY)\b"
_KEY = r"[\"']?(?:request_?)?(?:path|uri|url)[\"']?[=:] ?"  # in structured logs
_WITH_METHOD = re.compile(rf"{_METHOD}(?:\"?[ \t|,]+[\"']?|[^\n]{{0,120}}?{_KEY}[\"']?){_URL}", re.IGNORECASE)
_METHOD_AFTER = re.compile(rf"{_KEY}[\"']?{_URL}[^\n]{{0,120}}?method[\"']?[=:] ?[\"']?{_METHOD}", re.IGNORECASE)
_BARE = re.compile(rf"(?<![^\s\"'`(]){_URL}")
_HOST = re.compile(r"^(?:localhost|[\d.]+):\d+")
_MOST_REQUESTS = 20


def routes_asked_for(text: str, table: Callable[[], RouteMatcher], *, in_passing: bool) -> list[Route]:
    """Return the routes for the first request in `text` that any serves. Without a request, `table` is not called.

    With `in_passing`, a bare path among other words counts too.
    """
    is_paste = "\n" in text.strip()  # whose other paths and links are seldom requests to this application
    found = list(_WITH_METHOD.finditer(text)) or list(_METHOD_AFTER.finditer(text))
    requests = [each for each in found if each["method"].isupper() or not is_paste]
    for request in (requests or ([] if is_paste else list(_BARE.finditer(text))))[:_MOST_REQUESTS]:
        method = request.groupdict().get("method", "").upper()
        is_subject = bool(method) or request[0] == text.strip()
        if not (is_subject or in_passing):
            continue
        url = _HOST.sub("", request["url"].rstrip(".;:)")) or "/"
        routes = table().best(
            method.removeprefix("ANY"),
            url,
            has_base=is_subject and bool(steps_of_request(url)),
            is_lenient=is_subject,
            needs_fixed_step=not is_subject,
        )
        if routes:
            return sorted(routes, key=_is_vague)
    return []


def _is_vague(route: Route) -> bool:
    """Return whether only the class is known, which may not define the action at all, or no handler."""
    return route.handler is None or route.handler.symbol.kind in TYPE_KINDS
