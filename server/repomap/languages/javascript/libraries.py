"""What the functions of common libraries return: stores, contexts, memoised values and injected services."""

import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from repomap.languages.uses.expressions import first_argument
from repomap.languages.uses.facts import CONTENT, VALUE, Expression, dotted_name
from repomap.languages.uses.objects import add_members, new_object, returning
from repomap.languages.uses.selectors import parts_of, selecting
from repomap.languages.uses.statements import add_signature
from repomap.languages.uses.walker import Walker

_ZUSTAND_MAKER = re.compile(rb"create(?:Store|WithEqualityFn)?[<(]")
_HOOK = re.compile(rb"use[A-Z]\w*\(")
_CLASS_NAME = re.compile(r"(?:\w+\.)?[A-Z]+[a-z]\w*")
_FUNCTIONS = ("arrow_function", "function_expression")
_FIRST_ARGUMENT = selecting("arguments/0")
_PARAMETERS = selecting("parameters/*,parameter")

Read = Callable[[], Expression]


def read_call(walker: Walker, node: Node, read: Read) -> Expression:
    """Read a call by `read`. If it makes a Zustand store or selects from one, say first what its function is given."""
    data, start = walker.source.data, node.start_byte
    is_maker = _ZUSTAND_MAKER.match(data, start) is not None and walker.imports("zustand")
    callee = node.child_by_field_name("function")
    if callee and callee.type != "member_expression" and (is_maker or _HOOK.match(data, start)):
        if is_maker and (initializer := _wrapped_function(node)):
            return _zustand_store(walker, initializer, read)
        if (selector := _wrapped_function(node)) and len(parameters := _PARAMETERS(selector)) == 1:
            return _selection(walker, callee, selector, parameters[0], read)
    return read()


def _wrapped_function(node: Node) -> Node | None:
    """Return the function that is a call's first argument, also inside middleware such as `persist(…)`."""
    while node.type == "call_expression" and (first := _FIRST_ARGUMENT(node)):
        node = first[0]
    return node if node.type in _FUNCTIONS else None


def _zustand_store(walker: Walker, initializer: Node, read: Read) -> Expression:
    state, store = new_object(walker), new_object(walker)
    for getter in _PARAMETERS(initializer)[1:2]:
        walker.parameter_values[getter.id] = returning(walker, state)
    add_members(walker, state, {}, [walker.make("call", walker.take(initializer))])
    read()
    add_signature(walker, store[1], state, 0, -1, [])
    return add_members(walker, store, {"getState": returning(walker, state), CONTENT: state})


def _selection(walker: Walker, callee: Node, selector: Node, parameter: Node, read: Read) -> Expression:
    if walker.source.text(callee) in FUNCTIONS_BY_NAME or walker.source.text(callee) == "useShallow":
        return read()
    hook = walker.take(callee, 1)
    walker.parameter_values[parameter.id] = walker.make("parameter", hook, 0, 0)
    selected = walker.make("call", walker.take(selector))
    return walker.make("selection", hook, read(), selected)


def provide_context(walker: Walker, element: Node) -> None:
    """Give a React context of this file the `value` of a provider, before the element is read."""
    name = walker.source.field(element, "name")
    context = name.removesuffix(".Provider")
    if (context != name or name.endswith("Context")) and context in walker.declarations.types:
        for attribute in element.children_by_field_name("attribute"):
            parts = parts_of(attribute)
            if len(parts) == 2 and walker.source.text(parts[0]) == "value":
                walker.add_type(context, add_members(walker, new_object(walker), {CONTENT: walker.take(parts[1])}))


def _context_value(walker: Walker, arguments: Sequence[Node]) -> Expression:
    return walker.make("content", walker.read(arguments[0]))


def _result_of_first(walker: Walker, arguments: Sequence[Node]) -> Expression:
    return walker.make("call", walker.read(arguments[0]))


def _pinia_store(walker: Walker, arguments: Sequence[Node]) -> Expression:
    setup = next((each for each in arguments if each.type in (*_FUNCTIONS, "object")), arguments[-1])
    value = walker.read(setup)
    if setup.type != "object":
        return value
    groups = [walker.make("member", value, group, VALUE, "") for group in ("actions", "getters")]
    return returning(walker, add_members(walker, new_object(walker), {}, groups))


def _redux_slice(walker: Walker, arguments: Sequence[Node]) -> Expression:
    options = walker.read(arguments[0])
    groups = {"actions": "reducers", "caseReducers": "reducers", "selectors": "selectors"}
    members = {name: walker.make("member", options, group, VALUE, "") for name, group in groups.items()}
    return add_members(walker, new_object(walker), members)


def _injected(walker: Walker, arguments: Sequence[Node]) -> Expression | None:
    """Vue has an `inject` too, whose argument is a key. Angular's may be a token, which is written in capitals."""
    asked = walker.read(arguments[0])
    if walker.imports("@angular/") and _CLASS_NAME.fullmatch(dotted_name(asked)):
        return walker.make("instance", asked)
    return None


_OF_REACT = {"useCallback": first_argument, "useMemo": _result_of_first, "useContext": _context_value}
FUNCTIONS_BY_NAME = {
    **_OF_REACT,
    **{f"React.{name}": function for name, function in _OF_REACT.items()},
    **dict.fromkeys(("reactive", "readonly", "Object.freeze", "storeToRefs", "toRefs"), first_argument),
    **dict.fromkeys(("inject", "TestBed.inject", "injector.get", "this.injector.get"), _injected),
    "defineStore": _pinia_store,
    "createSlice": _redux_slice,
}
