"""FastAPI, and Starlette under it."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.rules import Adds, Mounts, decorators, for_names, for_verbs
from repomap.frameworks.values import Application, Registration, Value, last_name

_URL = (0, "path")


def _dependencies(call: CallSite) -> list[Value]:
    """Return the functions in `dependencies=[Depends(function)]`."""
    given = call.values("dependencies")
    return [item for each in given if isinstance(each, Application) for item in each.arguments.items[:1]]


def _router(call: CallSite) -> Value:
    router = (call.new_part if call.name == "APIRouter" else call.new_router)(call.text("prefix"))
    router.middleware += _dependencies(call)
    for child in call.routers_in(call.get("routes")):
        call.mount(router, child)
    return router


def _route(call: CallSite, verb: str = "GET") -> Value:
    route = Adds((verb,), ("methods",), _URL, (1, "endpoint"), name=("name",))(call)
    if isinstance(route, Registration):
        route.name = route.name or last_name(route.handler)
        route.middleware += _dependencies(call)
    return route


def _include(call: CallSite) -> Value:
    if parent := call.router():
        call.mount_all(parent, call.get(0, "router"), call.text("prefix"), _dependencies(call))
    return parent


def _listed_route(call: CallSite) -> Value:
    router, endpoint = call.new_router(), call.get(1, "endpoint")
    call.add(router, call.methods("methods"), call.text(*_URL), endpoint, name=call.text("name") or last_name(endpoint))
    return router


def _listed_mount(call: CallSite) -> Value:
    router = call.new_router(call.text(*_URL))
    for child in call.routers_in(call.get("routes", "app", 1)):
        call.mount(router, child)
    return router


def _add_middleware(call: CallSite) -> Value:
    if router := call.router():
        router.middleware += call.items[:1]
    return router


FASTAPI = Framework(
    "FastAPI",
    {"python"},
    marks=(
        "from fastapi",
        "import fastapi",
        "from starlette",
        r"\.include_router\(",
        r"@\w+\.(?:get|post|put|patch|delete)\(\s*[\"']/",
        r"@\w*router\w*\.(?:get|post|put|patch|delete)\(",
    ),
    calls={
        **for_names("FastAPI APIRouter Starlette Router", _router),
        **for_verbs(str.lower, lambda verb: lambda call: _route(call, verb) if call.decorated else None),
        **for_names("api_route add_api_route route add_route websocket", _route),
        "include_router": _include,
        "add_middleware": _add_middleware,
        "mount": Mounts((1, "app"), _URL),
        **for_names("Route WebSocketRoute APIRoute", _listed_route),
        "Mount": _listed_mount,
    },
    router_types={"FastAPI", "APIRouter", "Starlette"},
    router_names=r"(?i)\w*(?:app|application|router|routes|api)",
    router_attributes={"routes", "router"},
    guards=decorators,
    keeps_trailing_slash=True,
    first_match="router",
)
