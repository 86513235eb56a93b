"""Phoenix."""

import re

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import Defined
from repomap.frameworks.resources import action_of, chosen_actions
from repomap.frameworks.rules import for_names, for_verbs, uses_middleware
from repomap.frameworks.values import Attribute, Reference, Router, Value, last_name, spelling

_ACTIONS = {
    "index": (["GET"], ""),
    "edit": (["GET"], ":id/edit"),
    "new": (["GET"], "new"),
    "show": (["GET"], ":id"),
    "create": (["POST"], ""),
    "update": (["PATCH", "PUT"], ":id"),
    "delete": (["DELETE"], ":id"),
}


def _action(call: CallSite, router: Router, action: str) -> Defined | None:
    return action_of(call, [*router.options.get("alias", []), *spelling(call.get(1)).split(".")], action)


def _route(call: CallSite, verb: str) -> Value:
    if not call.items or not (router := call.router()):
        return None
    handler = call.block or _action(call, router, "mount" if call.name == "live" else call.text(2))
    return call.add(router, [verb], call.text(0), handler or spelling(call.get(1)))


def _resources(call: CallSite) -> Value:
    if len(call.items) < 2 or not (parent := call.router()):
        return None
    is_single, key = call.get("singleton") is not None, call.text("param") or "id"
    group = call.group(parent, call.text(0))
    for action in chosen_actions(call, list(_ACTIONS)[is_single:]):
        verbs, tail = _ACTIONS[action]
        call.add(group, verbs, tail.replace(":id", "" if is_single else f":{key}"), _action(call, group, action))
    name = re.sub(r"(?<=.)(?=[A-Z])", "_", last_name(call.get(1)).removesuffix("Controller")).lower()
    call.enter(group if is_single else call.group(group, f":{call.text('name') or name}_{key}"), call.block)
    return group


def _scope(call: CallSite) -> Value:
    if not call.block or not (parent := call.router()):
        return None
    names = (spelling(each) for each in (*call.items, call.get("alias")) if isinstance(each, Reference | Attribute))
    alias = [
        *parent.options.get("alias", []),
        *(part for name in names if name[:1].isupper() for part in name.split(".")),
    ]
    urls = [each for each in call.values("path", 0) if isinstance(each, str)]  # several, if a `for` gives them
    for url in urls or [""]:
        call.enter(call.group(parent, url, alias=alias), call.block)
    return parent


def _forward(call: CallSite) -> Value:
    if len(call.items) < 2 or not (router := call.router()):
        return None
    return call.add(router, [], f"{call.text(0).rstrip('/')}/*rest", _action(call, router, "call") or call.get(1))


PHOENIX = Framework(
    "Phoenix",
    {"elixir"},
    marks=(r", :router\b", r"use (?:Phoenix|Plug)\.Router"),
    calls={
        **for_verbs(str.lower, lambda verb: lambda call: _route(call, verb)),
        "live": lambda call: _route(call, "GET"),
        "forward": _forward,
        "resources": _resources,
        "scope": _scope,
        **for_names("pipe_through", uses_middleware),
    },
    implicit_router=True,
)
