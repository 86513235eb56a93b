"""Find the handler to which a wrapper's inner function hands each request."""

import re
from collections.abc import Iterator

from repomap.frameworks.values import Closure, Value
from repomap.languages.neutral import nodes

TAKES_HANDLER = re.compile(r"(?i)handl|view|next|callback|controller|action|endpoint|^\$?(?:f|h|fn|cb|func\w*) ")
MIDDLEWARE = re.compile(r"(?i)middleware|(?:\b|_)mws?\b|(?-i:M[wW]s?\b|\bmw[A-Z])|guard|interceptor|\bappend\b")
_RUNS_ITS_OWNER = frozenset({"ServeHTTP", "call", "apply", "invoke", "Invoke"})
_FALLBACK = re.compile(r"(?i)err|fail|fallback|not_?found")


def asks_for_handler(parameter: nodes.Parameter) -> bool:
    declared = f"{parameter.name} {parameter.type}"
    return bool(TAKES_HANDLER.search(declared)) and not MIDDLEWARE.search(declared)


def forwarded_to(wrapper: Closure) -> Value:
    """Return `show` for the inner function of `add(path, handler)`, if that was called as `add("/a", show)`."""
    own = {each.name for each in wrapper.node.parameters}
    handlers = {
        each.name: value
        for each, value in wrapper.scope.given
        if asks_for_handler(each) and each.name not in own and not _FALLBACK.search(each.name)
    }
    for call in calls_in(wrapper.node.body) if handlers else ():
        callee = call.callee
        if isinstance(callee, nodes.Member) and callee.name in _RUNS_ITS_OWNER:
            callee = callee.owner
        if isinstance(callee, nodes.Name) and callee.name in handlers:
            return handlers[callee.name]
    return None


def calls_in(body: nodes.Node) -> Iterator[nodes.Call]:
    """Yield the calls in some code and in its inner functions, the outer ones first."""
    ahead = [body]
    for node in ahead:
        match node:
            case nodes.Call():
                yield node
                ahead += [node.callee, node.arguments]
            case nodes.Block() | nodes.Concatenation():
                ahead += node.parts
            case nodes.Collection():
                ahead += [*node.items, *(value for _, value in node.pairs)]
            case nodes.Assignment() | nodes.Return():
                ahead.append(node.value)
            case nodes.Conditional() | nodes.Loop() | nodes.Function():
                ahead.append(node.body)
            case nodes.Default():
                ahead += [node.first, node.second]
            case nodes.Member():
                ahead.append(node.owner)
