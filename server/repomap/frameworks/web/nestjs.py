"""NestJS."""

import re
from collections.abc import Iterator, Sequence

from repomap.frameworks.annotations import Controllers, application_router
from repomap.frameworks.call_site import CallSite, annotation_call
from repomap.frameworks.evaluation import Evaluator
from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.model import ANY_METHOD, METHODS
from repomap.frameworks.mounts import joined
from repomap.frameworks.values import ClassValue, Record, Registration, Router, Value, last_name
from repomap.languages.workspace import only_closest

_VERSIONING = re.compile(r"\.enableVersioning\(([^()]*)")
_VERSION_STEP = re.compile(r"^v\d+/")
_WILDCARD = re.compile(r"\(\.\*\)|/?\{/?\*\w+\}|\*\w*|:\*")
_NOT_IN_URL = re.compile(r"HEADER|MEDIA_TYPE|CUSTOM")
_DEFAULT_VERSION = re.compile(r"""defaultVersion:[\s\[]*["'](\w+)""")


def _global_prefix(call: CallSite) -> Value:
    router = application_router(call.evaluator, call.framework, call.scope.path)
    router.prefix = call.text(0)
    router.options["excluded"] = [_excluded(call, each) for each in call.values("exclude")]
    return router


def _excluded(call: CallSite, given: Value) -> tuple[str, re.Pattern[str]]:
    """Return the method, or "" for all, and the paths that one exclusion from the global prefix stands for."""
    fields = given.fields if isinstance(given, Record) else {"path": given}
    method, url = last_name(fields.get("method")), call.evaluator.text(fields.get("path")).strip("/")
    pieces = (re.escape(each) for each in _WILDCARD.split(re.sub(r":\w+", ":", url)))
    return method * (method in METHODS), re.compile(".*".join(pieces).replace(":", "[^/]+"))


def _register(call: CallSite) -> Value:
    """Note the prefix that `RouterModule.register` gives the controllers of each module."""
    if last_name(call.receiver) != "RouterModule":
        return None
    evaluator, router = call.evaluator, application_router(call.evaluator, call.framework, call.scope.path)
    ahead = [("", each) for each in call.values(0)]
    for above, each in ahead:
        known = evaluator.forced(each)
        fields = known.fields if isinstance(known, Record) else {"module": each}
        prefix = joined(above, evaluator.text(fields.get("path", "")))
        if evaluator.budget.has_steps():
            ahead += [(prefix, child) for child in evaluator.flattened(fields.get("children"))]
        for controller in _controllers_of(call, fields.get("module")):
            router.options.setdefault("prefixes", {})[controller.node] = prefix
    return router


def _controllers_of(call: CallSite, module: Value) -> Iterator[ClassValue]:
    def class_of(value: Value) -> ClassValue | None:
        definition = call.evaluator.lookup.handler(value)
        return found if isinstance(found := definition and call.evaluator.evaluated(definition), ClassValue) else None

    if declared := class_of(module):
        for annotation in declared.node.annotations:
            mark = annotation_call(call.evaluator, call.framework, annotation, declared.scope)
            yield from filter(None, map(class_of, mark.values("controllers")))


def _apply_prefixes(evaluator: Evaluator, framework: Framework) -> None:
    """Put each module's prefix before its routes, and take the excluded routes out of the global prefix."""
    for router in [each for each in evaluator.routers if each.framework is framework]:
        for route in router.routes:
            if prefix := router.options.get("prefixes", {}).get(route.origin[0]):
                version = _VERSION_STEP.match(route.url)
                at = version.end() if version else 0
                route.url = route.url[:at] + joined(prefix, route.url[at:]).lstrip("/")
        outside = evaluator.new_router(framework)
        outside.routes = [each for each in router.routes if _is_excluded(router, each)]
        router.routes = [each for each in router.routes if each not in outside.routes]


def _is_excluded(router: Router, route: Registration) -> bool:
    url = _VERSION_STEP.sub("", route.url).strip("/")
    excluded = router.options.get("excluded", ())
    return any(method in ("", *route.methods) and paths.fullmatch(url) for method, paths in excluded)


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
    marks=(r"@Controller\(", r"\.setGlobalPrefix\(", r"RouterModule\.register\("),
    calls={"setGlobalPrefix": _global_prefix, "register": _register},
    finish=_apply_prefixes,
    first_match="file",
    classes=Controllers(
        prefixes={"Controller"},
        verbs={verb.title(): verb for verb in METHODS} | {"All": ANY_METHOD, "Sse": "GET"},
        url=("path", 0),
        middleware={"UseGuards", "UseInterceptors"},
        version=_version,
        needs_prefix=True,
    ),
)
