"""Routes that annotations declare on a class and its methods."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field

from repomap.frameworks.call_site import CallSite, Key, annotation_call
from repomap.frameworks.evaluation import Evaluator
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import Defined
from repomap.frameworks.values import ClassValue, Closure, Record, Router, Value
from repomap.languages.workspace import folders_above, join

_MANIFESTS = ("package.json", "pom.xml", "build.gradle", "build.gradle.kts", "composer.json")

_Marked = tuple[Closure, list[CallSite]]  # a method with its annotations


def application_router(evaluator: Evaluator, framework: Framework, path: str) -> Router:
    """Return the router that all controllers under the same manifest share."""
    files = evaluator.project.files
    homes = (folder for folder in folders_above(path) if any(join(folder, name) in files for name in _MANIFESTS))
    return evaluator.shared_router(framework, ("application", next(homes, "")))


@dataclass(frozen=True)
class Controllers:
    prefixes: Set[str]  # the annotations that give a class its path
    verbs: Mapping[str, str]  # those that give a method its HTTP method, and perhaps its path
    paths: Set[str] = frozenset()  # those that give a method its path, and perhaps its HTTP methods
    url: tuple[Key, ...] = (0, "value", "path")
    methods: tuple[Key, ...] = ("method", "methods")
    name: tuple[Key, ...] = ()
    middleware: Set[str] = frozenset()
    clients: Set[str] = frozenset()  # the annotations of a class whose methods send requests, and serve none
    needs_prefix: bool = False  # a class without one serves nothing
    has_locators: bool = False  # a method with a path and no HTTP method returns the class that serves below it
    absolute: tuple[str, ...] = ()  # a method's path that starts with one of these ignores the class's
    spell: Callable[[str, str, str], list[str]] = field(default=lambda url, controller, action: [url])
    serving: Set[str] = frozenset()  # besides the prefixes, the annotations of a class that serves what it inherits
    version: Callable[[Sequence[CallSite]], str] = field(default=lambda marks: "")  # what stands before the prefix
    tokens: Mapping[str, str] = field(default_factory=dict)  # for a token in paths, the annotation that fills it in
    contracts: Set[str] = frozenset()  # the annotations that describe a client, unless a serving class has them
    # Returns the HTTP methods and the path of a method that no annotation makes a route, if it is one.
    unmarked: Callable[[Evaluator, ClassValue, Closure], tuple[list[str], str] | None] | None = None

    def __call__(
        self, evaluator: Evaluator, framework: Framework, controller: ClassValue, above: str | None = None
    ) -> None:
        """Add a class's routes. `above` is the path that leads to it, if it is a sub-resource."""

        def calls(holder: ClassValue | Closure) -> list[CallSite]:
            return [annotation_call(evaluator, framework, each, holder.scope) for each in holder.node.annotations]

        own = calls(controller)
        if any(each.name in self.clients for each in own):
            return
        declared = [(method, calls(method)) for method in controller.methods]
        is_marked = any(each.name in self.prefixes | self.serving for each in own)
        has_routes = any(self._is_route(each) for _, marks in declared for each in marks)
        if not (is_marked or has_routes or controller.node.name.endswith("Controller")):
            return
        for base in _bases(evaluator, controller):
            inherited = calls(base)
            has_prefix = any(each.name in self.prefixes for each in own)
            if not has_prefix or not any(each.name in self.prefixes for each in inherited):
                evaluator.called.add(base.node)  # it serves only through its subclasses
            own += [each for each in inherited if not (has_prefix and each.name in self.prefixes)]
            declared = self._with_inherited(declared, [(method, calls(method)) for method in base.methods])
        if not any(each.name in self.serving for each in own):
            declared = [(method, [it for it in marks if it.name not in self.contracts]) for method, marks in declared]
        prefix_marks = [each for each in own if each.name in self.prefixes]
        if self.needs_prefix and not prefix_marks and above is None:
            return
        router = application_router(evaluator, framework, controller.scope.path)
        prefixes = [url for each in prefix_marks for url in each.texts(*self.url)] or [""]
        prefixes = prefixes if above is None else [above]
        name_prefix = "".join(each.text(*self.name) for each in prefix_marks[:1])
        for method, marks in declared:
            middleware = [item for each in (*own, *marks) if each.name in self.middleware for item in _guards(each)]
            routes = list(self._routes(marks))
            if not routes and self.unmarked and (found := self.unmarked(evaluator, controller, method)):
                call = CallSite(evaluator, framework, method.scope, "", None, Record(), method.node.line)
                routes = [
                    (call, found[0] or [v for each in prefix_marks for v in each.methods(*self.methods)], found[1])
                ]
            for call, verbs, url in routes:
                call.scope, name = dataclasses.replace(call.scope, origin=(controller.node,)), call.text(*self.name)
                for prefix in [""] if url.startswith(self.absolute) else prefixes:
                    parts = self.version([*marks, *own]), prefix.strip("/"), url.lstrip("~/")
                    template = self._with_tokens("/".join(filter(None, parts)), [*marks, *own])
                    for whole in self.spell(template, controller.node.name, method.node.name):
                        if self.has_locators and not verbs and (inner := _returned(evaluator, method)):
                            with evaluator.budget.nested(inner) as may_enter:
                                if may_enter:
                                    self(evaluator, framework, inner, whole)
                        else:
                            call.add(router, verbs, whole, method, middleware, name and name_prefix + name)

    def _with_tokens(self, url: str, marks: Sequence[CallSite]) -> str:
        for token, name in self.tokens.items():
            if mark := next((each for each in marks if each.name == name), None):
                url = mark.text(0).join(re.split(re.escape(token), url, flags=re.IGNORECASE))
        return url

    def _with_inherited(self, own: list[_Marked], inherited: list[_Marked]) -> list[_Marked]:
        """Return a class's methods and its base's routes. An override without a route has that of the base."""
        routes = {method.node.name: marks for method, marks in inherited if any(map(self._is_route, marks))}
        names = {method.node.name for method, _ in own}
        merged = [
            (method, marks if any(map(self._is_route, marks)) else [*marks, *routes.get(method.node.name, ())])
            for method, marks in own
        ]
        return merged + [each for each in inherited if each[0].node.name in routes.keys() - names]

    def _is_route(self, call: CallSite) -> bool:
        return call.name in self.verbs or call.name in self.paths

    def _routes(self, marks: list[CallSite]) -> Iterable[tuple[CallSite, list[str], str]]:
        """Yield each annotation that makes a route. One without a path lends its HTTP method to those with one."""
        marks = list(filter(self._is_route, marks))
        paths = [each for each in marks if each.name in self.paths]
        bare = [each for each in marks if each.name in self.verbs and not each.texts(*self.url)] if paths else []
        for call in marks:
            if not any(call is each for each in bare):
                own = [self.verbs[call.name]] if call.name in self.verbs else call.methods(*self.methods)
                verbs = own or [self.verbs[each.name] for each in bare]
                yield from ((call, verbs, url) for url in call.texts(*self.url) or [""])


def _guards(call: CallSite) -> list[Value]:
    return [each for each in call.items if not isinstance(each, str | Closure)] or [call.name]


def _returned(evaluator: Evaluator, method: Closure) -> ClassValue | None:
    """Return the class that a method's signature names as its result."""
    definition = evaluator.lookup.handler(method)
    named = definition and re.search(rf"(\w+)>? {re.escape(method.node.name)}\(|\): (\w+)", definition.symbol.signature)
    found = evaluator.lookup.type_named([named[1] or named[2]], method.scope.path) if named else None
    return value if found and isinstance(value := evaluator.evaluated(found), ClassValue) else None


def _bases(evaluator: Evaluator, controller: ClassValue) -> list[ClassValue]:
    own = evaluator.lookup.handler(controller) if controller.node.bases else None
    bases: list[Defined] = list(evaluator.lookup.with_bases(own))[1:] if own else []
    return [base for each in bases if isinstance(base := evaluator.evaluated(each), ClassValue)]
