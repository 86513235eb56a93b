"""axum."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.rules import Mounts, for_names, for_verbs
from repomap.frameworks.values import Application, Attribute, Router, Value, last_name, spelling


def _method_router(call: CallSite, *verbs: str) -> Value:
    """Return the handlers by method that `get(handler)` starts and `.post(handler)` adds to."""
    is_chained = isinstance(call.receiver, Router)
    if len(call.items) != 1 or not (is_chained or call.receiver is None or last_name(call.receiver) == "routing"):
        return None
    router = call.receiver if isinstance(call.receiver, Router) else call.new_router()
    router.needs_mount = True
    call.add(router, verbs, "", call.items[0])
    return router


def wraps_routes(call: CallSite) -> Value:
    """Put a layer before the routes and mounts that its router has so far."""
    if not isinstance(router := call.receiver, Router) or not call.items:
        return None
    layers = _layers(call.items[0])
    for route in router.routes:
        route.middleware[:0] = layers
    for mount in router.mounts:
        mount.middleware[:0] = layers
    return router


def _layers(layer: Value) -> list[Value]:
    """Return the layers of a `ServiceBuilder`, the function in `from_fn(function)`, or else the layer."""
    if not isinstance(layer, Application):
        return [layer]
    if last_name(layer).startswith("from_fn"):
        return layer.arguments.items[-1:]
    if isinstance(layer.callee, Attribute) and isinstance(inner := layer.callee.owner, Application):
        added = (
            [each for item in layer.arguments.items for each in _layers(item)] if last_name(layer) == "layer" else []
        )
        return _layers(inner) + added
    return [] if spelling(layer).endswith("ServiceBuilder.new") else [layer]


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
