"""Laravel."""

import dataclasses
import re

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.resources import action_of, chosen_actions, singular
from repomap.frameworks.rules import for_names, for_verbs
from repomap.frameworks.values import Application, Record, Registration, Router, Value, last_name
from repomap.languages.workspace import only_closest

_ACTIONS = {
    "index": (["GET"], ""),
    "create": (["GET"], "create"),
    "store": (["POST"], ""),
    "show": (["GET"], "{}"),
    "edit": (["GET"], "{}/edit"),
    "update": (["PUT", "PATCH"], "{}"),
    "destroy": (["DELETE"], "{}"),
}


def controller_action(call: CallSite, handler: Value, controller: Value = None, namespace: str = "") -> Value:
    """Return what `[Controller::class, "show"]`, `"Controller@show"` or `"Controller:show"` names."""
    lookup = call.evaluator.lookup
    if isinstance(handler, Record):
        handler = handler.fields.get("uses", handler)
    if isinstance(handler, Record) and len(handler.items) == 2:
        controller, handler = handler.items
    elif isinstance(handler, Application) and handler.callee is None:  # Controller::class . ":show"
        controller, handler = handler.arguments.items[0], call.evaluator.text(handler.arguments.items[-1]).lstrip(":@")
    if not isinstance(handler, str):
        return handler
    name, _, action = re.sub("::?", "@", handler).rpartition("@")
    if name or controller is None:
        parts = list(filter(None, (name or action).split("\\")))
        spellings = ([*namespace.split("\\"), *parts], parts, parts[-1:]) if parts else ()
        return next(filter(None, (action_of(call, each, action) for each in spellings)), handler)
    owner = lookup.handler(controller)
    return owner and (lookup.member(owner, action) or owner)


def _router(call: CallSite) -> Router | None:
    if isinstance(call.receiver, Router):
        return call.receiver
    return call.enclosing_router() if last_name(call.receiver) in ("Route", "$router") else None


def _route(call: CallSite, *verbs: str) -> Value:
    if not (router := _router(call)):
        return None
    at = int(call.name == "match")
    options = router.options
    handler = controller_action(call, call.get(at + 1), options.get("controller"), options.get("namespace", ""))
    handler = call.name if call.name in ("view", "redirect") else handler
    verbs = tuple(call.methods(0)) if at else verbs
    return call.add(router, verbs, call.text(at), handler, call.values("middleware"), call.text("as"))


def _resource(call: CallSite) -> Value:
    if not (parent := _router(call)):
        return None
    if isinstance(several := call.get(0), Record):  # Route::resources(["photos" => PhotoController::class])
        for pair in several.fields.items():
            _resource(dataclasses.replace(call, name=call.name.removesuffix("s"), arguments=Record(list(pair))))
        return parent
    *outer, word = call.text(0).split(".")
    url = "/".join([*(f"{each}/{{{singular(each)}}}" for each in outer), word])
    group = call.group(parent, url, actions={})
    key = singular(word.rpartition("/")[2]).replace("-", "_")
    for action in chosen_actions(call, list(_ACTIONS)):
        if call.name == "resource" or action not in ("create", "edit"):
            verbs, tail = _ACTIONS[action]
            handler = controller_action(call, action, call.get(1))
            if isinstance(call.get(1), str):
                handler = controller_action(call, f"{call.text(1)}@{action}", None, parent.options.get("namespace", ""))
            route = call.add(group, verbs, tail.replace("{}", f"{{{key}}}"), handler, name=f"{call.text(0)}.{action}")
            group.options["actions"][route] = action
    return group


def _restrict(call: CallSite) -> Value:
    """Drop the routes of a resource that `->only([…])` or `->except([…])` leaves out."""
    if not isinstance(group := call.receiver, Router) or "actions" not in group.options:
        return None
    named = call.evaluator.flattened(Record(call.items))
    group.routes = [each for each in group.routes if (group.options["actions"][each] in named) == (call.name == "only")]
    return group


def _attribute(call: CallSite) -> Value:
    """Apply `prefix`, `name`, `middleware` or `controller` to a route, or to the group that follows."""
    values = call.evaluator.flattened(Record(call.items))
    if isinstance(route := call.receiver, Registration):
        route.name = call.text(0) if call.name == "name" else route.name
        route.middleware += values if call.name == "middleware" else []
        return route
    if isinstance(resource := call.receiver, Router) and "actions" in resource.options:
        for route in resource.routes:
            route.middleware += values if call.name == "middleware" else []
        return resource
    if not (parent := _router(call)):
        return None
    group = call.group(parent, call.text(0) if call.name == "prefix" else "")
    group.name_prefix = call.text(0) if call.name in ("name", "as") else ""
    group.middleware += values if call.name == "middleware" else []
    if call.name == "controller":
        group.options["controller"] = call.get(0)
    if call.name == "namespace":
        group.options["namespace"] = f"{group.options.get('namespace', '')}\\{call.text(0)}"
    return group


def _group(call: CallSite) -> Value:
    if not call.items or not (parent := _router(call)):
        return None
    group = call.group(parent, call.text("prefix"))
    group.name_prefix, group.middleware = call.text("as"), call.values("middleware")
    group.options["namespace"] = f"{group.options.get('namespace', '')}\\{call.text('namespace')}"
    if isinstance(file := call.items[-1], Application) and file.arguments.items:  # base_path("routes/admin.php")
        tail = call.evaluator.text(file.arguments.items[-1]).lstrip("./")
        if path := only_closest(call.scope.path, call.evaluator.project.ending_with(tail)):
            call.mount(group, call.evaluator.file_router(call.framework, path)).replaces_prefix = True
    else:
        call.enter(group, call.items[-1])
    return group


LARAVEL = Framework(
    "Laravel",
    {"php"},
    marks=("Route::", r"\$router->(?:get|post|group)\("),
    calls={
        **for_verbs(str.lower, lambda verb: lambda call: _route(call, verb)),
        **for_names("any match redirect", _route),
        "view": lambda call: _route(call, "GET"),
        **for_names("resource apiResource resources apiResources", _resource),
        **for_names("only except", _restrict),
        **for_names(
            "prefix name as middleware controller namespace domain where scopeBindings withoutMiddleware", _attribute
        ),
        "group": _group,
    },
    file_prefix=lambda path: "api" if f"/{path}".endswith("/routes/api.php") else "",
)
