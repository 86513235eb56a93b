"""The rules that most frameworks' calls follow. A framework fills in where each argument stands."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from repomap.frameworks.call_site import CallSite, Key, annotation_call
from repomap.frameworks.framework import Framework, Rule
from repomap.frameworks.model import METHODS, Defined
from repomap.frameworks.values import Closure, Record, Registration, Value

if TYPE_CHECKING:
    from repomap.frameworks.evaluation import Evaluator

_NO_GUARD = re.compile(r"action|staticmethod|classmethod|override|doc|response|\w*(?:schema|swagger)\w*")


@dataclass(frozen=True)
class Creates:
    """The rule for a call that makes a router, such as `Router(prefix="/a")`."""

    prefix: tuple[Key, ...] = ()
    middleware: tuple[Key, ...] = ()
    is_part: bool = False  # it makes no application, but something that one mounts

    def __call__(self, call: CallSite) -> Value:
        router = (call.new_part if self.is_part else call.new_router)(call.text(*self.prefix))
        router.middleware += call.values(*self.middleware)
        return router


@dataclass(frozen=True)
class Adds:
    """The rule for a call or decorator that adds a route, such as `router.get("/a", middleware, handler)`."""

    verbs: tuple[str, ...] = ()  # unless the arguments name some
    methods: tuple[Key, ...] = ()
    url: tuple[Key, ...] = (0,)
    handler: tuple[Key, ...] = (-1,)
    middleware: tuple[Key, ...] = ()  # besides the other arguments after the path
    name: tuple[Key, ...] = ()

    def __call__(self, call: CallSite) -> Value:
        url, handler = call.get(*self.url), call.decorated or call.get(*self.handler)
        if url is None or handler is None or handler is url or not (router := call.router()):
            return None
        after = call.items[call.items.index(url) + 1 :] if url in call.items else []
        others = [each for each in after if each is not handler and not (isinstance(each, Record) and each.fields)]
        given = [item for each in others for item in call.evaluator.flattened(each) if not isinstance(item, str)]
        middleware = [*given, *call.values(*self.middleware)]
        verbs, name = call.methods(*self.methods) or self.verbs, call.text(*self.name)
        added = [call.add(router, verbs, each, handler, middleware, name) for each in call.texts(*self.url)]
        return added[-1] if added else None


@dataclass(frozen=True)
class Groups:
    """The rule for a call that opens a group, such as `router.group("/a", middleware)`. A function may fill it."""

    prefix: tuple[Key, ...] = (0,)

    def __call__(self, call: CallSite) -> Value:
        if not (parent := call.router()):
            return None
        given = call.get(*self.prefix)
        group = call.group(parent, call.text(*self.prefix))
        for each in call.items:
            if each is call.block:
                call.enter(group, each)
            elif each is not given:
                group.middleware.append(each)
        return group


@dataclass(frozen=True)
class Mounts:
    """The rule for a call that puts one router under another, such as `app.include(router, prefix="/a")`."""

    child: tuple[Key, ...]
    prefix: tuple[Key, ...] = ()
    middleware: tuple[Key, ...] = ()
    replaces_prefix: bool = False  # if one is given, the router's own does not count

    def __call__(self, call: CallSite) -> Value:
        if not (parent := call.router()):
            return None
        prefix = call.text(*self.prefix)
        for mount in call.mount_all(parent, call.get(*self.child), prefix, call.values(*self.middleware)):
            mount.replaces_prefix = self.replaces_prefix and bool(prefix)
        return parent


def uses_middleware(call: CallSite) -> Value:
    """Add middleware to one route, or to the routes that a router gets later, as `router.use(middleware)` does."""
    target = call.receiver if isinstance(call.receiver, Registration) else call.router()
    if target:
        target.middleware += [item for each in call.items for item in call.evaluator.flattened(each)]
    return target


def names_route(call: CallSite) -> Value:
    """Give a route its name, as `route.name("a")` does."""
    if not isinstance(call.receiver, Registration):
        return None
    call.receiver.name = call.text(0)
    return call.receiver


def same_router(call: CallSite) -> Value:
    """Return the route or router on which the call is made, for a method that only chains."""
    return call.receiver if isinstance(call.receiver, Registration) else call.router()


def enters_block(call: CallSite) -> Value:
    """Read the routes in a block such as `authenticated { … }`, with the call as their middleware."""
    if not isinstance(call.block, Closure) or not (parent := call.router()):
        return None
    group = call.group(parent)
    group.middleware.append(call.name)
    call.enter(group, call.block)
    return group


def decorators(evaluator: "Evaluator", framework: Framework, handler: Defined) -> tuple[list[Value], list[str]]:
    """Return a handler's decorators other than its routes, and the HTTP methods to which they restrict it."""
    function = evaluator.evaluated(handler)
    guards: list[Value] = []
    methods: list[str] = []
    for annotation in function.node.annotations if function else ():
        assert function
        call = annotation_call(evaluator, framework, annotation, function.scope)
        if call.name in ("require_http_methods", "api_view"):
            methods += call.methods(0, "http_method_names") or ["GET"] * (not call.arguments.items)
        elif call.name.removeprefix("require_") in METHODS:
            methods.append(call.name.removeprefix("require_"))
        elif (
            call.name not in framework.calls and call.name.upper() not in METHODS and not _NO_GUARD.fullmatch(call.name)
        ):
            guards.append(evaluator.value(annotation.callee, function.scope))
    return guards, methods


def for_verbs(spell: Callable[[str], str], rule: Callable[[str], Rule]) -> dict[str, Rule]:
    """Return a rule for each HTTP method, under the name that `spell` gives it."""
    return {spell(verb): rule(verb) for verb in METHODS}


def for_names(names: Iterable[str] | str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(names.split() if isinstance(names, str) else names, rule)
