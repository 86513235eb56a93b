"""Which routes a request in the code is meant for."""

from collections import defaultdict
from collections.abc import Sequence

from repomap.frameworks.model import ANY_METHOD, UNKNOWN_PART, Route
from repomap.frameworks.requests import Request
from repomap.frameworks.urls import RouteMatcher


def pattern_of(route: Route) -> Route:
    """Return a route without its handler and its line, so that it stays the same while code moves."""
    return Route(route.method, route.url, None, route.path, 0, "", route.name, is_page=route.is_page)


class RequestMatcher:
    """Remembers its matches."""

    def __init__(self, patterns: Sequence[Route]) -> None:
        self._all = RouteMatcher(patterns)
        self._without_pages = RouteMatcher([each for each in patterns if not each.is_page])
        self._matched: dict[tuple[str | bool, ...], list[Route]] = {}
        self._by_name: defaultdict[str, list[Route]] = defaultdict(list)
        for each in patterns:
            self._by_name[each.name].append(each)

    def patterns_for(self, request: Request, *, is_test: bool) -> Sequence[Route]:
        """Return the patterns that serve a request by its URL or by the name that it gives."""
        if request.is_named:
            named = self._by_name.get(request.url, [])
            return [each for each in named if request.method in ("", each.method) or each.method == ANY_METHOD]
        key = (request.method, request.url, request.has_base, request.is_link, request.is_sent, is_test)
        if key not in self._matched:
            self._matched[key] = self._by_url(request, is_test=is_test)
        return self._matched[key]

    def _by_url(self, request: Request, *, is_test: bool) -> list[Route]:
        if not (request.is_sent or request.url.strip(f"/{UNKNOWN_PART}")):
            return []
        method, url = request.method or "GET" * request.is_link, request.url
        takes_any = bool(request.method) and is_test  # elsewhere, a catch-all route would take any string
        found = self._all.best(method, url, needs_fixed_step=not takes_any) if url.startswith("/") else []
        is_fetched = request.is_sent and not (request.is_link or is_test)
        if not found or (is_fetched and all(route.is_page for route in found)):
            return self._without_pages.best(method, url, has_base=request.has_base, needs_fixed_step=True) or found
        return found
