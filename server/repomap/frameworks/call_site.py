"""A call as a framework's rule sees it, and what the rule can do with it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from repomap.frameworks.framework import Framework
from repomap.frameworks.model import ANY_METHOD, METHODS
from repomap.frameworks.values import (
    Application,
    Attribute,
    Closure,
    Mount,
    Record,
    Registration,
    Router,
    Scope,
    Value,
    last_name,
    spelling,
)
from repomap.languages.neutral import nodes

if TYPE_CHECKING:
    from repomap.frameworks.evaluation import Evaluator

_ROUTER_FIELDS = ("Handler", "Router", "Mux", "ServeMux", "router", "mux")

Key = int | str  # an argument's position or keyword


@dataclass(slots=True)
class CallSite:
    evaluator: "Evaluator"
    framework: Framework
    scope: Scope
    name: str
    receiver: Value
    arguments: Record
    line: int
    decorated: Value = None  # the definition, if the call is a decorator

    @property
    def items(self) -> list[Value]:
        return self.arguments.items

    @property
    def block(self) -> Closure | None:
        return self.items[-1] if self.items and isinstance(self.items[-1], Closure) else None

    def get(self, *keys: Key) -> Value:
        """Return the first of these arguments that is given. A keyword may also be a key of an object of options."""
        for key in keys:
            if isinstance(key, int):
                value = self.items[key] if -len(self.items) <= key < len(self.items) else None
            else:
                holders = (each for each in (self.arguments, *self.items) if isinstance(each, Record))
                value = next((each.fields[key] for each in holders if key in each.fields), None)
            if value is not None:
                return value
        return None

    def text(self, *keys: Key) -> str:
        """Return an argument as a string, or "" if it is not given."""
        value = self.get(*keys)
        return "" if value is None or isinstance(value, Record | Closure) else self.evaluator.text(value)

    def texts(self, *keys: Key) -> list[str]:
        return [self.evaluator.text(each) for each in self.values(*keys)]

    def values(self, *keys: Key) -> list[Value]:
        """Return the items of an argument that is a list, or else the argument alone."""
        return self.evaluator.flattened(self.get(*keys))

    def methods(self, *keys: Key) -> list[str]:
        """Return the HTTP methods that an argument names, as strings or as constants such as `Method.Get`."""
        names = (last_name(each).upper().removeprefix("METHOD") for each in self.values(*keys))
        return [name for name in names if name in METHODS]

    def router(self) -> Router | None:
        """Return the router on which the call is made, if it is made on one."""
        evaluator, framework = self.evaluator, self.framework
        if self.receiver is None:
            return self.enclosing_router() if framework.implicit_router else None
        if isinstance(known := evaluator.forced(self.receiver), Router):
            return known
        if framework.router_names and re.fullmatch(framework.router_names, last_name(self.receiver)):
            router = evaluator.shared_router(framework, (self.scope.path, spelling(self.receiver)))
            router.is_assumed = True
            return router
        return None

    def enclosing_router(self) -> Router:
        return self.scope.router or self.evaluator.file_router(self.framework, self.scope.path)

    def new_router(self, prefix: str = "") -> Router:
        return self.evaluator.new_router(self.framework, prefix)

    def add(
        self,
        router: Router,
        methods: Iterable[str],
        url: str,
        handler: Value,
        middleware: Iterable[Value] = (),
        name: str = "",
    ) -> Registration:
        verbs, before = list(methods) or [ANY_METHOD], [*router.middleware_for(url), *middleware]
        route = Registration(router, verbs, url, handler, self.scope.path, self.line, self.scope.origin, before, name)
        route.number, route.may_decline = next(self.evaluator.numbers), self.scope.is_conditional
        router.routes.append(route)
        self.evaluator.note_handler(handler)
        return route

    def mount(self, parent: Router, child: Router, prefix: str = "", middleware: Iterable[Value] = ()) -> Mount:
        own, place = list(middleware), (self.scope.path, self.line)
        mount = Mount(child, prefix, self.scope.origin, [*parent.middleware_for(prefix), *own], *place)
        mount.number, mount.may_decline = next(self.evaluator.numbers), self.scope.is_conditional
        child.attached_at = dict.fromkeys(own, place) | child.attached_at
        parent.mounts.append(mount)
        return mount

    def mount_all(self, parent: Router, value: Value, prefix: str, middleware: Iterable[Value] = ()) -> list[Mount]:
        """Mount the routers that a value holds. If it cannot be worked out, note that the prefix belongs to some."""
        children, before = self.routers_in(value), list(middleware)
        if not children and prefix.strip("/") and self._is_untraced(value):
            children = [self.new_router()]
            children[0].is_unknown = True
        return [self.mount(parent, child, prefix, before) for child in children]

    def _is_untraced(self, value: Value) -> bool:
        """Return whether a value comes from a parameter or a loop of which nothing is known, and so from no library."""
        while isinstance(value, Attribute):
            value = value.owner
        return value is None or (isinstance(value, Record) and value.type is not None and not value.fields)

    def new_part(self, prefix: str = "") -> Router:
        """Return a new router of a kind that applications mount."""
        router = self.new_router(prefix)
        router.part_in = self.scope.path
        return router

    def group(self, parent: Router, prefix: str = "", **options: object) -> Router:
        """Return a new router under `parent`."""
        child = self.new_router(prefix)
        child.options = parent.options | options
        self.mount(parent, child)
        return child

    def enter(self, router: Router, function: Value) -> None:
        """Read a function that adds to `router`, which it gets as its argument or as its implicit receiver."""
        self.evaluator.invoke(function, Record([router]), self.scope, router)

    def routers_in(self, value: Value) -> list[Router]:
        """Return the routers that a value holds, also behind wrappers such as `logged(router)`."""
        known = self.evaluator.forced(value)
        if router := known if isinstance(known, Router) else self.evaluator.router_of(known):
            return [router]
        inner = known.items if isinstance(known, Record) else []
        if isinstance(known, Record) and known.type is not None:  # a struct that embeds its router
            inner = [*inner, *(known.fields.get(name) for name in _ROUTER_FIELDS)]
        if isinstance(known, Application):
            inner = [each for each in known.arguments.items if isinstance(each, Router | Application)]
            inner.append(known.result)  # what a function returns may be wrapped too
            if constructor := self.evaluator.lookup.constructor_of_result(known):
                inner.append(self.evaluator.invoke(constructor, Record(), self.scope))
        with self.evaluator.budget.nested(known) as may_enter:
            return [router for each in dict.fromkeys(inner) if may_enter for router in self.routers_in(each)]


def annotation_call(evaluator: "Evaluator", framework: Framework, annotation: nodes.Call, scope: Scope) -> CallSite:
    name, arguments = (
        last_name(evaluator.value(annotation.callee, scope)),
        cast(Record, evaluator.value(annotation.arguments, scope)),
    )
    return CallSite(evaluator, framework, scope, name, None, arguments, annotation.line)
