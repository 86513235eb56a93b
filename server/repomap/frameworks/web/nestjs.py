"""NestJS."""

from repomap.frameworks.annotations import Controllers, application_router
from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.model import ANY_METHOD, METHODS
from repomap.frameworks.values import Value


def _global_prefix(call: CallSite) -> Value:
    router = application_router(call.evaluator, call.framework, call.scope.path)
    router.prefix = call.text(0)
    return router


NESTJS = Framework(
    "NestJS",
    JAVASCRIPT,
    marks=(r"@Controller\(", r"\.setGlobalPrefix\("),
    calls={"setGlobalPrefix": _global_prefix},
    classes=Controllers(
        prefixes={"Controller"},
        verbs={verb.title(): verb for verb in METHODS} | {"All": ANY_METHOD, "Sse": "GET"},
        url=("path", 0),
        middleware={"UseGuards", "UseInterceptors"},
    ),
)
