"""Read the files that set up routes, following routers and strings through variables, calls and imports.

It is an abstract interpreter: every branch is taken once, and a function is entered only if it is handed a router, or
its result is needed. Functions that nothing is seen to call are read on their own.
"""

import re
from collections import ChainMap, deque
from collections.abc import Callable, Generator, Hashable, Iterable, Sequence
from itertools import count
from typing import TypeVar, cast

from repomap.base.cancellation import check_cancelled
from repomap.frameworks.budget import Budget
from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import Framework
from repomap.frameworks.known_calls import known_result, shortened
from repomap.frameworks.lookup import Lookup
from repomap.frameworks.model import UNKNOWN_PART, Defined, Project
from repomap.frameworks.tables import known_rows, table_in
from repomap.frameworks.values import (
    Application,
    Attribute,
    ClassValue,
    Closure,
    Module,
    Origin,
    Record,
    Reference,
    Registration,
    Router,
    Scope,
    Value,
    last_name,
    spelling,
    truth_of,
)
from repomap.languages.neutral import nodes
from repomap.languages.neutral.lowering import dotted
from repomap.languages.neutral.refined_nodes import KeyedLoop, OnFlag, Subscript

_T = TypeVar("_T")
# It yields each node whose value it needs, so that long chains of calls or branches do not fill Python's stack.
_Evaluation = Generator[nodes.Node, Value, _T]

_LONGEST_LIST = 50_000  # a list can double with each line
_ITEMS_PER_STEP = 50
_SELF_NAMES = ("this", "self", "$this", "static", "cls")
_ITERATORS = frozenset({"forEach", "each", "map"})
_PATH = re.compile(r"(?:[A-Z]+ )?/")
_LIST_MAKERS = frozenset({"listOf", "arrayOf", "vec", "asList", "list", "routes", "freeze"})


