"""The routes and pages for what a person gives: a method and path, a path, a URL, or a line of an access log."""

import re
from collections.abc import Callable
from typing import NamedTuple

from repomap.frameworks.model import METHODS, Route
from repomap.frameworks.urls import Match, RouteMatcher, steps_of_request
from repomap.languages.model import TYPE_KINDS

_URL = r"(?P<url>(?:https?://[^\s/\"'`]+|(?:localhost|[\d.]{7,15}):\d+)(?:/[^\s\"'`,]*)?|/[^\s\"'`,]*)"
_METHOD = rf"\b(?P<method>{'|'.join(METHODS)}|ANY)\b"
_KEY = r"[\"']?(?:request_?)?(?:path|uri|url)[\"']?[=:] ?"  # in structured logs
_WITH_METHOD = re.compile(rf"{_METHOD}(?:\"?[ \t|,]+[\"']?|[^\n]{{0,120}}?{_KEY}[\"']?){_URL}", re.IGNORECASE)
_METHOD_AFTER = re.compile(rf"{_KEY}[\"']?{_URL}[^\n]{{0,120}}?method[\"']?[=:] ?[\"']?{_METHOD}", re.IGNORECASE)
_BARE = re.compile(rf"(?<![^\s\"'`(]){_URL}")
_HOST = re.compile(r"^(?:localhost|[\d.]+):\d+")
_ROUTED_FRAGMENT = re.compile(r"#!?(/.*)")
_CATCH_ALL = re.compile(r"\*|\.\.\.|<path:|:path\}")
_MOST_REQUESTS = 20
_NO_MATCH = Match([], False, [])


class Matchers(NamedTuple):
    routes: RouteMatcher
    pages: RouteMatcher  # of the routers in the browser


def routes_asked_for(text: str, table: Callable[[], Matchers], *, in_passing: bool) -> Match:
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
        match = _served_or_shown(table(), method.removeprefix("ANY"), url, is_subject=is_subject)
        if match.routes:
            return match._replace(routes=sorted(match.routes, key=_is_vague))
    return _NO_MATCH


def _served_or_shown(matchers: Matchers, method: str, url: str, *, is_subject: bool) -> Match:
    """Return the server's routes or the browser's pages, whichever fit exactly. If both do, a bare URL means a page."""

    def among(matcher: RouteMatcher, url: str) -> Match:
        has_base = is_subject and bool(steps_of_request(url))
        return matcher.match(method, url, has_base=has_base, is_lenient=is_subject, needs_fixed_step=not is_subject)

    served = among(matchers.routes, url)
    if method not in ("", "GET"):
        return served
    fragment = _ROUTED_FRAGMENT.search(url)
    shown = among(matchers.pages, fragment[1] if fragment else url)
    if fragment and shown.routes:
        return shown
    if served.is_exact and shown.is_exact and not all(map(_takes_rest, served.routes)):
        return served._replace(routes=served.routes + shown.routes if method else shown.routes + served.routes)
    # A server's catch-all mostly sends the front end. The front end's own is for what it does not know.
    is_known = shown.routes and not all(map(_takes_rest, shown.routes))
    is_better = shown.is_exact or (is_known and all(map(_takes_rest, served.routes)))
    return shown if is_better or not (served.routes or method) else served


def _takes_rest(route: Route) -> bool:
    return bool(_CATCH_ALL.search(route.url))


def _is_vague(route: Route) -> bool:
    """Return whether only the class is known, which may not define the action at all, or no handler."""
    return route.handler is None or route.handler.symbol.kind in TYPE_KINDS
