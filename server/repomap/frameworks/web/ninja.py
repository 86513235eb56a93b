"""Django Ninja. Django's rules mount its `api.urls`."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.dotted_names import definition_named
from repomap.frameworks.framework import Framework
from repomap.frameworks.rules import Adds, decorators, for_names, for_verbs
from repomap.frameworks.values import Record, Reference, Registration, Value, last_name


def _auth(call: CallSite) -> list[Value]:
    return [each for each in call.values("auth") if last_name(each) != "None"]


def _router(call: CallSite) -> Value:
    router = call.new_part() if call.name == "Router" else call.new_router()
    router.middleware += _auth(call)
    if call.name != "Router":
        router.name_prefix = (call.text("urls_namespace") or f"api-{call.text('version') or '1.0.0'}") + ":"
    return router


def _operation(call: CallSite, *verbs: str) -> Value:
    if not call.decorated:
        return None
    url = (0, "path") if verbs else (1, "path")
    route = Adds(verbs, () if verbs else (0, "methods"), url, name=("url_name",))(call)
    if isinstance(route, Registration):
        route.name = route.name or last_name(route.handler)
        route.middleware = route.middleware if call.get("auth") is None else _auth(call)
    return route


def _add_router(call: CallSite) -> Value:
    if not (parent := call.router()):
        return None
    child = call.get(1, "router")
    if isinstance(child, str):  # "events.api.router"
        found = definition_named(call.evaluator.project, child, call.scope.path)
        child = Reference(found[0], child.rpartition(".")[2]) if found else Record()
    call.mount_all(parent, child, call.text(0, "prefix"), _auth(call))
    return parent


NINJA = Framework(
    "Django Ninja",
    {"python"},
    marks=(r"from ninja(?:_extra)?\b", r"import ninja\b"),
    calls={
        **for_names("NinjaAPI NinjaExtraAPI Router", _router),
        **for_verbs(str.lower, lambda verb: lambda call: _operation(call, verb)),
        "api_operation": _operation,
        "add_router": _add_router,
    },
    router_types={"NinjaAPI"},
    router_attributes={"urls"},
    guards=decorators,
    keeps_trailing_slash=True,
)
