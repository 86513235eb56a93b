"""Which routes a request in the code is meant for."""

import re
from collections import defaultdict
from collections.abc import Sequence

from repomap.frameworks.model import ANY_METHOD, UNKNOWN_PART, Route
from repomap.frameworks.requests import Request
from repomap.frameworks.urls import RouteMatcher

_GLUED_QUERY = re.compile(rf"(?<=\w){UNKNOWN_PART}$")  # as in `/items${query}`


def pattern_of(route: Route) -> Route:
    """Return a route without its handler and its line, so that it stays the same while code moves."""
    return Route(route.method, route.url, None, route.path, 0, "", route.name, is_page=route.is_page)


class RequestMatcher:
    """Remembers its matches."""

    def __init__(self, patterns: Sequence[Route]) -> None:
        self._all = RouteMatcher(patterns)
        self._without_pages = RouteMatcher([each for each in patterns if not each.is_page])
        self._pages = RouteMatcher([each for each in patterns if each.is_page])
        self._matched: dict[tuple[Request, bool], list[Route]] = {}
        self._by_name: defaultdict[str, list[Route]] = defaultdict(list)
        for each in patterns:
            self._by_name[each.name].append(each)

    def patterns_for(self, request: Request, *, is_test: bool) -> Sequence[Route]:
        """Return the patterns that serve a request by its URL or by the name that it gives."""
        if (request, is_test) not in self._matched:
            found = self._named(request) if request.is_named else self._by_url(request, is_test=is_test)
            self._matched[request, is_test] = found
        return self._matched[request, is_test]

    def _named(self, request: Request) -> list[Route]:
        named = self._by_name.get(request.url, []) if request.url else []
        if request.tail:
            urls = dict.fromkeys(each.url + request.tail for each in named)
            return [route for url in urls for route in self._all.best(request.method, url, needs_fixed_step=True)]
        wanted = request.method or "GET" * (request.sending == "link")
        serving = [each for each in named if wanted in ("", each.method) or each.method == ANY_METHOD]
        return serving or ([] if request.method else named)

    def _by_url(self, request: Request, *, is_test: bool) -> list[Route]:
        method, url = request.method, request.url
        if url != "/" and not url.strip(f"/{UNKNOWN_PART}"):
            return []
        if request.sending == "navigation":
            return self._pages.best("GET", url, needs_fixed_step=url != "/")
        if url == "/":
            return [] if request.has_base else [each for each in self._all.best(method, url) if each.url in ("", "/")]
        is_fetched = request.sending == "request" and not is_test
        for each in dict.fromkeys((url, _GLUED_QUERY.sub("", url))):
            # Outside tests, a catch-all route would take any request.
            takes_any = is_test and bool(method) and not request.has_base
            whole = self._all.best(method, each, needs_fixed_step=not takes_any)
            if whole and not (is_fetched and all(route.is_page for route in whole)):
                return whole
            has_base = request.has_base or request.sending == "request"  # a client may have been given one
            ends = self._without_pages.best(method, each, has_base=has_base, needs_fixed_step=True)
            if len({route.url for route in ends}) == 1 or whole:  # an end that fits several routes tells none
                return ends or whole
        return []
