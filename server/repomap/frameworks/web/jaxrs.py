"""JAX-RS, as in Jersey, Dropwizard and Quarkus."""

from repomap.frameworks.annotations import Controllers, application_router
from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import JVM, Framework
from repomap.frameworks.model import METHODS
from repomap.frameworks.values import Value


def _application_path(call: CallSite) -> Value:
    router = application_router(call.evaluator, call.framework, call.scope.path)
    router.prefix = call.text(0, "value")
    return router


JAX_RS = Framework(
    "JAX-RS",
    JVM,
    marks=(r"@Path\(", r"@ApplicationPath\("),
    calls={"ApplicationPath": _application_path},
    classes=Controllers(
        prefixes={"Path"},
        verbs={verb: verb for verb in METHODS},
        paths={"Path"},
        middleware={"RolesAllowed", "Authenticated"},
        clients={"RegisterRestClient"},
        needs_prefix=True,
        has_locators=True,
    ),
)
