"""All routes of a workspace, with their whole paths."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.frameworks.evaluation import Evaluator, frameworks_in
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import ANY_METHOD, METHODS, Defined, Middleware, Project, Route, RouteTable
from repomap.frameworks.values import Application, Attribute, Origin, Registration, Router, Value, spelling
from repomap.frameworks.web import FRAMEWORKS
from repomap.languages.model import TYPE_KINDS
from repomap.languages.neutral import nodes

_MOST_REPEATS = 100_000  # of routes and mounts whose router is mounted again; mounts in mounts can multiply
_BARE_VIEWS = frozenset({"View", "APIView", "GenericAPIView", "MethodView", "Resource", "HTTPEndpoint", "object"})
_CONVERSION = re.compile(r"(?:HandlerFunc|WrapF|WrapH|WrapHandler)$")
_ROLES = ("code", "example", "config")


class _Place(NamedTuple):
    """A router, with what those above it add."""

    router: Router
    prefix: str
    name_prefix: str
    middleware: tuple[Value, ...]
    above: tuple[Router, ...]


def read_routes(project: Project, paths: Sequence[str]) -> RouteTable:
    """Return the routes that some files set up, and the places where a limit was reached."""
    evaluator = Evaluator(project, FRAMEWORKS)
    for path in paths:
        evaluator.read(path)
    routes: list[Route] = []
    for place in _places(evaluator):
        check_cancelled()
        for registration in [each for each in place.router.routes if _is_live(evaluator, each.origin)]:
            evaluator.budget.renew()
            with evaluator.budget.at(registration.path, registration.line):
                routes += _routes(evaluator, place, registration)
    routes += [route for each in FRAMEWORKS for route in project.derived(_file_routes, each)]
    resolved = {(route.path, route.line, route.handler) for route in routes if route.is_resolved}
    # A router that is mounted both with and without a prefix from the settings is listed without.
    routes = [each for each in routes if each.is_resolved or (each.path, each.line, each.handler) not in resolved]
    unique = {(route.path, route.line, route.method, route.url, route.handler): route for route in routes}
    return RouteTable(sorted(unique.values(), key=lambda route: (route.path, route.line)), evaluator.budget.gaps)


def methods_read(project: Project, path: str) -> set[str]:
    """Return the names of a file's methods whose annotations a framework's rules have judged."""
    able = (each for each in FRAMEWORKS if each.classes and project.files[path].language in each.languages)
    ahead = [(project.tree(path), False)] if any(each.is_used_in(project.text(path)) for each in able) else []
    names = set()
    for node, is_member in ahead:
        if isinstance(node, nodes.Block):
            ahead += [(part, is_member) for part in node.parts]
        elif isinstance(node, nodes.Class):
            ahead.append((node.body, True))
        elif isinstance(node, nodes.Function) and is_member:
            names.add(node.name)
    return names


def joined(prefix: str, url: str, *, keeps_trailing_slash: bool = False) -> str:
    if not url or (url == "/" and not keeps_trailing_slash):
        return prefix or "/"
    return f"{prefix.rstrip('/')}/{url.lstrip('/')}"


def uses_a_framework(project: Project, path: str) -> bool:
    """Return whether a file may set up routes. Those that only tests set up do not count."""
    file = project.files[path]
    return bool(file.language) and file.role in _ROLES and bool(frameworks_in(project, path, FRAMEWORKS))


def _file_routes(project: Project, framework: Framework) -> list[Route]:
    return list(framework.file_routes(project)) if framework.file_routes else []


def _is_live(evaluator: Evaluator, origin: Origin) -> bool:
    return evaluator.called.isdisjoint(origin)


def _places(evaluator: Evaluator) -> Iterator[_Place]:
    routers = list(evaluator.routers)
    mounts = {router: [each for each in router.mounts if _is_live(evaluator, each.origin)] for router in routers}
    mounted = {mount.child for router, group in mounts.items() for mount in group if mount.child is not router}
    roots = [each for each in routers if each not in mounted and not each.needs_mount]
    ahead = [_Place(each, joined("", each.prefix), each.name_prefix, (), ()) for each in roots]
    reached: set[Router] = set()
    repeats = 0
    ahead.reverse()
    while ahead:
        place = ahead.pop()
        yield place
        above = (*place.above, place.router)
        for mount in reversed(mounts[place.router]):
            child = mount.child
            if child in above:
                continue
            repeats += len(child.routes) + len(child.mounts) if child in reached else 0
            if child in reached and repeats > _MOST_REPEATS:
                cause = f"mounts repeat over {_MOST_REPEATS:,} routes"
                evaluator.budget.note_gap(cause, (mount.path, mount.line))
                continue
            reached.add(child)
            prefix = joined(joined(place.prefix, mount.prefix), "" if mount.replaces_prefix else child.prefix)
            middleware = (*place.middleware, *mount.middleware)
            ahead.append(_Place(child, prefix, place.name_prefix + child.name_prefix, middleware, above))


def _routes(evaluator: Evaluator, place: _Place, registration: Registration) -> Iterator[Route]:
    framework, lookup = place.router.framework, evaluator.lookup
    url = joined(place.prefix, registration.url, keeps_trailing_slash=framework.keeps_trailing_slash)
    name = registration.name and place.name_prefix + registration.name
    handler = lookup.handler(registration.handler)
    wrappers = [each for each in lookup.wrappers(registration.handler) if not _CONVERSION.search(spelling(each))]
    written_as = "" if handler else spelling(registration.handler)
    for method, target in _by_method(evaluator, registration.methods, handler):
        guards, allowed = framework.guards(evaluator, framework, target) if framework.guards and target else ((), ())
        given = [_unwrapped(evaluator, each) for each in (*place.middleware, *registration.middleware)]
        middleware = tuple(
            Middleware(_name_of(each), lookup.handler(each.callee if isinstance(each, Application) else each))
            for each in (*given, *wrappers, *guards)
            if spelling(each) and not (isinstance(each, Attribute) and each.owner is None)  # an unknown parameter
        )
        for each in allowed if allowed and method == ANY_METHOD else [method]:
            where = registration.path, registration.line
            yield Route(each, url, target, *where, framework.name, name, tuple(dict.fromkeys(middleware)), written_as)


def _unwrapped(evaluator: Evaluator, middleware: Value) -> Value:
    """Return `auth` for `asyncHandler(auth)`."""
    inner = evaluator.lookup.wrapped(middleware)[0] if isinstance(middleware, Application) else None
    return inner if spelling(inner) else middleware


def _name_of(middleware: Value) -> str:
    """Return the name that the code uses: for a member of an object, with the variable that holds the object."""
    named = middleware.callee if isinstance(middleware, Application) else middleware
    if isinstance(named, Attribute) and isinstance(named.owner, Application) and named.owner.variable:
        return f"{named.owner.variable}.{named.name}"
    return middleware.symbol.name if isinstance(middleware, Defined) else spelling(middleware)


def _by_method(
    evaluator: Evaluator, methods: Sequence[str], handler: Defined | None
) -> list[tuple[str, Defined | None]]:
    """Return the handler of each method. A class serves with its members `get` and `post`, or as a callable."""
    if handler is None or handler.symbol.kind not in TYPE_KINDS:
        return [(method, handler) for method in methods]
    member = evaluator.lookup.member
    own = {method: member(handler, method.lower()) for method in METHODS}
    whole = member(handler, "__invoke") or member(handler, "ServeHTTP") or handler
    listed = methods
    if methods == [ANY_METHOD]:
        bases = [base for each in evaluator.lookup.with_bases(handler) for base in evaluator.lookup.bases(each)]
        inherits_more = any(isinstance(base, str) and base not in _BARE_VIEWS for base in bases)
        listed = [method for method in METHODS if own[method]]
        listed += [ANY_METHOD] * (inherits_more or not listed)
    return [(method, own.get(method) or whole) for method in listed]
