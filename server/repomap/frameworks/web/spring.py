"""Spring MVC and WebFlux."""

from repomap.frameworks.annotations import Controllers
from repomap.frameworks.framework import JVM, Framework
from repomap.frameworks.model import METHODS

SPRING = Framework(
    "Spring",
    JVM,
    marks=(r"@(?:Request|Get|Post|Put|Patch|Delete)Mapping\b",),
    classes=Controllers(
        prefixes={"RequestMapping"},
        verbs={f"{verb.title()}Mapping": verb for verb in METHODS},
        paths={"RequestMapping"},
        middleware={"PreAuthorize", "Secured", "RolesAllowed"},
        clients={"FeignClient"},
    ),
)
