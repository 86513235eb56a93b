"""Angular's router."""

from collections.abc import Mapping

from repomap.frameworks.call_site import CallSite, annotation_call
from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.model import Defined
from repomap.frameworks.pages.components import lazily_imported
from repomap.frameworks.pages.nesting import RouteObjects, nested
from repomap.frameworks.rules import for_names
from repomap.frameworks.values import ClassValue, Closure, Router, Value, last_name


def _loaded_children(call: CallSite, fields: Mapping[str, Value]) -> list[Router]:
    """Return the routes of `loadChildren`, which gives a list of them or a module."""
    loader = fields.get("loadChildren")
    loaded = lazily_imported(call, loader) if isinstance(loader, Closure) else None
    return _OBJECTS(call, loaded) or _routers_of_module(call, loaded, depth=2)


def _routers_of_module(call: CallSite, module: Value, depth: int) -> list[Router]:
    """Return the routes that a module imports, itself or through its routing module."""
    known = call.evaluator.forced(module)
    if isinstance(known, Router):
        return [known]
    declared = call.evaluator.evaluated(known) if isinstance(known, Defined) and depth else known
    if not isinstance(declared, ClassValue) or not depth:
        return []
    marks = (
        annotation_call(call.evaluator, call.framework, each, declared.scope) for each in declared.node.annotations
    )
    imported = (each for mark in marks if mark.name == "NgModule" for each in mark.values("imports"))
    return [router for each in imported for router in _routers_of_module(call, each, depth - 1)]


_OBJECTS = RouteObjects(("component", "loadComponent"), ("canMatch", "canActivate"), _loaded_children)


def _router(call: CallSite) -> Value:
    if call.name != "provideRouter" and last_name(call.receiver) != "RouterModule":
        return None
    router = call.evaluator.shared_router(call.framework, (call.scope.path, call.line))  # a decorator is read twice
    if not router.options:
        router.options["is_read"] = True
        whole = nested(call, "", _OBJECTS(call, call.get(0)))
        router.routes, whole.routes = whole.routes, []
    return router


ANGULAR = Framework(
    "Angular",
    JAVASCRIPT,
    marks=(r"RouterModule\.for(?:Root|Child)\(", r"provideRouter\("),
    calls=for_names("forRoot forChild provideRouter", _router),
    in_browser=True,
)
