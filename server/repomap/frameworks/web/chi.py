"""chi."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.rules import Adds, Groups, Mounts, for_names, for_verbs, uses_middleware
from repomap.frameworks.values import Value, spelling
from repomap.frameworks.web.net_http import handle


def _subrouter(call: CallSite) -> Value:
    if not call.items or not (parent := call.router()):
        return None
    group = call.group(parent, call.text(0) if call.name == "Route" else "")
    call.enter(group, call.items[-1])
    return group


CHI = Framework(
    "chi",
    {"go"},
    marks=("go-chi/chi",),
    calls={
        **for_names("NewRouter NewMux", lambda call: call.new_part() if spelling(call.receiver) == "chi" else None),
        **for_verbs(str.title, lambda verb: Adds((verb,))),
        **for_names("Handle HandleFunc", handle),
        **for_names("Method MethodFunc", Adds(methods=(0,), url=(1,))),
        **for_names("Route Group", _subrouter),
        "With": Groups(prefix=()),
        "Mount": Mounts((1,), (0,)),
        "Use": uses_middleware,
    },
    router_types={"chi.Router", "chi.Mux"},
    router_names=r"(?i)r|\w*(?:router|mux)",
)
