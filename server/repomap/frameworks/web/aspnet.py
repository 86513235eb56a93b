"""ASP.NET Core: controllers with attributes, and minimal APIs."""

import re

from repomap.frameworks.annotations import Controllers
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import METHODS
from repomap.frameworks.rules import Adds, Groups, for_verbs, names_route


def _with_tokens(url: str, controller: str, action: str) -> str:
    names = {"controller": controller.removesuffix("Controller"), "action": action.removesuffix("Async")}
    # A controller without any template is reached by the conventional route.
    return re.sub(r"(?i)\[(controller|action)\]", lambda token: names[token[1].lower()], url or "[controller]/[action]")


ASP_NET = Framework(
    "ASP.NET",
    {"csharp"},
    marks=(r"Http(?:Get|Post|Put|Patch|Delete)\b", r"\[Route\(", r"\.Map(?:Get|Post|Put|Patch|Delete|Methods|Group)\("),
    calls={
        **for_verbs(lambda verb: f"Map{verb.title()}", lambda verb: Adds((verb,), url=(0, "pattern"))),
        "MapMethods": Adds(methods=(1,)),
        "MapGroup": Groups(),
        "WithName": names_route,
    },
    classes=Controllers(
        prefixes={"Route", "RoutePrefix"},
        verbs={f"Http{verb.title()}": verb for verb in METHODS},
        paths={"Route"},
        url=(0, "template"),
        name=("Name",),
        middleware={"Authorize", "ServiceFilter"},
        absolute=("/", "~/"),
        spell=_with_tokens,
    ),
    router_types={"IEndpointRouteBuilder", "RouteGroupBuilder", "WebApplication"},
    router_names=r".*",
)
