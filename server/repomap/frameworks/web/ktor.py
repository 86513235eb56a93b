"""Ktor."""

from repomap.frameworks.call_site import CallSite, annotation_call
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import UNKNOWN_PART, Defined
from repomap.frameworks.rules import enters_block, for_names, for_verbs
from repomap.frameworks.values import ClassValue, Value, spelling


def _handler(call: CallSite, *verbs: str) -> Value:
    if not call.block or not (router := call.router()):
        return None
    return call.add(
        router, verbs or router.options.get("methods", ()), _resource(call) or call.text(0, "path"), call.block
    )


def _resource(call: CallSite) -> str:
    """Return the path in `get<Articles.Id>`: that of the class's `@Resource`, after those of the classes around it."""
    evaluator = call.evaluator
    if not isinstance(evaluator.forced(call.get(0)), Defined | ClassValue):
        return ""
    names, parts = spelling(call.get(0)).split("."), []
    for count in range(1, len(names) + 1):
        found = evaluator.lookup.type_named(names[:count], call.scope.path)
        value = found and evaluator.evaluated(found)
        marks = (
            [annotation_call(evaluator, call.framework, each, value.scope) for each in value.node.annotations]
            if value
            else []
        )
        parts.append(next((each.text(0).strip("/") for each in marks if each.name == "Resource"), UNKNOWN_PART))
    return "/".join(filter(None, parts))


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
