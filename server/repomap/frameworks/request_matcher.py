"""Which routes a request in the code is meant for."""

import re
from collections import defaultdict
from collections.abc import Sequence

from repomap.frameworks.model import ANY_METHOD, UNKNOWN_PART, Route
from repomap.frameworks.requests import Request
from repomap.frameworks.urls import RouteMatcher, steps_of_request

_API_STEP = re.compile(r"api|v\d+")
_GLUED_QUERY = re.compile(rf"(?<=\w){UNKNOWN_PART}$")  # as in `/items${query}`


def pattern_of(route: Route) -> Route:
    """Return a route without its handler and its line, so that it stays the same while code moves."""
    return Route(route.method, route.url, None, route.path, 0, "", route.name, is_page=route.is_page, turn=route.turn)


class RequestMatcher:
    """Remembers its matches."""

    def __init__(self, patterns: Sequence[Route]) -> None:
        self._all = RouteMatcher(patterns)
        self._without_pages = RouteMatcher([each for each in patterns if not each.is_page])
        self._with_method = RouteMatcher([each for each in patterns if not each.is_page and each.method != ANY_METHOD])
        self._pages = RouteMatcher([each for each in patterns if each.is_page])
        self._matched: dict[tuple[Request, bool], list[Route]] = {}
        self._by_name: defaultdict[str, list[Route]] = defaultdict(list)
        for each in patterns:
            self._by_name[each.name].append(each)
            if "." in each.name:  # Flask lets a view leave out its own blueprint
                self._by_name[each.name[each.name.rindex(".") :]].append(each)

    def patterns_for(self, request: Request, *, is_test: bool) -> Sequence[Route]:
        """Return the patterns that serve a request by its URL or by the name that it gives."""
        if (request, is_test) not in self._matched:
            found = self._named(request) if request.is_named else self._by_url(request, is_test=is_test)
            self._matched[request, is_test] = found
        return self._matched[request, is_test]

    def _named(self, request: Request) -> list[Route]:
        named = self._by_name.get(request.url, []) if request.url else []
        if len({each.name for each in named}) > 1:
            return []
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
        for each in dict.fromkeys((url, _GLUED_QUERY.sub("", url))):
            if found := self._by_path(request._replace(url=each), is_test=is_test):
                return found
        # A route that takes any path counts only for a test, and if the path is not the end of another's.
        takes_any = is_test and method and not request.has_base and not self._ends(self._without_pages, request)
        return self._all.best(method, url) if takes_any else []

    def _by_path(self, request: Request, *, is_test: bool) -> list[Route]:
        whole = self._all.best(request.method, request.url, needs_fixed_step=True)
        is_sent = request.sending == "request"
        if not (request.has_base or is_sent):  # a client may have been given a base
            return whole
        if not whole or (is_sent and not is_test and all(each.is_page for each in whole)):
            ends = self._ends(self._without_pages, request)
        elif request.has_base and request.method and not is_test and all(each.method == ANY_METHOD for each in whole):
            ends = self._ends(self._with_method, request)
        else:
            return whole
        missing = {each: steps_of_request(each.url)[: -len(steps_of_request(request.url))] for each in ends}
        below_base = [each for each in ends if _may_be_base(missing[each], is_test=is_test)]
        ends = below_base or (ends if request.has_base and not is_test else [])
        return ends if len({each.url for each in ends}) == 1 else whole  # an end that fits several routes tells none

    def _ends(self, matcher: RouteMatcher, request: Request) -> list[Route]:
        return matcher.best(request.method, request.url, has_base=True, needs_fixed_step=True)


def _may_be_base(steps: Sequence[str], *, is_test: bool) -> bool:
    """Return whether a client's base URL may end in these steps. A test may leave out only its router's mount."""
    return UNKNOWN_PART not in steps and not (is_test and sum(not _API_STEP.fullmatch(each) for each in steps) > 1)
