"""Actix Web. Rocket's attributes are the same."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.rules import Mounts, for_names, for_verbs
from repomap.frameworks.values import Closure, Router, Value, last_name
from repomap.frameworks.web.axum import wraps_routes


def _verb(call: CallSite, *verbs: str) -> Value:
    """Read an HTTP method: `#[get("/a")]` on a handler, `web::get()`, or `.get(handler)` on a resource."""
    if isinstance(call.decorated, Closure):
        router = call.evaluator.shared_router(call.framework, call.decorated.node)
        return call.add(router, verbs or call.methods("method"), call.text(0).partition("?")[0], call.decorated)
    if isinstance(call.receiver, Router) and call.items:
        call.add(call.receiver, verbs, "", call.items[0])
        return call.receiver
    if call.items or not (call.receiver is None or last_name(call.receiver) == "web"):
        return None
    router = call.new_router()
    router.options["methods"], router.needs_mount = verbs, True
    return router


def _to(call: CallSite) -> Value:
    if not isinstance(router := call.receiver, Router):
        return None
    call.add(router, router.options.get("methods", ()), "", call.get(0))
    return router


def _route(call: CallSite) -> Value:
    if call.decorated or not call.items:
        return _verb(call)
    return Mounts((-1,), (0,) if len(call.items) == 2 else ())(call)


def _scope(call: CallSite) -> Value:
    is_ours = call.receiver is None or last_name(call.receiver) == "web"
    return call.new_router(next(iter(call.texts(0)), "")) if is_ours else None


def _configure(call: CallSite) -> Value:
    if router := call.router():
        call.enter(router, call.get(0))
    return router


ACTIX = Framework(
    "Actix Web",
    {"rust"},
    marks=("actix_web", "rocket::", r"#\[(?:get|post|put|patch|delete)\(\""),
    calls={
        "new": lambda call: call.new_router() if last_name(call.receiver) == "App" else None,
        **for_names("build custom", lambda call: call.new_router() if last_name(call.receiver) == "rocket" else None),
        **for_verbs(str.lower, lambda verb: lambda call: _verb(call, verb)),
        **for_names("scope resource", _scope),
        "to": _to,
        "route": _route,
        "service": Mounts((0,)),
        "mount": Mounts((1,), (0,)),
        "configure": _configure,
        "wrap": wraps_routes,
    },
    router_types={"ServiceConfig", "Scope"},
)
