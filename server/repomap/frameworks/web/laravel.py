"""Laravel."""

import dataclasses
import re
from typing import cast

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.resources import action_of, singular
from repomap.frameworks.rules import for_names, for_verbs
from repomap.frameworks.values import Application, Record, Registration, Router, Value, last_name, truth_of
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
    group = call.group(parent)
    resource = _Resource(call, group, call.texts("only") if call.get("only") is not None else None)
    resource.left_out, resource.is_shallow = call.texts("except"), bool(truth_of(call.get("shallow")))
    group.options["resource"] = resource
    return resource.register()


@dataclasses.dataclass
class _Resource:
    """A resource's routes, which are made again after each option in the chain of calls."""

    call: CallSite
    group: Router
    only: list[str] | None
    left_out: list[str] = dataclasses.field(default_factory=list)
    is_shallow: bool = False
    added: list[str] = dataclasses.field(default_factory=list)  # to a singleton's actions
    parameters: dict[str, str] = dataclasses.field(default_factory=dict)

    def register(self) -> Router:
        call, is_single = self.call, self.call.name.lower().endswith("singleton")
        *outer, word = call.text(0).split(".")
        nested = "/".join([*(f"{each}/{self._parameter(each)}" for each in outer), word])
        actions = ["show", "edit", "update", *self.added] if is_single else list(_ACTIONS)
        left_out = [*self.left_out, *(("create", "edit") if call.name.startswith("api") else ())]
        self.group.routes = []
        for action, (verbs, tail) in _ACTIONS.items():
            if action in actions and action not in left_out and (self.only is None or action in self.only):
                is_top = self.is_shallow and "{}" in tail
                tail = tail.replace("{}", "" if is_single else self._parameter(word)).strip("/")
                url, name = (word, word) if is_top else (nested, call.text(0))
                call.add(self.group, verbs, f"{url}/{tail}".rstrip("/"), self._handler(action), name=f"{name}.{action}")
        return self.group

    def _parameter(self, word: str) -> str:
        word = word.rpartition("/")[2]
        return f"{{{self.parameters.get(word) or singular(word).replace('-', '_')}}}"

    def _handler(self, action: str) -> Value:
        if isinstance(controller := self.call.get(1), str):
            return controller_action(self.call, f"{controller}@{action}", None, self.group.options.get("namespace", ""))
        return controller_action(self.call, action, controller)


def _resource_option(call: CallSite) -> Value:
    if not isinstance(call.receiver, Router) or not (resource := call.receiver.options.get("resource")):
        return None
    given = call.get(0)
    match call.name:
        case "only":
            resource.only = call.evaluator.flattened(Record(call.items))
        case "except":
            resource.left_out = call.evaluator.flattened(Record(call.items))
        case "shallow":
            resource.is_shallow = truth_of(given) is not False
        case "parameters" if isinstance(given, Record):
            resource.parameters |= {word: call.evaluator.text(name) for word, name in given.fields.items()}
        case "creatable" | "destroyable":
            resource.added += ["create", "store", "destroy"] if call.name == "creatable" else ["destroy"]
    return cast(_Resource, resource).register()


def _with_routing(call: CallSite) -> Value:
    """Give the files of `withRouting(api: …, apiPrefix: "v2")` their prefix."""
    for file in call.values("api"):
        if router := _router_of_file(call, file):
            router.prefix = "api" if call.get("apiPrefix") is None else call.text("apiPrefix")
    return None


def _router_of_file(call: CallSite, file: Value) -> Router | None:
    """Return the router of a file that is named as `base_path("routes/admin.php")` or `__DIR__ . "/admin.php"`."""
    if not isinstance(file, Application) or not file.arguments.items:
        return None
    tail = call.evaluator.text(file.arguments.items[-1]).lstrip("./")
    path = only_closest(call.scope.path, call.evaluator.project.ending_with(tail))
    return call.evaluator.file_router(call.framework, path) if path else None


def _attribute(call: CallSite) -> Value:
    """Apply `prefix`, `name`, `middleware` or `controller` to a route, or to the group that follows."""
    values = call.evaluator.flattened(Record(call.items))
    if isinstance(route := call.receiver, Registration):
        route.name = call.text(0) if call.name == "name" else route.name
        route.middleware += values if call.name == "middleware" else []
        return route
    if isinstance(resource := call.receiver, Router) and "resource" in resource.options:
        resource.middleware += values if call.name == "middleware" else []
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
    if included := _router_of_file(call, call.items[-1]):
        call.mount(group, included).replaces_prefix = True
    else:
        call.enter(group, call.items[-1])
    return group


LARAVEL = Framework(
    "Laravel",
    {"php"},
    marks=("Route::", r"->withRouting\(", r"\$router->(?:get|post|group)\("),
    calls={
        **for_verbs(str.lower, lambda verb: lambda call: _route(call, verb)),
        **for_names("any match redirect", _route),
        "view": lambda call: _route(call, "GET"),
        **for_names("resource apiResource resources apiResources", _resource),
        **for_names("singleton apiSingleton singletons apiSingletons", _resource),
        **for_names("only except shallow parameters creatable destroyable", _resource_option),
        "withRouting": _with_routing,
        **for_names(
            "prefix name as middleware controller namespace domain where scopeBindings withoutMiddleware", _attribute
        ),
        "group": _group,
    },
    file_prefix=lambda path: "api" if f"/{path}".endswith("/routes/api.php") else "",
    first_match="router",
    constraints=r"->where|['\"]where['\"]|::pattern|domain",
)
