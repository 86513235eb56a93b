"""Laravel."""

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


def controller_action(call: CallSite, handler: Value, controller: Value = None) -> Value:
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
        return action_of(call, parts, action) or action_of(call, parts[-1:], action) if parts else None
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
    handler = None if call.name in ("view", "redirect") else call.get(at + 1)
    handler = controller_action(call, handler, router.options.get("controller"))
    return call.add(router, call.methods(0) if at else verbs, call.text(at), handler, name=call.text("as"))


def _resource(call: CallSite) -> Value:
    if not (parent := _router(call)):
        return None
    *outer, word = call.text(0).split(".")
    url = "/".join([*(f"{each}/{{{singular(each)}}}" for each in outer), word])
    group = call.group(parent, url, actions={})
    key = singular(word.rpartition("/")[2]).replace("-", "_")
    for action in chosen_actions(call, list(_ACTIONS)):
        if call.name == "resource" or action not in ("create", "edit"):
            verbs, tail = _ACTIONS[action]
            handler = controller_action(call, action, call.get(1))
            if isinstance(call.get(1), str):
                handler = controller_action(call, f"{call.text(1)}@{action}")
            route = call.add(group, verbs, tail.replace("{}", f"{{{key}}}"), handler, name=f"{call.text(0)}.{action}")
            group.options["actions"][route] = action
    return group


def _restrict(call: CallSite) -> Value:
    """`->only([…])` and `->except([…])` on a resource."""
    if not isinstance(group := call.receiver, Router) or "actions" not in group.options:
        return None
    named = call.evaluator.flattened(Record(call.items))
    group.routes = [each for each in group.routes if (group.options["actions"][each] in named) == (call.name == "only")]
    return group


def _attribute(call: CallSite) -> Value:
    """`prefix`, `name`, `middleware` and `controller`: on a route, or for the group that follows."""
    values = call.evaluator.flattened(Record(call.items))
    if isinstance(route := call.receiver, Registration):
        route.name = call.text(0) if call.name == "name" else route.name
        route.middleware += values if call.name == "middleware" else []
        return route
    if not (parent := _router(call)):
        return None
    group = call.group(parent, call.text(0) if call.name == "prefix" else "")
    group.name_prefix = call.text(0) if call.name in ("name", "as") else ""
    group.middleware += values if call.name == "middleware" else []
    if call.name == "controller":
        group.options["controller"] = call.get(0)
    return group


def _group(call: CallSite) -> Value:
    if not call.items or not (parent := _router(call)):
        return None
    group = call.group(parent, call.text("prefix"))
    group.name_prefix, group.middleware = call.text("as"), call.values("middleware")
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
    marks=("Route::",),
    calls={
        **for_verbs(str.lower, lambda verb: lambda call: _route(call, verb)),
        **for_names("any match redirect", _route),
        "view": lambda call: _route(call, "GET"),
        **for_names("resource apiResource", _resource),
        **for_names("only except", _restrict),
        **for_names("prefix name as middleware controller namespace domain", _attribute),
        "group": _group,
    },
    file_prefix=lambda path: "api" if f"/{path}".endswith("/routes/api.php") else "",
)