class Evaluator:
    def __init__(self, project: Project, frameworks: Sequence[Framework]) -> None:
        self.project, self._frameworks = project, tuple(frameworks)
        self.budget = Budget()
        self.lookup = Lookup(self)
        self.routers: list[Router] = []
        self.numbers = count()
        self.called: set[nodes.Function | nodes.Class] = set()
        self._modules: dict[str, Scope] = {}
        self._used: dict[str, list[Framework]] = {}
        self._shared: dict[Hashable, Router] = {}
        self._instances: dict[tuple[str, str], Record] = {}
        self._definitions: dict[tuple[str, str], list[Closure | ClassValue]] = {}
        self._uncalled: deque[Closure] = deque()
        self._handlers: set[nodes.Function] = set()
        self._read_once: dict[object, object] = {}

    def read(self, path: str) -> None:
        """Read a file, and then the functions of those read so far that nothing has called."""
        self.budget.renew()
        self.budget.steps_left += len(self.project.text(path))  # an import may have read it, but not its functions
        with self.budget.at(path, 1):
            self.module(path)
        while self._uncalled:
            closure = self._uncalled.popleft()
            if closure.node not in self.called and closure.node not in self._handlers:
                with self.budget.at(closure.scope.path, closure.node.line):
                    self._run(closure, Record(), (*closure.scope.origin, closure.node), closure.scope.router)

    def frameworks_of(self, path: str) -> list[Framework]:
        if path not in self._used:
            is_code = bool(self.project.files[path].language)
            self._used[path] = self.project.derived(frameworks_in, path, self._frameworks) if is_code else []
        return self._used[path]

    def once(self, read: Callable[[Project], _T]) -> _T:
        """Return what `read` finds in the workspace, which it reads for the first caller only."""
        if read not in self._read_once:
            self._read_once[read] = read(self.project)
        return cast(_T, self._read_once[read])

    def module(self, path: str) -> Scope:
        if path not in self._modules:
            check_cancelled()
            self._modules[path] = Scope(path, ChainMap(), ())
            self.budget.steps_left += len(self.project.text(path))
            self.value(self.project.tree(path), self._modules[path])
        return self._modules[path]

    def include(self, path: str, caller: Scope, router: Router) -> None:
        """Read a file as if it stood in the caller's block."""
        self._used[path] = [router.framework]
        scope = self._modules.setdefault(path, Scope(path, ChainMap(), ())).inner()
        scope.origin, scope.router = caller.origin, router
        with self.budget.nested(path) as may_enter:
            if may_enter:
                self.value(self.project.tree(path), scope)

    def evaluated(self, definition: Defined) -> Closure | ClassValue | None:
        """Return the function or class that a symbol stands for."""
        path, symbol = definition
        self.module(path)
        same_name = self._definitions.get((path, symbol.name), ())
        return next((each for each in same_name if symbol.start_line <= each.node.line <= symbol.end_line), None)

    # Routers

    def new_router(self, framework: Framework, prefix: str = "") -> Router:
        self.routers.append(Router(framework, prefix))
        return self.routers[-1]

    def shared_router(self, framework: Framework, key: Hashable, prefix: str = "") -> Router:
        if (framework, key) not in self._shared:
            self._shared[framework, key] = self.new_router(framework, prefix)
        return self._shared[framework, key]

    def file_router(self, framework: Framework, path: str) -> Router:
        return self.shared_router(framework, path, framework.file_prefix(path))

    def router_of(self, value: Value) -> Router | None:
        """Return the router that a function's own annotations have made."""
        function = self.evaluated(value) if isinstance(value, Defined) else value
        if not isinstance(function, Closure):
            return None
        routers = (self._shared.get((each, function.node)) for each in self.frameworks_of(function.scope.path))
        return next(filter(None, routers), None)

    def note_handler(self, handler: Value) -> None:
        if isinstance(handler, Closure):
            self._handlers.add(handler.node)

    # Values

    def forced(self, value: Value) -> Value:
        """Return what a name, an attribute or a call stands for, or the value itself if that is not known."""
        if not isinstance(value, Reference | Attribute | Application | Module):
            return value
        with self.budget.nested(value) as may_enter:
            if not may_enter:
                return value
            found = self.result(value) if isinstance(value, Application) else self.lookup.step(value)
            known = self.forced(found)
        is_opaque = isinstance(value, Application) and isinstance(known, Application | Closure | Attribute | Reference)
        return value if known is None or is_opaque else known

    def text(self, value: Value) -> str:
        known = self.forced(value)
        return known if isinstance(known, str) else UNKNOWN_PART

    def flattened(self, value: Value) -> list[Value]:
        """Return the items of a list and of the lists in it, or else the value alone."""
        known = value if isinstance(value, Application) else self.forced(value)
        if not isinstance(known, Record) or not known.items:
            is_empty = value is None or (isinstance(known, Record) and not known.fields and known.type is None)
            return [] if is_empty else [value]
        with self.budget.nested(known) as may_enter:
            return self._bounded([each for item in known.items if may_enter for each in self.flattened(item)])

    def invoke(self, callee: Value, arguments: Record, caller: Scope, router: Router | None = None) -> Value:
        """Read a function's body with these arguments, and return its result."""
        function = self.forced(callee)
        if isinstance(function, Attribute):
            function = self.lookup.only_method(function)
        function = self.evaluated(function) if isinstance(function, Defined) else function
        if isinstance(function, ClassValue):
            if derived := self._derived_router(function, arguments, caller):
                return derived
            instance = self._instance(function.scope.path, function.node.name, function)
            if isinstance(constructor := function.members.get("constructor"), Closure):
                self.invoke(constructor, arguments, caller)
            return instance
        if not isinstance(function, Closure) or function.node in self.budget.running:
            return None
        self.called.add(function.node)
        owner = self.forced(callee.owner) if function.node.receiver and isinstance(callee, Attribute) else None
        if isinstance(owner, Record):
            self._receiver_of(function).fields |= owner.fields
        return self._run(function, arguments, caller.origin, router)

    def _derived_router(self, subclass: ClassValue, arguments: Record, caller: Scope) -> Value:
        """Return a new router, if the class derives from one of a framework."""
        own = self.lookup.handler(subclass) if subclass.node.bases else None
        for each in self.lookup.with_bases(own) if own else ():
            for base in (base for base in self.lookup.bases(each) if isinstance(base, str)):
                for framework in self.frameworks_of(each.path):
                    if base in framework.router_types and (rule := framework.calls.get(base)):
                        return rule(CallSite(self, framework, caller, base, None, arguments, subclass.node.line))
        return None

    def value(self, node: nodes.Node, scope: Scope) -> Value:
        return self._completed(self._evaluate(node, scope), scope)

    def _completed(self, evaluation: _Evaluation[Value], scope: Scope) -> Value:
        waiting, value = [evaluation], cast(Value, None)
        while waiting:
            try:
                needed = waiting[-1].send(value)
            except StopIteration as end:
                waiting.pop()
                value = end.value
            else:
                waiting.append(self._evaluate(needed, scope))
                value = None
        return value

    def _evaluate(self, node: nodes.Node, scope: Scope) -> _Evaluation[Value]:
        self.budget.steps_left -= 1
        match node:
            case nodes.Text():
                return node.value
            case nodes.Name():
                return scope.variables[node.name] if node.name in scope.variables else Reference(scope.path, node.name)
            case nodes.Member():
                owner = yield node.owner
                known = owner.fields.get(node.name) if isinstance(owner, Record) else None
                return Attribute(owner, node.name, scope.path) if known is None else known
            case nodes.Call():
                return (yield from self._call(node, scope))
            case Subscript():
                owner, key = (yield node.owner), (yield node.key)
                if isinstance(key, Application) and last_name(key) == "toLowerCase":
                    key = self.forced(key)
                return Attribute(owner, key, scope.path) if isinstance(key, str) else None
            case OnFlag() if (is_set := truth_of(self.value(nodes.Name(node.flag), scope))) is not None:
                return (yield node.if_set if is_set else node.if_unset)
            case nodes.Block():
                return [None, *(yield from _values_of(node.parts))][-1]
            case nodes.Conditional():
                before, scope.is_conditional = scope.is_conditional, True
                result = yield node.body
                scope.is_conditional = before
                return result
            case nodes.Concatenation():
                return self.sum_of((yield from _values_of(node.parts)), scope)
            case nodes.Collection():
                return (yield from _record_of(node))
            case nodes.Assignment():
                return self._assign(node.target, (yield node.value), scope)
            case nodes.Default():
                first, second = (yield node.first), (yield node.second)
                return first if first and isinstance(first, str | Router) else second
            case nodes.Function():
                return self._function(node, scope)
            case nodes.Class():
                return self._class(node, scope)
            case nodes.Loop():
                for key, item in known_rows(self, table_in(self, (yield node.items), scope)):
                    if isinstance(node, KeyedLoop):
                        self._assign(node.key, key, scope)
                    self._assign(node.target, key if key and not isinstance(node, KeyedLoop) else item, scope)
                    yield node.body
            case nodes.Return():
                result = yield node.value
                scope.returned = scope.returned if isinstance(scope.returned, Router) else result
        return None

    def sum_of(self, parts: list[Value], scope: Scope) -> Value:
        """Return the sum of strings or of lists. One with unknown parts waits, since finding them may read files."""
        if any(isinstance(part, Record | Router) for part in parts):
            items: list[Value] = []
            for part in parts:
                if len(items) <= _LONGEST_LIST:
                    items += part.items if isinstance(part, Record) else [part]
            return Record(self._bounded(items))
        if all(isinstance(part, str) for part in parts):
            return shortened("".join(map(spelling, parts)))
        return Application(None, Record(parts), scope, 0)

    def _bounded(self, items: list[Value]) -> list[Value]:
        self.budget.steps_left -= len(items) // _ITEMS_PER_STEP
        if len(items) > _LONGEST_LIST:
            self.budget.note_gap(f"a list has over {_LONGEST_LIST:,} items")
        return items[: _LONGEST_LIST if self.budget.has_steps() else _ITEMS_PER_STEP]

    def _assign(self, target: nodes.Node, value: Value, scope: Scope) -> Value:
        if isinstance(value, Application) and isinstance(target, nodes.Name | nodes.Member):
            value.variable = value.variable or target.name
        match target:
            case nodes.Name() if truth_of(value) is not None:  # an option's parser or another file may change it
                scope.variables[target.name] = Attribute(None, spelling(value), scope.path)
            case nodes.Name():
                if not (scope.is_conditional and self._says_less(value, scope.variables.get(target.name))):
                    scope.variables[target.name] = value
            case nodes.Member(nodes.Name("module"), "exports"):
                self._modules[scope.path].variables[nodes.DEFAULT_EXPORT] = value
            case nodes.Member(nodes.Name("exports") | nodes.Member(nodes.Name("module"), "exports")):
                self._modules[scope.path].variables.setdefault(target.name, value)
            case nodes.Member() if isinstance(owner := self.value(target.owner, scope), Record):
                owner.fields[target.name] = value
            case nodes.Collection():
                items = value.items if isinstance(value, Record) else []
                for at, part in enumerate(target.items):
                    self._assign(part, items[at] if at < len(items) else None, scope)
                for key, part in target.pairs:
                    self._assign(part, Attribute(value, key, scope.path), scope)
        return value

    def _says_less(self, value: Value, default: Value) -> bool:
        """Return whether a branch would replace a known string or router with something unknown."""
        if isinstance(default, str):
            return UNKNOWN_PART in self.text(value)
        return isinstance(default, Router) and not isinstance(self.forced(value), Router)

    def _function(self, node: nodes.Function, scope: Scope) -> Closure:
        closure = Closure(node, scope)
        if node.name:
            self._definitions.setdefault((scope.path, node.name), []).append(closure)
            if node.receiver is None:
                scope.variables.setdefault(node.name, closure)
        if any(each.calls or each.helpers for each in self.frameworks_of(scope.path)):
            self._uncalled.append(closure)
            for annotation in node.annotations:
                self._completed(self._call(annotation, scope, closure), scope)
        return closure

    def _class(self, node: nodes.Class, scope: Scope) -> ClassValue:
        instance = self._instance(scope.path, node.name, None)
        value = ClassValue(node, scope.inner(dict.fromkeys(_SELF_NAMES, instance)).inner())
        instance.type = scope.variables[node.name] = value
        for name in dict.fromkeys((node.name.replace("::", "."), node.name.rpartition("::")[2])):  # class Admin::Users
            self._definitions.setdefault((scope.path, name), []).append(value)
        for part in node.body.parts if isinstance(node.body, nodes.Block) else [node.body]:
            if isinstance(member := self.value(part, value.scope), Closure):
                value.methods.append(member)
        for framework in self.frameworks_of(scope.path):
            if framework.classes:
                framework.classes(self, framework, value)
        for annotation in node.annotations:
            self._completed(self._call(annotation, scope, value), scope)
        return value

    def _instance(self, path: str, name: str, type_: Value) -> Record:
        """Return the one object that stands for all instances of a type, so that its methods share its fields."""
        return self._instances.setdefault((path, name), Record(type=type_))

    def _call(self, node: nodes.Call, scope: Scope, decorated: Value = None) -> _Evaluation[Value]:
        if isinstance(node.callee, nodes.Member):
            receiver, name = (yield node.callee.owner), node.callee.name
            callee: Value = Attribute(receiver, name, scope.path)
            receiver = callee if receiver is None else receiver  # unknown, which is not the same as absent
        else:
            receiver, callee = None, (yield node.callee)
            name = node.callee.name if isinstance(node.callee, nodes.Name) else ""
            if isinstance(callee, Application) and last_name(callee) == "getattr":
                callee = self.result(callee) or callee
            if isinstance(callee, Attribute) and isinstance(callee.owner, Router):  # `router[method](…)`
                receiver, name = callee.owner, callee.name
        arguments = yield from _record_of(node.arguments)
        self.budget.place = scope.path, node.line
        router = receiver.router if isinstance(receiver, Registration) else receiver
        names = [name]
        if isinstance(callee, Application) and receiver is None and spelling(callee.callee) == "require":
            names += map(spelling, callee.arguments.items[:1])  # require("express")()
        elif isinstance(callee, Application) and receiver is None and not name:
            names, receiver = [f"{last_name(callee)}()"], callee  # a rule for `make(…)(…)` gets the first call
        used = self.frameworks_of(scope.path)
        is_ruled = any(name in each.calls for each in used)
        if is_ruled and isinstance(known := self.forced(receiver), Router):  # of which the file may show no sign
            router = receiver = known
        for framework in [router.framework] if isinstance(router, Router) else used:
            if rule := next((framework.calls[each] for each in names if each in framework.calls), None):
                result = rule(CallSite(self, framework, scope, name, receiver, arguments, node.line, decorated))
                if isinstance(result, Router):
                    result.note_attached(scope.path, node.line)
                if result is not None:
                    return result
        if name in _ITERATORS and used and isinstance(table := table_in(self, receiver, scope), Record):
            receiver = table
        if isinstance(receiver, Record) and (listed := self._list_method(receiver, name, arguments, scope)):
            return listed
        if (name in _LIST_MAKERS and arguments.items) or spelling(callee) == "Vec.new":
            return Record(arguments.items)
        application = Application(callee, arguments, scope, node.line)
        if isinstance(router, Router):  # an extension method, or else one that configures the router
            application.arguments = Record([router, *arguments.items], arguments.fields)
            return result if isinstance(result := self.result(application), Router) else receiver
        is_in_block = receiver is None and scope.router is not None and scope.router.framework.implicit_router
        has_router = any(isinstance(each, Router) for each in (*arguments.items, *arguments.fields.values()))
        if is_in_block or has_router or (used and self._is_helper(application, name)):
            self.result(application)
        return application

    def _is_helper(self, call: Application, name: str) -> bool:
        """Return whether a call may add to a router that its callee holds, as `server.handle("/a", show)` does."""
        if any(each.helpers and re.fullmatch(each.helpers, name) for each in self.frameworks_of(call.scope.path)):
            return True
        items = call.arguments.items
        if len(items) < 2 or not any(isinstance(each, str) and _PATH.match(each) for each in items[:-1]):
            return False
        callee = self.forced(call.callee)
        path = callee.path if isinstance(callee, Defined) else callee.scope.path if isinstance(callee, Closure) else ""
        return bool(path and self.frameworks_of(path))

    def _list_method(self, receiver: Record, name: str, arguments: Record, scope: Scope) -> Record | None:
        if name in ("append", "push", "extend", "insert") and receiver.type is None:
            receiver.items += arguments.items[-1:]
            return receiver
        if name not in _ITERATORS or not receiver.items or not arguments.items:
            return None
        function, rows = arguments.items[-1], known_rows(self, receiver)
        results = [self.invoke(function, Record([item]), scope, scope.router) for _, item in rows]
        return Record(results) if name == "map" and all(results) else receiver

    def result(self, call: Application) -> Value:
        """Return what a call gives, for which its callee is read once."""
        unread: list[Application] = []
        link: Value = call
        while isinstance(link, Application) and not link.is_read:  # a chain is read from its start, to stay shallow
            unread.append(link)
            link = _link_before(link)
        for each in reversed(unread):
            if not each.is_read:
                each.is_read = True
                each.result = known_result(self, each)
                if each.result is None:
                    each.result = self.invoke(each.callee, each.arguments, each.scope, each.scope.router)
        return call.result

    def _run(self, closure: Closure, arguments: Record, origin: Origin, router: Router | None) -> Value:
        node, scope = closure.node, closure.scope.inner()
        scope.origin, scope.router = origin, router
        parameters = [each for each in node.parameters if each.name.lstrip("&") not in _SELF_NAMES]
        for at, parameter in enumerate(parameters):
            given = arguments.items[at] if at < len(arguments.items) else arguments.fields.get(parameter.name)
            rest = arguments.items[at:] if parameter is parameters[-1] else []
            if rest[1:] and all(isinstance(each, str) for each in rest):  # a variadic parameter
                given = Record(rest)
            scope.given += ((parameter, given),) * (given is not None)
            if given is None and parameter.default and isinstance(default := self.value(parameter.default, scope), str):
                given = default
            scope.variables[parameter.name] = self._declared(parameter, scope) if given is None else given
        if node.receiver:
            scope.variables[node.receiver.name] = self._receiver_of(closure)
        with self.budget.nested(node) as may_enter:
            last = self.value(node.body, scope) if may_enter else None
        return scope.returned or last

    def _receiver_of(self, method: Closure) -> Record:
        assert method.node.receiver
        path, type_ = method.scope.path, method.node.receiver.type
        return self._instance(path, type_, Reference(path, type_))

    def _declared(self, parameter: nodes.Parameter, scope: Scope) -> Value:
        """Return what is known of a parameter without an argument."""
        unknown = Attribute(None, parameter.name, scope.path)
        if not parameter.type:
            return unknown
        declared = self.value(dotted(parameter.type), scope)
        for framework in self.frameworks_of(scope.path):
            names = {spelling(declared), last_name(declared)}
            if not names.isdisjoint(framework.router_types | framework.group_types):
                return self.new_router(framework, "" if names.isdisjoint(framework.group_types) else UNKNOWN_PART)
        return Record(type=declared) if last_name(declared).lower() not in ("string", "str") else unknown


def _values_of(parts: Iterable[nodes.Node]) -> _Evaluation[list[Value]]:
    values = []
    for part in parts:
        values.append((yield part))
    return values


def _record_of(node: nodes.Collection) -> _Evaluation[Record]:
    record = Record((yield from _values_of(node.items)))
    for key, value in node.pairs:
        record.fields[key] = yield value
    record.type = (yield node.type) if node.type else None
    return record


def _link_before(call: Application) -> Value:
    """Return the receiver of a method, or the first part of a sum."""
    if call.callee is None:
        return next(iter(call.arguments.items), None)
    return call.callee.owner if isinstance(call.callee, Attribute) else None


def frameworks_in(project: Project, path: str, frameworks: Sequence[Framework]) -> list[Framework]:
    """Return the frameworks of which a file's text shows a sign."""
    able = [each for each in frameworks if project.files[path].language in each.languages and each.marks]
    text = project.text(path) if able else ""
    return [each for each in able if each.is_used_in(text)]
