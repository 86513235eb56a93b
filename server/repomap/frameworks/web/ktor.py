"""Ktor."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.rules import enters_block, for_names, for_verbs
from repomap.frameworks.values import Value


def _handler(call: CallSite, *verbs: str) -> Value:
    if not call.block or not (router := call.router()):
        return None
    return call.add(router, verbs or router.options.get("methods", ()), call.text(0, "path"), call.block)


def _route(call: CallSite) -> Value:
    if not call.block or not (parent := call.router()):
        return None
    group = call.group(parent, call.text(0, "path") if call.name == "route" else "", methods=call.methods(1))
    call.enter(group, call.block)
    return group


KTOR = Framework(
    "Ktor",
    {"kotlin"},
    marks=(r"io\.ktor\.(?:server\.)?routing",),
    calls={
        **for_verbs(str.lower, lambda verb: lambda call: _handler(call, verb)),
        **for_names("webSocket sse", lambda call: _handler(call, "GET")),
        "handle": _handler,
        **for_names("routing route", _route),
        **for_names("authenticate rateLimit", enters_block),
    },
    implicit_router=True,
)
