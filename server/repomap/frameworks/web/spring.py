"""Spring MVC and WebFlux: controllers, and the routes of a RouterFunction."""

import re

from repomap.frameworks.annotations import Controllers
from repomap.frameworks.call_site import CallSite
from repomap.frameworks.documents import openapi_operations
from repomap.frameworks.evaluation import Evaluator
from repomap.frameworks.framework import JVM, Framework
from repomap.frameworks.model import METHODS, UNKNOWN_PART
from repomap.frameworks.rules import for_names, for_verbs, same_router
from repomap.frameworks.values import Application, Attribute, ClassValue, Closure, Record, Router, Value, last_name

_PROPERTY = re.compile(r"\$\{[^:{}]*(?::/?([^{}]*))?\}")  # with its default


def _operation(evaluator: Evaluator, controller: ClassValue, method: Closure) -> tuple[list[str], str] | None:
    """Return the HTTP methods and path that an OpenAPI file gives a method of a generated interface like `PetsApi`."""
    if not any(base.endswith(("Api", "ApiDelegate")) for base in controller.node.bases):
        return None
    found = evaluator.once(openapi_operations).get(method.node.name)
    return ([found[0]], found[1]) if found else None


def _predicate(call: CallSite, value: Value) -> tuple[list[str], str]:
    """Return the methods and the path of a predicate such as `GET("/a").and(accept(JSON))`, or of a plain path."""
    ahead, methods, url = [value], [], ""
    for each in ahead:
        if isinstance(each, Application) and each.callee is not None:
            name, items = last_name(each), each.arguments.items
            methods += [name] * (name in METHODS)
            if items and (name in METHODS or name == "path"):
                url = call.evaluator.text(items[0])
            ahead += [each.callee.owner] if isinstance(each.callee, Attribute) else []
            ahead += items if name == "and" else []
        elif each is value and not isinstance(each, Closure):
            url = call.evaluator.text(each)
    return methods, url


def _builder(call: CallSite) -> Router | None:
    """Return the builder on which a call is made, or in Kotlin the one whose block it stands in."""
    known = call.scope.router if call.receiver is None else call.evaluator.forced(call.receiver)
    return known if isinstance(known, Router) and known.framework is call.framework else None


def _on_method(call: CallSite, verb: str) -> Value:
    is_predicate = len(call.items) == 1 and isinstance(call.evaluator.forced(call.items[0]), str)
    if is_predicate or not call.items or not (router := _builder(call)):
        return None
    call.add(router, [verb], _predicate(call, call.items[0])[1] if call.items[1:] else "", call.items[-1])
    return router


def _route(call: CallSite) -> Value:
    """Start a builder, or add the route of `route(GET("/a"), handler)`."""
    if not (router := _builder(call)) and call.receiver is not None and last_name(call.receiver) != "RouterFunctions":
        return None
    router = router or call.new_router()
    if len(call.items) == 2:
        call.add(router, *_predicate(call, call.items[0]), call.items[1])
    elif call.block:
        call.enter(router, call.block)
    return router


def _nest(call: CallSite) -> Value:
    if not call.items or (call.name == "path" and len(call.items) < 2):
        return None
    is_infix = len(call.items) == 1  # Kotlin's "/a".nest { }
    router = (call.scope.router if is_infix else _builder(call)) or call.new_router()
    group = call.group(router, _predicate(call, call.receiver if is_infix else call.items[0])[1])
    inner = call.evaluator.invoke(call.block, Record([group]), call.scope, group) if call.block else call.items[-1]
    call.mount_all(group, inner, "")
    return router


def _and(call: CallSite) -> Value:
    if router := _builder(call):
        call.mount_all(router, call.get(0), "")
    return router


SPRING = Framework(
    "Spring",
    JVM,
    marks=(
        r"@(?:Request|Get|Post|Put|Patch|Delete)Mapping\b",
        r"@(?:Rest)?Controller\b",
        r"\bRouterFunction",
        r"function\.(?:server\.)?(?:coR|r)outer\b",
    ),
    calls={
        **for_verbs(str.upper, lambda verb: lambda call: _on_method(call, verb)),
        **for_names("route andRoute router coRouter", _route),
        **for_names("path nest andNest", _nest),
        **for_names("and andOther add", _and),
        "build": same_router,
    },
    classes=Controllers(
        prefixes={"RequestMapping", "HttpExchange"},
        verbs={f"{verb.title()}{end}": verb for verb in METHODS for end in ("Mapping", "Exchange")},
        paths={"RequestMapping", "HttpExchange"},
        url=(0, "value", "path", "url"),
        contracts={"HttpExchange", *(f"{verb.title()}Exchange" for verb in METHODS)},
        middleware={"PreAuthorize", "Secured", "RolesAllowed"},
        clients={"FeignClient"},
        spell=lambda url, controller, action: [_PROPERTY.sub(lambda found: found[1] or UNKNOWN_PART, url)],
        serving={"RestController", "Controller"},
        unmarked=_operation,
    ),
)
