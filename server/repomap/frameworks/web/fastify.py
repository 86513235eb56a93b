"""Fastify."""

import re

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.rules import Adds, Creates, for_names, for_verbs, same_router
from repomap.frameworks.values import Application, Module, Record, Router, Value, last_name, spelling
from repomap.languages.workspace import folder_of, join

_HOOKS = ("preHandler", "onRequest", "preValidation")


def _register(call: CallSite) -> Value:
    if not (parent := call.router()):
        return None
    plugin = call.evaluator.forced(call.get(0))
    if "autoload" in spelling(call.get(0)).lower():
        _autoload(call, parent)
    elif isinstance(plugin, Application) and last_name(plugin) in ("fp", "fastifyPlugin") and plugin.arguments.items:
        call.enter(parent, plugin.arguments.items[0])  # such a plugin has no scope of its own, and so no prefix
    else:
        call.enter(call.group(parent, call.text("prefix")), plugin)
    return parent


def _autoload(call: CallSite, parent: Router) -> None:
    """Register each script below a folder, with the folders between as its prefix."""
    given, options = call.evaluator.forced(call.get("dir")), call.get("options")
    parts = [each for each in given.arguments.items if isinstance(each, str)] if isinstance(given, Application) else []
    folder = join(folder_of(call.scope.path), "/".join(parts))
    prefix = options.fields.get("prefix", "") if isinstance(options, Record) else ""
    for path, file in call.evaluator.project.files.items() if parts else ():
        if path.startswith(f"{folder}/") and file.language in JAVASCRIPT and file.role == "code":
            below = re.sub(r"/_", "/:", folder_of(path).removeprefix(folder))
            call.enter(call.group(parent, call.evaluator.text(prefix) + below), Module(path))


def _add_hook(call: CallSite) -> Value:
    if (router := call.router()) and call.text(0) in _HOOKS:
        router.middleware += call.items[1:]
    return router


FASTIFY = Framework(
    "Fastify",
    JAVASCRIPT,
    marks=(r"fastify[\"'/-]", r"fastify\.(?:get|post|put|patch|delete|route|register)\b"),
    calls={
        **for_names("fastify Fastify", Creates()),
        **for_verbs(str.lower, lambda verb: Adds((verb,), handler=("handler", -1), middleware=_HOOKS)),
        "all": Adds(handler=("handler", -1), middleware=_HOOKS),
        "route": Adds(methods=("method",), url=("url", "path"), handler=("handler",), middleware=_HOOKS),
        "register": _register,
        "addHook": _add_hook,
        "withTypeProvider": same_router,
    },
    router_types={"FastifyInstance"},
    router_names=r"fastify|app|server|instance",
)
