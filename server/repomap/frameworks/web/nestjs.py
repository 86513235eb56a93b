"""NestJS."""

import re
from collections.abc import Sequence

from repomap.frameworks.annotations import Controllers, application_router
from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.model import ANY_METHOD, METHODS
from repomap.frameworks.values import Value, last_name
from repomap.languages.workspace import only_closest

_VERSIONING = re.compile(r"\.enableVersioning\(([^()]*)")
_NOT_IN_URL = re.compile(r"HEADER|MEDIA_TYPE|CUSTOM")
_DEFAULT_VERSION = re.compile(r"""defaultVersion:[\s\[]*["'](\w+)""")


def _global_prefix(call: CallSite) -> Value:
    router = application_router(call.evaluator, call.framework, call.scope.path)
    router.prefix = call.text(0)
    return router


def _version(marks: Sequence[CallSite]) -> str:
    """Return "v1" for a route with that version, if `main` puts versions into the URL."""
    project = marks[0].evaluator.project
    main = only_closest(marks[0].scope.path, project.ending_with("main.ts"))
    if not (options := _VERSIONING.search(project.text(main) if main else "")) or _NOT_IN_URL.search(options[1]):
        return ""
    given = (
        each.get(0) if each.name == "Version" else each.get("version")
        for each in marks
        if each.name in ("Version", "Controller")
    )
    version = next(filter(None, given), None) or next(iter(_DEFAULT_VERSION.findall(options[1])), None)
    first = next(iter(marks[0].evaluator.flattened(version)), None)
    return f"v{marks[0].evaluator.text(first)}" if first and last_name(first) != "VERSION_NEUTRAL" else ""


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
        version=_version,
        needs_prefix=True,
    ),
)
