"""All routes of a workspace, with their whole paths."""

import re
from collections.abc import Iterator, Sequence

from repomap.base.cancellation import check_cancelled
from repomap.frameworks.evaluation import Evaluator, frameworks_in
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import ANY_METHOD, METHODS, Defined, Middleware, Project, Route, RouteTable, Turn
from repomap.frameworks.mounts import Placed, is_live, joined, placed_routers
from repomap.frameworks.pages import PAGE_ROUTERS
from repomap.frameworks.values import Application, Attribute, Mount, Registration, Value, spelling
from repomap.frameworks.web import FRAMEWORKS as WEB_FRAMEWORKS
from repomap.languages.model import TYPE_KINDS
from repomap.languages.neutral import nodes

FRAMEWORKS = (*WEB_FRAMEWORKS, *PAGE_ROUTERS)

_BARE_VIEWS = frozenset({"View", "APIView", "GenericAPIView", "MethodView", "Resource", "HTTPEndpoint", "object"})
_CONVERSION = re.compile(r"(?:HandlerFunc|WrapF|WrapH|WrapHandler)$")
_ROLES = ("code", "example", "config")


def read_routes(project: Project, paths: Sequence[str]) -> RouteTable:
    """Return the routes that some files set up, and the places where a limit was reached."""
    evaluator = Evaluator(project, FRAMEWORKS)
    # A helper's caller comes last, when the helper's own file has made its routers.
    for path in sorted(paths, key=lambda path: all(each.helpers for each in evaluator.frameworks_of(path))):
        evaluator.read(path)
    for framework in dict.fromkeys(router.framework for router in evaluator.routers):
        if framework.finish:
            evaluator.budget.renew()
            framework.finish(evaluator, framework)
    live = [
        (place, registration)
        for place in placed_routers(evaluator)
        for registration in place.router.routes
        if is_live(evaluator, registration.origin)
    ]
    routes: list[Route] = []
    pages: list[Route] = []
    for (place, registration), turn in zip(live, _turns(project, live), strict=True):
        check_cancelled()
        evaluator.budget.renew()
        with evaluator.budget.at(registration.path, registration.line):
            found = pages if place.router.framework.in_browser else routes
            found += _routes(evaluator, place, registration, turn)
    routes += [route for each in FRAMEWORKS for route in project.derived(_file_routes, each)]
    return RouteTable(_distinct(routes), evaluator.budget.gaps, _distinct(pages))


def _distinct(routes: Sequence[Route]) -> list[Route]:
    resolved = {(route.path, route.line, route.handler) for route in routes if route.is_resolved}
    # A router that is mounted both with and without a prefix from the settings is listed without.
    routes = [each for each in routes if each.is_resolved or (each.path, each.line, each.handler) not in resolved]
    unique = {(route.path, route.line, route.method, route.url, route.handler): route for route in routes}
    return sorted(unique.values(), key=lambda route: (route.path, route.line))


def _turns(project: Project, live: Sequence[tuple[Placed, Registration]]) -> list[Turn | None]:
    """Return each route's place in the order in which its framework tries them, if that runs the first that fits."""
    turns: list[Turn | None] = [None] * len(live)
    chains: list[list[Mount | Registration]] = [[*place.mounts, registration] for place, registration in live]
    roots: dict[object, int] = {}
    for number, at in enumerate(sorted(range(len(live)), key=lambda at: [each.number for each in chains[at]])):
        (place, registration), chain = live[at], chains[at]
        if (framework := place.router.framework).first_match:
            root = chain[0].path if framework.first_match == "file" else (*place.above, place.router)[0]
            is_sure = not (place.router.is_assumed or any(each.may_decline for each in chain))
            is_sure = is_sure and not project.derived(_has_constraints, framework, registration.path)
            turns[at] = Turn(f"{framework.name} {roots.setdefault(root, len(roots))}", number, is_sure)
    return turns


def _has_constraints(project: Project, framework: Framework, path: str) -> bool:
    return bool(framework.constraints and re.search(framework.constraints, project.text(path)))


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


def uses_a_framework(project: Project, path: str) -> bool:
    """Return whether a file may set up routes. Those that only tests set up do not count."""
    file = project.files[path]
    return bool(file.language) and file.role in _ROLES and bool(frameworks_in(project, path, FRAMEWORKS))


def _file_routes(project: Project, framework: Framework) -> list[Route]:
    return list(framework.file_routes(project)) if framework.file_routes else []


def _routes(evaluator: Evaluator, place: Placed, registration: Registration, turn: Turn | None) -> Iterator[Route]:
    framework, lookup = place.router.framework, evaluator.lookup
    url = joined(place.prefix, registration.url, keeps_trailing_slash=framework.keeps_trailing_slash)
    name = registration.name and place.name_prefix + registration.name
    handler = lookup.handler(registration.handler)
    wrappers = [each for each in lookup.wrappers(registration.handler) if not _CONVERSION.search(spelling(each))]
    written_as = "" if handler else spelling(registration.handler)
    before = (*place.middleware, *registration.middleware)
    given = [(_unwrapped(evaluator, each), _attached_at(place, each)) for each in before]
    is_page = registration.is_page or framework.in_browser
    turn = turn if handler or not turn else turn._replace(is_sure=False)  # it may be a library's middleware
    for method, target in _by_method(evaluator, registration.methods, handler):
        guards, allowed = framework.guards(evaluator, framework, target) if framework.guards and target else ((), ())
        middleware = tuple(
            Middleware(_name_of(each), lookup.handler(each.callee if isinstance(each, Application) else each), at)
            for each, at in (*given, *((each, None) for each in (*wrappers, *guards)))
            if spelling(each) and not (isinstance(each, Attribute) and each.owner is None)  # an unknown parameter
        )
        middleware = tuple({each[:2]: each for each in middleware}.values())
        for each in allowed if allowed and method == ANY_METHOD else [method]:
            route = Route(each, url, target, registration.path, registration.line, framework.name, name, middleware)
            yield route._replace(written_as=written_as, is_page=is_page, turn=turn, hooks=registration.hooks)


def _attached_at(place: Placed, middleware: Value) -> tuple[str, int] | None:
    routers = (place.router, *reversed(place.above))
    return next((each.attached_at[middleware] for each in routers if middleware in each.attached_at), None)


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
