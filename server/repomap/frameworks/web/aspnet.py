"""ASP.NET Core: controllers with attributes, and minimal APIs."""

import re

from repomap.frameworks.annotations import Controllers
from repomap.frameworks.call_site import CallSite
from repomap.frameworks.evaluation import Evaluator
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import METHODS, Defined
from repomap.frameworks.rules import Adds, Groups, for_verbs, names_route
from repomap.frameworks.values import ClassValue, Closure, Registration, Router, Value
from repomap.languages.neutral import nodes

_RESULT = re.compile(r"\bpublic\b(?!.*\b(?:static|override)\b).*(?:Result|Response)\w*\b.*\(")


def _with_tokens(url: str, controller: str, action: str) -> list[str]:
    names = {"controller": controller.removesuffix("Controller"), "action": action.removesuffix("Async")}
    urls = [url]
    if not url:  # a controller without any template is reached by the conventional route
        urls = ["[controller]/[action]/{id?}", *["[controller]"] * (names["action"] == "Index")]
        urls += [""] * (names == {"controller": "Home", "action": "Index"})
    return [re.sub(r"(?i)\[(controller|action)\]", lambda token: names[token[1].lower()], each) for each in urls]


def _action(evaluator: Evaluator, controller: ClassValue, method: Closure) -> tuple[list[str], str] | None:
    """Any public method of a controller that returns a result is an action."""
    definition = evaluator.lookup.handler(method) if controller.node.name.endswith("Controller") else None
    is_excluded = any(each.callee == nodes.Name("NonAction") for each in method.node.annotations)
    return ([], "") if definition and _RESULT.search(definition.symbol.signature) and not is_excluded else None


def _map(call: CallSite, verb: str) -> Value:
    """Add the route of a call such as `MapGet`, unless it takes the handler first and so is the application's own."""
    first = call.evaluator.forced(call.get(0))
    return None if isinstance(first, Closure | Defined) else Adds((verb,), url=(0, "pattern"))(call)


def _requires(call: CallSite) -> Value:
    target = call.receiver
    if not isinstance(target, Registration | Router):
        return None
    target.middleware.append(call.name)
    return target


ASP_NET = Framework(
    "ASP.NET",
    {"csharp"},
    marks=(
        r"Http(?:Get|Post|Put|Patch|Delete)\b",
        r"\[Route\(",
        r"Controller\s*[:(]",
        r"\.Map[A-Z]\w*\(",
        "RouteBuilder",
    ),
    calls={
        **for_verbs(lambda verb: f"Map{verb.title()}", lambda verb: lambda call: _map(call, verb)),
        "RequireAuthorization": _requires,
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
        tokens={"[area]": "Area"},
        unmarked=_action,
    ),
    router_types={"IEndpointRouteBuilder", "WebApplication"},
    group_types={"RouteGroupBuilder"},
    router_names=r".*",
)
