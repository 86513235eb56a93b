"""Slim."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.rules import for_verbs, names_route
from repomap.frameworks.values import Registration, Router, Value
from repomap.frameworks.web.laravel import controller_action


def _router(call: CallSite) -> Router | None:
    is_group = call.scope.router and call.receiver is call.scope.variables.get("$this", call.receiver)
    return call.receiver if isinstance(call.receiver, Router) else call.scope.router if is_group else call.router()


def _route(call: CallSite, *verbs: str) -> Value:
    at = int(call.name == "map")
    if len(call.items) != at + 2 or not (router := _router(call)):
        return None
    return call.add(router, call.methods(0) if at else verbs, call.text(at), controller_action(call, call.get(-1)))


def _group(call: CallSite) -> Value:
    if not call.block or not (parent := _router(call)):
        return None
    group = call.group(parent, call.text(0))
    call.enter(group, call.block)
    return group


def _add(call: CallSite) -> Value:
    """Middleware is added after the routes that it wraps."""
    target = call.receiver
    for route in [target] if isinstance(target, Registration) else target.routes if isinstance(target, Router) else ():
        route.middleware[:0] = call.items
    return target if isinstance(target, Registration | Router) else None


SLIM = Framework(
    "Slim",
    {"php"},
    marks=(r"\$app->(?:get|post|put|patch|delete|any|map|group)\(\s*[\"'\[]",),
    calls={
        **for_verbs(str.lower, lambda verb: lambda call: _route(call, verb)),
        "any": _route,
        "map": _route,
        "group": _group,
        "add": _add,
        "App": lambda call: call.new_router(),
        "setName": names_route,
    },
    router_types={"App", "RouteCollectorProxy"},
    router_names=r"\$app",
)
