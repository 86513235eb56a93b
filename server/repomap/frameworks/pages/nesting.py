"""Routes inside routes, as the routers of front ends declare them: as elements, or as a list of objects."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.model import UNKNOWN_PART
from repomap.frameworks.pages.components import Shown, shown_by
from repomap.frameworks.values import Application, Attribute, Record, Router, Value, last_name, spelling

_OPTIONAL_STEP = re.compile(r"/([\w-]+)\?(?=/|$)")
_SHOWS_NO_PAGE = frozenset({"Navigate", "Redirect", "Outlet", "RouterView", "null"})


def nested(call: CallSite, url: str, children: Iterable[Router], around: Sequence[Value] = ()) -> Router:
    """Return a router with the children's routes below `url`. A path that starts with a slash is whole already."""
    router = call.new_router()
    for child in children:
        child.needs_mount = True
        for route in child.routes if call.evaluator.budget.has_steps() else ():
            call.evaluator.budget.steps_left -= 1
            whole = route.url if route.url.startswith("/") else "/".join(filter(None, (url.rstrip("/"), route.url)))
            middleware = [*around, *route.middleware]
            router.routes.append(dataclasses.replace(route, router=router, url=whole or url, middleware=middleware))
    return router


def page(
    call: CallSite,
    url: str | None,
    view: Value,
    children: Sequence[Router],
    guards: Sequence[Value] = (),
    name: str = "",
) -> Router:
    """Return a route and those inside it, to which its component is a layout. `url` is None for a mere layout."""
    url = url and _OPTIONAL_STEP.sub(r"(/\1)", url)
    inline = routers_among(call, [view])  # an element that holds routes is their layout
    component, wrappers = Shown() if inline else shown_by(call, view)
    inner, children = (url or "").removesuffix("*"), [*children, *inline]
    router = nested(call, inner, children, [*guards, *wrappers, *filter(None, [component])])
    has_index = any(route.url.strip("/") == inner.strip("/") for route in router.routes)
    is_known = component or (spelling(view) and last_name(view) not in _SHOWS_NO_PAGE and UNKNOWN_PART not in inner)
    if url is not None and is_known and not has_index and not inline:
        own = call.add(router, ["GET"], url, component or spelling(view), [*guards, *wrappers], name)
        router.routes = [own, *router.routes[:-1]]
    return router


def routers_among(call: CallSite, values: Iterable[Value]) -> list[Router]:
    """Return the routers among some elements and inside them, without reading any component."""
    ahead, seen = list(values), set()
    found = []
    while ahead and call.evaluator.budget.has_steps():
        value = ahead.pop()
        if isinstance(value, Router):
            found.append(value)
        elif isinstance(value, Record | Application) and value not in seen:
            seen.add(value)
            ahead += value.items if isinstance(value, Record) else value.arguments.items
    return found[::-1]


@dataclass(frozen=True)
class RouteObjects:
    """Reads a list such as `[{ path: "a", component: A, children: […] }]`."""

    views: tuple[str, ...]  # the keys that give the component
    guards: tuple[str, ...] = ()
    # Returns the routes that an object holds other than as its `children`.
    more_children: Callable[[CallSite, Mapping[str, Value]], list[Router]] = lambda call, fields: []

    def __call__(self, call: CallSite, listed: Value) -> list[Router]:
        known = call.evaluator.forced(listed)
        if isinstance(known, Application):  # `routes.filter(…)`, `setupLayouts(routes)`, or a wrapper around elements
            owner = known.callee.owner if isinstance(known.callee, Attribute) else None
            known = Record([owner, *known.arguments.items])
        if not isinstance(known, Record):
            return [known] if isinstance(known, Router) else []
        with call.evaluator.budget.nested(("routes", known)) as may_enter:
            if not may_enter:
                return []
            if known.fields:
                return [self._route(call, known.fields)]
            return [router for each in known.items for router in self(call, each)]

    def _route(self, call: CallSite, fields: Mapping[str, Value]) -> Router:
        evaluator = call.evaluator
        url = evaluator.text(fields["path"]) if "path" in fields else "" if "index" in fields else None
        view = next(filter(None, map(fields.get, self.views)), None)
        if isinstance(view, Record):  # named views
            view = view.fields.get("default")
        children = [*self(call, fields.get("children")), *self.more_children(call, fields)]
        guards = [each for key in self.guards for each in evaluator.flattened(fields.get(key))]
        return page(call, url, view, children, guards, name if isinstance(name := fields.get("name"), str) else "")
