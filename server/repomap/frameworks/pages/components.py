"""Find the component that a route shows, behind elements, wrappers and lazy imports."""

from typing import NamedTuple

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.forwarding import calls_in
from repomap.frameworks.model import Defined
from repomap.frameworks.pages.exports import whole_file
from repomap.frameworks.values import Application, Attribute, ClassValue, Closure, Module, Record, Reference, Value
from repomap.languages.neutral import nodes

_GIVEN_AS = ("component", "Component", "element")


class Shown(NamedTuple):
    component: Defined | None = None
    wrappers: tuple[Value, ...] = ()  # outermost first


def shown_by(call: CallSite, value: Value) -> Shown:
    """Return the page in `<Guard><Page /></Guard>`, `guarded(Page)`, `() => <Page />` or `() => import("./Page")`."""
    with call.evaluator.budget.nested(("shown", value)) as may_enter:
        return _shown_by(call, value) if may_enter else Shown()


def _shown_by(call: CallSite, value: Value) -> Shown:
    evaluator = call.evaluator
    match value:
        case Reference() | Attribute():
            return shown_by(call, evaluator.lookup.step(value))
        case Module():
            return Shown(whole_file(evaluator.project, value.path))
        case Defined():
            lines = evaluator.project.text(value.path).split("\n")[value.symbol.start_line - 1 : value.symbol.end_line]
            held = (
                evaluator.module(value.path).variables.get(value.symbol.name) if "import(" in "".join(lines) else None
            )
            return shown_by(call, held) if isinstance(held, Application) else Shown(value)
        case Closure() if not value.node.name[:1].isupper() and (loaded := lazily_imported(call, value)):
            return shown_by(call, loaded)
        case Closure() if not value.node.name and value.scope.path == call.scope.path:
            inner = shown_by(call, evaluator.invoke(value, Record(), call.scope))
            return inner if inner.component else Shown(evaluator.lookup.handler(value))
        case Closure() | ClassValue():
            return Shown(evaluator.lookup.handler(value))
        case Application():
            return _inside(call, value)
    return Shown()


def _inside(call: CallSite, wrapper: Application) -> Shown:
    given = [*map(wrapper.arguments.fields.get, _GIVEN_AS), *reversed(wrapper.arguments.items)]
    for each in filter(None, given):
        if isinstance(each, Closure) and wrapper.variable and not lazily_imported(call, each):
            return Shown(call.evaluator.lookup.handler(wrapper))  # const Page = observer(() => …)
        if (inner := shown_by(call, each)).component:
            is_ours = not wrapper.variable and call.evaluator.lookup.handler(wrapper.callee)
            return Shown(inner.component, (wrapper.callee, *inner.wrappers) if is_ours else inner.wrappers)
    return shown_by(call, wrapper.callee)


def lazily_imported(call: CallSite, loader: Closure) -> Value:
    """Return the module of `() => import("./a")`, or its member for `() => import("./a").then((m) => m.A)`."""
    calls = list(calls_in(loader.node.body))
    for each in calls:
        match each:
            case nodes.Call(nodes.Block(()) | nodes.Name("import"), nodes.Collection([nodes.Text(specifier)])):
                module = call.evaluator.lookup.required(loader.scope.path, specifier)
                name = next(filter(None, map(_member_taken, calls)), nodes.DEFAULT_EXPORT)
                return _export(call, module, name) if isinstance(module, Module) else None
    return None


def _export(call: CallSite, module: Module, name: str) -> Value:
    for each in (name, "Component") if name == nodes.DEFAULT_EXPORT else (name,):  # React Router's `lazy` takes either
        found = call.evaluator.lookup.step(Attribute(module, each, module.path))
        if found is not None and found != module:
            return found
    return module


def _member_taken(call: nodes.Call) -> str:
    match call:
        case nodes.Call(nodes.Member(_, "then"), nodes.Collection([nodes.Function() as function, *_])):
            result = function.body.value if isinstance(function.body, nodes.Return) else function.body
            if isinstance(result, nodes.Collection) and result.pairs:  # ({ default: m.Page })
                result = result.pairs[0][1]
            return result.name if isinstance(result, nodes.Member | nodes.Name) else ""
    return ""
