"""Routes that annotations declare on a class and its methods."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field

from repomap.frameworks.call_site import CallSite, Key
from repomap.frameworks.evaluation import Evaluator
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import Defined
from repomap.frameworks.values import ClassValue, Closure, Router, Scope, Value, last_name
from repomap.languages.neutral import nodes
from repomap.languages.workspace import folders_above, join

_MANIFESTS = ("package.json", "pom.xml", "build.gradle", "build.gradle.kts", "composer.json")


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
    absolute: tuple[str, ...] = ()  # a method's path that starts with one of these ignores the class's
    spell: Callable[[str, str, str], str] = field(default=lambda url, controller, action: url)

    def __call__(self, evaluator: Evaluator, framework: Framework, controller: ClassValue) -> None:
        def calls(annotations: Iterable[nodes.Call], scope: Scope = controller.scope) -> list[CallSite]:
            named = ((last_name(evaluator.value(each.callee, scope)), each) for each in annotations)
            return [
                CallSite(evaluator, framework, scope, name, None, evaluator.record(each.arguments, scope), each.line)
                for name, each in named
            ]

        own = calls(controller.node.annotations)
        if any(each.name in self.clients for each in own):
            return
        router = application_router(evaluator, framework, controller.scope.path)
        declared = [(method, calls(method.node.annotations)) for method in controller.methods]
        declared = [(method, marks) for method, marks in declared if any(map(self._is_route, marks))]
        if declared and not any(each.name in self.prefixes for each in own):
            own += [each for base in _bases(evaluator, controller) for each in calls(base.node.annotations, base.scope)]
        prefix_marks = [each for each in own if each.name in self.prefixes]
        if self.needs_prefix and not prefix_marks:
            return
        prefixes = [url for each in prefix_marks for url in each.texts(*self.url)] or [""]
        name_prefix = "".join(each.text(*self.name) for each in prefix_marks[:1])
        for method, marks in declared:
            middleware = [item for each in (*own, *marks) if each.name in self.middleware for item in _guards(each)]
            for call, verbs, url in self._routes(marks):
                is_absolute = url.startswith(self.absolute)
                for prefix in [""] if is_absolute else prefixes:
                    whole = "/".join(filter(None, (prefix.strip("/"), url.lstrip("~/"))))
                    whole = self.spell(whole, controller.node.name, method.node.name)
                    name = call.text(*self.name)
                    call.add(router, verbs, whole, method, middleware, name and name_prefix + name)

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


def _bases(evaluator: Evaluator, controller: ClassValue) -> list[ClassValue]:
    own = evaluator.lookup.handler(controller) if controller.node.bases else None
    bases: list[Defined] = list(evaluator.lookup.with_bases(own))[1:] if own else []
    return [base for each in bases if isinstance(base := evaluator.evaluated(each), ClassValue)]
