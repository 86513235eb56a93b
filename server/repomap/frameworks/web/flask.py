"""Flask, with Flask-RESTful and Flask-RESTX. Quart and Sanic spell routes alike."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.rules import Adds, Creates, Mounts, decorators, for_names, for_verbs
from repomap.frameworks.values import ClassValue, Registration, Value, last_name


def _route(call: CallSite, verb: str = "GET") -> Value:
    handler = call.decorated or call.get("view_func", 2)
    is_class = isinstance(handler, ClassValue) or last_name(handler) == "as_view"
    verbs = () if is_class else (verb,)
    route = Adds(verbs, ("methods",), (0, "rule"), ("view_func", 2), name=("endpoint", 1))(call)
    if isinstance(route, Registration) and not route.name:
        route.name = last_name(handler)
    return route


def _blueprint(call: CallSite) -> Value:
    router = call.new_part(call.text("url_prefix"))
    router.name_prefix = f"{call.text(0, 'name')}."
    return router


def _api(call: CallSite) -> Value:
    parents, prefix = call.routers_in(call.get(0, "app")), call.text("prefix")
    return call.group(parents[0], prefix) if parents else call.new_router(prefix)


def _namespace(call: CallSite) -> Value:
    prefix = call.text("path") or call.text(0, "name")
    parent = call.router() if call.name == "namespace" else None
    return call.group(parent, prefix) if parent else call.new_router(prefix)


def _add_resource(call: CallSite) -> Value:
    if router := call.router():
        for url in call.items[1:]:
            call.add(router, [], call.evaluator.text(url), call.get(0))
    return router


def _before_request(call: CallSite) -> Value:
    if router := call.router():
        router.middleware.append(call.decorated or call.get(0))
    return router


FLASK = Framework(
    "Flask",
    {"python"},
    marks=(
        "from flask",
        "import flask",
        "from quart",
        "from sanic",
        r"@[\w.]+\.route\(",
        r"\.(?:add_url_rule|add_resource|register_blueprint)\(",
    ),
    calls={
        **for_names("Flask Quart Sanic", Creates()),
        "Blueprint": _blueprint,
        **for_names("route add_url_rule", _route),
        **for_verbs(str.lower, lambda verb: lambda call: _route(call, verb) if call.decorated else None),
        "register_blueprint": Mounts((0,), ("url_prefix",), replaces_prefix=True),
        "before_request": _before_request,
        "Api": _api,
        **for_names("Namespace namespace", _namespace),
        "add_namespace": Mounts((0,), ("path", 1), replaces_prefix=True),
        "add_resource": _add_resource,
    },
    router_types={"Flask", "Blueprint", "Api"},
    router_names=r"(?i)\w*(?:app|bp|blueprint|api)",
    guards=decorators,
    keeps_trailing_slash=True,
)
