"""Spring MVC and WebFlux."""

import re

from repomap.frameworks.annotations import Controllers
from repomap.frameworks.documents import openapi_operations
from repomap.frameworks.evaluation import Evaluator
from repomap.frameworks.framework import JVM, Framework
from repomap.frameworks.model import METHODS, UNKNOWN_PART
from repomap.frameworks.values import ClassValue, Closure

_PROPERTY = re.compile(r"\$\{[^:{}]*(?::/?([^{}]*))?\}")  # with its default


def _operation(evaluator: Evaluator, controller: ClassValue, method: Closure) -> tuple[list[str], str] | None:
    """Return the HTTP methods and path that an OpenAPI file gives a method of a generated interface like `PetsApi`."""
    if not any(base.endswith(("Api", "ApiDelegate")) for base in controller.node.bases):
        return None
    found = evaluator.once(openapi_operations).get(method.node.name)
    return ([found[0]], found[1]) if found else None


SPRING = Framework(
    "Spring",
    JVM,
    marks=(r"@(?:Request|Get|Post|Put|Patch|Delete)Mapping\b", r"@(?:Rest)?Controller\b"),
    classes=Controllers(
        prefixes={"RequestMapping"},
        verbs={f"{verb.title()}Mapping": verb for verb in METHODS},
        paths={"RequestMapping"},
        middleware={"PreAuthorize", "Secured", "RolesAllowed"},
        clients={"FeignClient"},
        spell=lambda url, controller, action: [_PROPERTY.sub(lambda found: found[1] or UNKNOWN_PART, url)],
        serving={"RestController", "Controller"},
        unmarked=_operation,
    ),
)
