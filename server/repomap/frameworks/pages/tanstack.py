"""TanStack Router's file routes, each of which spells its whole path."""

import re

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.pages.nesting import page
from repomap.frameworks.rules import for_names
from repomap.frameworks.values import Application, Value


def _file_route(call: CallSite) -> Value:
    """Add the page of `createFileRoute("/_layout/posts/$id")({ component: Post })`."""
    if not isinstance(call.receiver, Application) or not call.receiver.arguments.items:
        return None
    steps = call.evaluator.text(call.receiver.arguments.items[0]).split("/")
    if steps[-1].startswith("_"):  # a layout
        return None
    shown = (step.removesuffix("_") for step in steps if step and not step.startswith(("_", "(")))
    url = "/" + "/".join("*" if step == "$" else re.sub(r"^\$", ":", step) for step in shown)
    return page(call, url, call.get("component"), (), [*call.values("beforeLoad"), *call.values("loader")])


TANSTACK_ROUTER = Framework(
    "TanStack Router",
    JAVASCRIPT,
    marks=(r"FileRoute\(",),
    calls=for_names("createFileRoute() createLazyFileRoute()", _file_route),
    in_browser=True,
)
