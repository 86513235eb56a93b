"""Go's net/http, gorilla/mux and httprouter."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import METHODS
from repomap.frameworks.rules import Adds, for_names, for_verbs, names_route, same_router, uses_middleware
from repomap.frameworks.values import Registration, Value, spelling


def handle(call: CallSite) -> Value:
    """Add the route of `mux.Handle("GET /a", handler)`.

    A router as the handler sees the whole path, unless a prefix is stripped.
    """
    if len(call.items) == 3 and call.methods(0):
        return Adds(methods=(0,), url=(1,))(call)
    is_conversion = len(call.items) == 1 and spelling(call.receiver) == "http"
    if not call.items or is_conversion or not (router := call.router()):
        return None
    if children := call.routers_in(call.items[-1]):
        for child in children if len(call.items) == 2 else ():  # under PathPrefix, the child's paths are whole
            call.mount(router, child)
        return router
    if len(call.items) == 1:  # after gorilla's Path or PathPrefix
        return call.add(router, router.options.get("methods", ()), router.options.get("rest", ""), call.items[0])
    method, _, url = call.text(0).rpartition(" ")
    is_subtree = url.endswith("/") and router.options.get("has_subtrees", True) and call.framework is NET_HTTP
    url = url + "{rest...}" * is_subtree
    return call.add(router, [method] if method in METHODS else router.options.get("methods", ()), url, call.items[1])


def _mux(call: CallSite) -> Value:
    if spelling(call.receiver) not in ("http", "mux", "httprouter"):
        return None
    router = call.new_router()
    router.options["has_subtrees"] = call.name == "NewServeMux"
    return router


def _strip_prefix(call: CallSite) -> Value:
    if not (children := call.routers_in(call.get(1))):
        return None
    router = call.new_router(call.text(0))
    call.mount(router, children[0])
    return router


def _path(call: CallSite) -> Value:
    parent = call.router()
    return parent and call.group(parent, call.text(0), rest="{rest...}" * (call.name == "PathPrefix"))


def _methods(call: CallSite) -> Value:
    methods = [method for at in range(len(call.items)) for method in call.methods(at)]
    if isinstance(call.receiver, Registration):
        call.receiver.methods = methods or call.receiver.methods
        return call.receiver
    parent = call.router()
    return parent and call.group(parent, methods=methods)


NET_HTTP = Framework(
    "net/http",
    {"go"},
    marks=(r"\.Handle(?:Func)?\(", "gorilla/mux", "julienschmidt/httprouter"),
    calls={
        **for_names("NewServeMux NewRouter New", _mux),
        **for_names("Handle HandleFunc Handler HandlerFunc", handle),
        **for_verbs(str.upper, lambda verb: Adds((verb,))),
        "StripPrefix": _strip_prefix,
        **for_names("Path PathPrefix", _path),
        "Methods": _methods,
        "Subrouter": same_router,
        "Name": names_route,
        "Use": uses_middleware,
    },
    router_types={"http.ServeMux", "mux.Router", "httprouter.Router"},
    router_names=r"(?i)http|r|\w*(?:router|mux)",
    router_attributes={"ServeHTTP"},
    keeps_trailing_slash=True,
)
