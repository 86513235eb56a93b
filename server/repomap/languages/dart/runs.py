"""Read a run of sibling nodes. The grammar has no node for `a.b(c).d` or `Box<T>?`: their parts follow each other."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from repomap.languages.dart.type_arguments import OF_A_CALL
from repomap.languages.source import child_of_type
from repomap.languages.uses.expressions import read_arguments
from repomap.languages.uses.facts import FUNCTION, NOTHING, TYPE, UNKNOWN, VALUE, Expression, dotted_name
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.type_text import parse_type
from repomap.languages.uses.walker import Walker

_ACCESSES = ("unconditional_assignable_selector", "conditional_assignable_selector", "cascade_selector")
_CALLS = ("argument_part", "arguments")
_STEPS = frozenset({"selector", *_ACCESSES, *_CALLS})
TYPE_PARTS = frozenset({"type_identifier", "type_arguments", "function_type", "record_type", "void_type"})
_TYPE_NAME = re.compile(r"(?<![\w.])_?[A-Z]\w*")
_CLASS_NAME = re.compile(r"(?:\w+\.)?_?[A-Z]\w*(?:\.\w+)?")
# Provider, Bloc, GetIt and their like give the object of the type that they are asked for.
_LOOKUPS = frozenset({"read", "watch", "of", "get", "find", "getIt", "locator", "sl", "I", "instance"})
_WRAPPING_PROVIDERS = ("FutureProvider", "StreamProvider", "AsyncNotifierProvider")  # they give an AsyncValue


def read_run(walker: Walker, nodes: Sequence[Node]) -> list[Expression]:
    """Record the uses in some siblings, and return the value of each expression among them."""
    nodes = [node for node in nodes if not node.is_extra]
    values: list[Expression] = []
    at = 0
    while at < len(nodes):
        node, end = nodes[at], at + 1
        if node.type == "cascade_section":
            _read_cascade(walker, node, values[-1] if values else UNKNOWN)
        elif node.type in TYPE_PARTS:
            while end < len(nodes) and (nodes[end].type in TYPE_PARTS or nodes[end].type == "."):
                end += 1
            read_type(walker, nodes[at:end])
        elif node.is_named:
            while end < len(nodes) and nodes[end].type in _STEPS:
                end += 1
            steps = _flattened(nodes[at + 1 : end])
            values.append(read_steps(walker, walker.read(node, _role(walker, node, steps)), node, steps))
        at = end
    return values


def value_of(walker: Walker, nodes: Sequence[Node]) -> Expression:
    return (read_run(walker, nodes) or [NOTHING])[-1]


def read_type(walker: Walker, nodes: Sequence[Node]) -> Expression:
    """Record the uses in the type that is among `nodes`, and return a value of it, or NOTHING."""
    parts = [node for node in nodes if node.type in TYPE_PARTS]
    if not parts:
        return NOTHING
    named = UNKNOWN
    for part in parts:
        is_member = part.type == "type_identifier" and walker.source.data[part.start_byte - 1] == ord(".")
        named = walker.read_member(named, part, TYPE) if is_member else walker.read(part, TYPE)
    if parts[0].type in ("function_type", "record_type"):
        return named
    return walker.value_of_type(
        parse_type(walker.source.between(parts[0].start_byte, parts[-1].end_byte), walker.syntax.types)
    )


def read_steps(walker: Walker, value: Expression, last: Node, steps: Sequence[Node]) -> Expression:
    """Return what the accesses and calls in `steps` make of the value of the node before them."""
    for at, step in enumerate(steps):
        if step.type in _CALLS:
            value = _read_call(walker, value, last, child_of_type(step, "arguments") or step)
            for given in (each for each in step.children if each.type == "type_arguments"):
                walker.read(given, TYPE)
        elif name := child_of_type(step, "identifier"):
            hint = walker.source.text(last) if not at and last.type == "identifier" and value[0] != "name" else ""
            value, last = walker.read_member(value, name, _role(walker, name, steps[at + 1 : at + 2]), hint), name
        else:
            walker.read(step)
            is_index = step.type in _ACCESSES and value is not UNKNOWN
            value = walker.make("element", value) if is_index else value
    return value


def _flattened(nodes: Sequence[Node]) -> list[Node]:
    return [step for node in nodes for step in (parts_of(node) if node.type == "selector" else [node])]


def _role(walker: Walker, name: Node, following: Sequence[Node]) -> int:
    is_called = (following and following[0].type in _CALLS) or OF_A_CALL.match(walker.source.data, name.end_byte)
    return FUNCTION if is_called else VALUE


def _read_cascade(walker: Walker, section: Node, target: Expression) -> None:
    parts = parts_of(section)
    count = next((at for at, part in enumerate(parts) if part.type not in _STEPS), len(parts))
    read_steps(walker, target, section, _flattened(parts[:count]))
    read_run(walker, parts[count:])


def _read_call(walker: Walker, callee: Expression, name: Node, listed: Node) -> Expression:
    arguments, types = parts_of(listed), _read_hidden_types(walker, name)
    written = dotted_name(callee)
    if _CLASS_NAME.fullmatch(written):
        _read_labels(walker, callee, arguments)
    read_arguments(walker, callee, arguments)
    word = walker.source.text(name) if len(types) == 1 else ""
    if word in _LOOKUPS and (word == "of" or not arguments):
        return types[0]
    if len(arguments) == 1 and callee[0] == "member" and callee[2] in ("read", "watch", "notifier"):
        return _provided(walker, callee, walker.read(arguments[0]))
    if _TYPE_NAME.fullmatch(written):
        return walker.make("instance", callee, *(() if written in _WRAPPING_PROVIDERS else types))
    return callee if callee is UNKNOWN else walker.make("call", callee, *types[:1])


def _provided(walker: Walker, callee: Expression, provider: Expression) -> Expression:
    """Return what Riverpod's `ref.read` gives: a provider's last type argument, or for `.notifier` its first."""
    if provider[0] == "member" and provider[2] == "notifier":
        return walker.make("element", provider[1])
    if not dotted_name(provider).endswith("Provider"):
        return walker.make("call", callee)
    return walker.make("element" if callee[2] == "notifier" else "content", provider)


def _read_labels(walker: Walker, callee: Expression, arguments: Sequence[Node]) -> None:
    """A constructor's named argument sets the field of that name."""
    for argument in arguments:
        if (label := child_of_type(argument, "label")) and (name := child_of_type(label, "identifier")):
            text = walker.source.text(name)
            walker.record(name, text, walker.make("label", callee, text), VALUE)


def _read_hidden_types(walker: Walker, name: Node) -> list[Expression]:
    """Record the type arguments after a callee's name, which the grammar was not shown, and return them."""
    found = OF_A_CALL.match(walker.source.data, name.end_byte) if name.type.endswith("identifier") else None
    if found is None:
        return []
    callee, text = walker.source.text(name), found[0].decode()
    for each in _TYPE_NAME.finditer(text) if walker.source.masked[name.end_byte] != ord("<") else ():
        if (value := walker.expression_for(each[0], TYPE))[0] == "name":
            walker.record(name, each[0], value, TYPE, len(callee) + each.start())
    return [walker.value_of_type(each) for each in parse_type(f"T{text}", walker.syntax.types).arguments]
