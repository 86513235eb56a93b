"""Express. Koa's router and Hono spell routes alike, but for Hono's OpenAPI routes."""

import dataclasses
import re

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.model import ANY_METHOD
from repomap.frameworks.regex_paths import path_from_regex
from repomap.frameworks.rules import Adds, Creates, Groups, for_names, for_verbs, same_router
from repomap.frameworks.values import Application, Closure, Record, Registration, Value, last_name


def _route(call: CallSite, *verbs: str) -> Value:
    if not call.items or (isinstance(call.items[-1], Record) and call.items[-1].fields):  # a client's options
        return None
    if not (router := call.router()):
        return None
    if router.options.get("is_one_path"):
        for before in [each for each in router.routes if each.methods == [ANY_METHOD]]:  # `.all(check).get(show)`
            router.routes.remove(before)
            router.middleware += [*before.middleware[len(router.middleware) :], before.handler]
        call.add(router, verbs, "", call.items[-1], call.items[:-1])
        return router
    if isinstance(call.items[-1], str):
        return None
    is_named = len(call.items) > 2 and isinstance(call.items[1], str)
    added = (Adds(verbs, url=(1,), name=(0,)) if is_named else Adds(verbs))(call)
    if isinstance(added, Registration) and not verbs:
        added.may_decline = True  # `all` mostly checks something, and passes the request on
    return added and router


def _regexp(call: CallSite) -> Value:
    """Return a RegExp that can be a path as that path."""
    pattern = call.get(0)
    is_path = isinstance(pattern, str) and pattern.lstrip("^\\").startswith("/")
    return path_from_regex(call.text(0).replace("\\\\", "\\").replace("\\/", "/")) if is_path else None


def _on(call: CallSite) -> Value:
    """Add the route of Hono's `app.on("PUT", "/a", handler)`."""
    return Adds(methods=(0,), url=(1,))(call) and call.router() if call.methods(0) and call.items[2:] else None


def _openapi(call: CallSite) -> Value:
    """Add the route of Hono's `app.openapi(createRoute({ method, path }), handler)`."""
    if len(call.items) < 2 or not (router := call.router()):
        return None
    described = call.evaluator.forced(call.items[0])
    if isinstance(described, Application):  # createRoute returns what it is given
        described = call.evaluator.forced(next(iter(described.arguments.items), None))
    if not isinstance(described, Record) or "path" not in described.fields:
        return None
    options = dataclasses.replace(call, arguments=described)
    call.add(router, options.methods("method"), options.text("path"), call.items[1], options.values("middleware"))
    return router


def _one_path(call: CallSite) -> Value:
    """Open one path for `router.route("/a").get(handler)`, or mount the child of Hono's `app.route("/a", child)`."""
    if len(call.items) > 1:
        return _use(call)
    router = call.router()
    return router and call.group(router, call.text(0), is_one_path=True)


def _use(call: CallSite) -> Value:
    if not call.items or not (router := call.router()):
        return None
    first = call.values(0)
    has_prefix = len(call.items) > 1 and all(_is_path(call, each) for each in first)
    prefixes = call.texts(0) if has_prefix else [""]
    middleware: list[Value] = []
    has_mounted = False
    for each in call.items[has_prefix:]:
        children = [] if isinstance(each, Closure) else call.routers_in(each)
        for child in children:
            has_mounted = True
            for prefix in prefixes:
                call.mount(router, child, prefix, middleware)
        middleware += [] if children else [each]
    if not has_mounted and has_prefix and call.items[-1] is None:  # as from a loop over a folder
        call.mount_all(router, None, prefixes[0] if prefixes else "")
    elif not has_mounted and not has_prefix:
        router.middleware += middleware
    elif not has_mounted:
        router.path_middleware += [(prefix, each) for prefix in prefixes for each in middleware]
    return router


def _is_path(call: CallSite, value: Value) -> bool:
    is_named_so = re.search(r"(?i)(?:path|prefix|url|base|root)$", last_name(value))
    return bool(is_named_so) or isinstance(call.evaluator.forced(value), str)


def _prefix(call: CallSite) -> Value:
    if router := call.router():
        router.prefix = call.text(0)
    return router


EXPRESS = Framework(
    "Express",
    JAVASCRIPT,
    marks=(
        r"express[\"']",
        r"koa(?:[/-]router)?[\"']",
        r"hono[\"']",
        "@hono/zod-openapi",
        r"\.openapi\(\s*[\w.]+\s*,",
        r"outer\.(?:get|post|put|patch|delete|use|route)\(",
        r"app\.(?:get|post|put|patch|delete|use|route)\(\s*[\"'`]/",
        r"express-promise-router[\"']",
    ),
    calls={
        **for_names("express Koa Hono OpenAPIHono", Creates(("prefix",))),
        **for_names("Router PromiseRouter KoaRouter", Creates(("prefix",), is_part=True)),
        "RegExp": _regexp,
        "on": _on,
        "openapi": _openapi,
        **for_verbs(str.lower, lambda verb: lambda call: _route(call, verb)),
        "del": lambda call: _route(call, "DELETE"),
        "all": _route,
        "route": _one_path,
        "use": _use,
        "prefix": _prefix,
        "basePath": Groups(),
        **for_names("routes middleware", same_router),
    },
    router_types={"Express", "Application", "Router", "Hono", "OpenAPIHono"},
    router_names=r"app|server|\w*[rR]outer",
    first_match="router",
)
