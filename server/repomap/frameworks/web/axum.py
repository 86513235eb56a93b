"""axum."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.rules import Mounts, for_names, for_verbs
from repomap.frameworks.values import Application, Router, Value, last_name


def _method_router(call: CallSite, *verbs: str) -> Value:
    """`get(handler)`, or `.post(handler)` on its result."""
    is_chained = isinstance(call.receiver, Router)
    if len(call.items) != 1 or not (is_chained or call.receiver is None or last_name(call.receiver) == "routing"):
        return None
    router = call.receiver if isinstance(call.receiver, Router) else call.new_router()
    router.needs_mount = True
    call.add(router, verbs, "", call.items[0])
    return router


def wraps_routes(call: CallSite) -> Value:
    """A layer wraps what has been added before it."""
    if not isinstance(router := call.receiver, Router) or not call.items:
        return None
    layer = call.items[0]
    if isinstance(layer, Application) and last_name(layer).startswith("from_fn") and layer.arguments.items:
        layer = layer.arguments.items[-1]
    for route in router.routes:
        route.middleware.insert(0, layer)
    for mount in router.mounts:
        mount.middleware.insert(0, layer)
    return router


AXUM = Framework(
    "axum",
    {"rust"},
    marks=(r"axum::", r"Router::new\(\)"),
    calls={
        "new": lambda call: call.new_router() if last_name(call.receiver).endswith("Router") else None,
        **for_verbs(str.lower, lambda verb: lambda call: _method_router(call, verb)),
        "any": _method_router,
        **for_names("route nest nest_service", Mounts((1,), (0,))),
        "merge": Mounts((0,)),
        **for_names("layer route_layer", wraps_routes),
    },
    router_types={"Router"},
)
