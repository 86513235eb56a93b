"""Fastify."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.rules import Adds, Creates, for_names, for_verbs, same_router
from repomap.frameworks.values import Application, Value, last_name

_HOOKS = ("preHandler", "onRequest", "preValidation")


def _register(call: CallSite) -> Value:
    if not (parent := call.router()):
        return None
    plugin = call.evaluator.forced(call.get(0))
    if isinstance(plugin, Application) and last_name(plugin) in ("fp", "fastifyPlugin") and plugin.arguments.items:
        call.enter(parent, plugin.arguments.items[0])  # such a plugin has no scope of its own, and so no prefix
    else:
        call.enter(call.group(parent, call.text("prefix")), plugin)
    return parent


FASTIFY = Framework(
    "Fastify",
    JAVASCRIPT,
    marks=(r"fastify[\"']", r"fastify\.(?:get|post|put|patch|delete|route|register)\b"),
    calls={
        **for_names("fastify Fastify", Creates()),
        **for_verbs(str.lower, lambda verb: Adds((verb,), handler=("handler", -1), middleware=_HOOKS)),
        "all": Adds(handler=("handler", -1), middleware=_HOOKS),
        "route": Adds(methods=("method",), url=("url", "path"), handler=("handler",), middleware=_HOOKS),
        "register": _register,
        "withTypeProvider": same_router,
    },
    router_types={"FastifyInstance"},
    router_names=r"fastify|app|server|instance",
)
