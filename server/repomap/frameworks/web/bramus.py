"""bramus/router, whose paths are regular expressions."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.regex_paths import alternatives, path_from_regex
from repomap.frameworks.rules import for_names, for_verbs
from repomap.frameworks.values import Application, Router, Value, last_name
from repomap.frameworks.web.laravel import controller_action


def _router(call: CallSite) -> Router | None:
    """Return the router of a call on `$router`, which inside `mount` adds below that path."""
    name = call.receiver.variable if isinstance(call.receiver, Application) else last_name(call.receiver)
    return call.enclosing_router() if "router" in name.lower() else None


def _route(call: CallSite, *verbs: str) -> Value:
    at = int(call.name == "match")
    if len(call.items) != at + 2 or not (router := _router(call)):
        return None
    methods, handler = call.text(0).split("|") if at else verbs, controller_action(call, call.get(-1))
    for pattern in alternatives(call.text(at)):
        call.add(router, methods, path_from_regex(pattern), handler)
    return router


def _mount(call: CallSite) -> Value:
    if not call.block or not (parent := _router(call)):
        return None
    call.enter(call.group(parent, path_from_regex(call.text(0))), call.block)
    return parent


BRAMUS = Framework(
    "bramus/router",
    {"php"},
    marks=(r"Bramus\\Router",),
    calls={
        **for_verbs(str.lower, lambda verb: lambda call: _route(call, verb)),
        **for_names("all match", _route),
        "mount": _mount,
    },
)
