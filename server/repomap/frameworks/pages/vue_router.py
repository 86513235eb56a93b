"""Vue Router."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.pages.nesting import RouteObjects, nested
from repomap.frameworks.rules import for_names
from repomap.frameworks.values import Value

_OBJECTS = RouteObjects(("component", "components"), ("beforeEnter",))


def _router(call: CallSite) -> Value:
    return None if call.get("routes") is None else nested(call, "", _OBJECTS(call, call.get("routes")))


def _add_route(call: CallSite) -> Value:
    return nested(call, "", _OBJECTS(call, call.get(0))) if len(call.items) == 1 else None


VUE_ROUTER = Framework(
    "Vue Router",
    JAVASCRIPT,
    marks=(r"""vue-router["'][\s\S]*?(?:Router|\.addRoutes?)\(""",),
    calls={**for_names("createRouter VueRouter Router", _router), **for_names("addRoute addRoutes", _add_route)},
    in_browser=True,
)
