"""The routes that a file requests, and its requests that no route is known to serve."""

import re
from collections.abc import Iterator, Sequence, Set

from repomap.frameworks.clients.following import Sources
from repomap.frameworks.clients.sending import Sender, Sent
from repomap.frameworks.clients.table import Needs
from repomap.frameworks.clients.terms import CallAt
from repomap.frameworks.model import ANY_METHOD, Project, Route, Wire
from repomap.frameworks.requests import Request, request_to, routes_named_in
from repomap.frameworks.urls import RouteMatcher
from repomap.frameworks.wire_targets import WireTargets
from repomap.languages.model import CALLABLE_KINDS

_PATH_LITERAL = re.compile(r"""["'`](/[^\s"'`]*)["'`]""")
_ARRIVALS = ('request["PATH_INFO"]', "redirect_chain", "_current_path", "toHaveURL", "to_have_url")
_DECORATED_ROUTE = re.compile(r"""@\w+\.(?:route|get|post|put|patch|delete)\(\s*["'](/[^"'\n]*)""")


def request_wires(
    project: Project,
    targets: WireTargets,
    sources: Sources,
    path: str,
    calls: Sequence[CallAt],
    named_routes: Sequence[tuple[int, Request]],
) -> tuple[list[Wire], list[int]]:
    """Return a wire for each route that a file requests, and the lines of the requests that none is known to serve."""
    if not ((calls or named_routes) and targets.has_routes):
        return [], []
    found = _FileRequests(project, targets, sources, path)
    found.add_calls(calls)
    found.add_names(named_routes)
    return list(dict.fromkeys(found.wires)), sorted(found.unresolved)


class _FileRequests:
    def __init__(self, project: Project, targets: WireTargets, sources: Sources, path: str) -> None:
        self._project, self._targets, self._path = project, targets, path
        self._sender, self._is_test = Sender(sources, path), sources.is_test(path)
        declared = targets.routes_declared_in(path)
        self._declarations = {route.line for route in declared if not route.is_page}
        self._own_routes = RouteMatcher(())
        self.wires: list[Wire] = []
        self.unresolved: set[int] = set()

    def add_calls(self, calls: Sequence[CallAt]) -> None:
        sending, declared = [], []
        for site in calls:
            urls = self._sender.declared_at(site)
            declared += urls
            sending += [] if urls or site.line in self._declarations else [site]
        if self._is_test:  # what a test's own router or mock serves does not reach the application
            declared += _DECORATED_ROUTE.findall(self._project.text(self._path))
            own = (each for each in dict.fromkeys(declared) if each.startswith("/"))
            self._own_routes = RouteMatcher([Route(ANY_METHOD, each, None, self._path, 0, "") for each in own])
        unknown, known = [], set(self._declarations)
        for site in sending:
            sent = self._sender.sent_at(site)
            self._add_call(site.line, [each for each in sent if each.looks_like_url])
            if self._is_test and sent and all(each.is_blank and each.client.needs < Needs.ROOT for each in sent):
                unknown.append(site.line)
            elif sent:
                known.add(site.line)
        if self._is_test and calls:
            self._add_cases(unknown, known)

    def add_names(self, named_routes: Sequence[tuple[int, Request]]) -> None:
        sent = {(each.line, each.route.name) for each in self.wires if each.route}
        for line, request in named_routes:
            if line not in self._declarations and (line, request.url) not in sent:
                self._add(line, request, is_certain=True)

    def _add_call(self, line: int, sent: Sequence[Sent]) -> None:
        """Add a call's requests. It is unresolved if none of its possible URLs leads to a route."""
        is_served = is_missed = False
        for each in sent:
            request = request_to(each.method, each.url, each.client.sending, is_test=self._is_test)
            if request is None or (not request.is_named and self._own_routes.best("", request.url)):
                is_served = True
                continue
            is_vague = each.client.needs == Needs.ROOT and not self._is_test
            if is_vague and self._declarations and request.sending == "request":
                continue  # among routes, `.post("/x", …)` declares one
            is_served |= self._add(line, request, is_certain=not is_vague)
            is_missed |= request.sending == "request" and not each.is_callers
        if is_missed and not is_served:
            self.unresolved.add(line)

    def _add_cases(self, unknown: Sequence[int], known: Set[int]) -> None:
        """Add the other URLs of each test that sends an unknown one, and those at which a client is said to arrive."""
        whole = self._project.text(self._path)
        if not (unknown or any(each in whole for each in _ARRIVALS)):
            return
        text = whole.split("\n")
        arrivals = {line for line, code in enumerate(text, 1) if any(each in code for each in _ARRIVALS)}
        spans = [
            range(each.start_line, min(each.end_line, len(text)) + 1)
            for each in self._project.symbols(self._path)
            if each.kind in CALLABLE_KINDS
        ]
        innermost = {line: span for span in sorted(spans, key=len, reverse=True) for line in span}
        for line in sorted(arrivals.union(*{innermost.get(at, ()) for at in unknown}) - known):
            for request in self._spelt_in(text[line - 1]):
                if request.is_named or not self._own_routes.best("", request.url):
                    self._add(line, request, is_certain=False)

    def _spelt_in(self, text: str) -> Iterator[Request]:
        yield from (each._replace(sending="request") for _, each in routes_named_in(text, self._path))
        yield from (Request("", url.partition("?")[0], "link") for url in _PATH_LITERAL.findall(text) if url != "/")

    def _add(self, line: int, request: Request, *, is_certain: bool) -> bool:
        routes = self._targets.routes_for(request, is_test=self._is_test)
        is_link = request.sending != "request"
        is_exact = request.is_named or (len(routes) == 1 and bool(request.method))
        for route in routes:
            target, symbol = route.handler or (route.path, None)
            wire = Wire(self._path, line, "request", target, symbol, route, is_link, is_certain=is_certain and is_exact)
            self.wires.append(wire)
        return bool(routes)
