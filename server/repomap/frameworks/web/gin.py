"""Gin and Echo, which differ in where the handler stands. Fiber follows Gin."""

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.rules import Adds, Groups, for_names, for_verbs, uses_middleware
from repomap.frameworks.values import Value, spelling


def _engine(call: CallSite) -> Value:
    return call.new_router() if spelling(call.receiver) in ("gin", "echo", "fiber") else None


def _on_path(call: CallSite, verb: str) -> Value:
    """Match `app.Get("/a", handler)`, whose name many types share."""
    return Adds((verb,))(call) if call.text(0).startswith("/") else None


GIN = Framework(
    "Gin",
    {"go"},
    marks=("gin-gonic/gin", "gofiber/fiber"),
    calls={
        **for_names("New Default", _engine),
        **for_verbs(str.upper, lambda verb: Adds((verb,))),
        **for_verbs(str.title, lambda verb: lambda call: _on_path(call, verb)),
        "Any": Adds(),
        **for_names("Handle Match", lambda call: Adds(methods=(0,), url=(1,))(call) if call.methods(0) else None),
        "Group": Groups(),
        "Use": uses_middleware,
    },
    router_types={"gin.Engine", "gin.IRouter", "gin.IRoutes", "fiber.App", "fiber.Router"},
    group_types={"gin.RouterGroup"},
    router_names=r"(?i)r|g|e|app|api|v\d|\w*(?:router|engine|group|gin)",
)
ECHO = Framework(
    "Echo",
    {"go"},
    marks=("labstack/echo", r'\.(?:Group|GET|POST)\("/'),  # a receiver's own framework decides, if it is known
    calls={
        "New": _engine,
        **for_verbs(str.upper, lambda verb: Adds((verb,), handler=(1,))),
        "Any": Adds(handler=(1,)),
        **for_names(
            "Add Match", lambda call: Adds(methods=(0,), url=(1,), handler=(2,))(call) if call.methods(0) else None
        ),
        "Group": Groups(),
        "Use": uses_middleware,
    },
    router_types={"echo.Echo"},
    group_types={"echo.Group"},
    router_names=r"(?i)r|g|e|app|api|v\d|\w*(?:router|echo|group|server)",
)
