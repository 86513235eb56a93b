"""Vuex, whose actions, mutations and getters are named by strings."""

import re
from collections.abc import Iterator, Mapping, Sequence

from tree_sitter import Node

from repomap.languages.uses.facts import FUNCTION, MAPPED, VALUE, Expression, dotted_name, handler_key
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.walker import Walker

_SENDERS = {"dispatch": "actions", "commit": "mutations"}
_MAPPERS = {"mapActions": "actions", "mapMutations": "mutations", "mapGetters": "getters"}
_STORE = re.compile(r"(?:.*[sS]tore|context|ctx)")
_HANDLER_NAME = re.compile(r"""["'`]((?:[\w-]+/)*)(\w+)["'`]""")


def declare_handlers(walker: Walker, literal: Node, members: Mapping[str, Expression]) -> None:
    """Note the members of an object that is called `actions`, `mutations` or `getters`."""
    holder = literal.parent
    group = (walker.source.field(holder, "key") or walker.source.field(holder, "name")) if holder else ""
    if group in _MAPPERS.values() and not walker.imports("pinia"):
        for name, value in members.items():
            walker.add_type(handler_key(group, name), value)


def read_handler_names(walker: Walker, callee: Expression, arguments: Sequence[Node]) -> None:
    """Record the handlers that a call names, if it is one of Vuex's or Pinia's `mapActions`."""
    if callee[0] == "member" and callee[2] in _SENDERS and _may_be_store(callee):
        _record(walker, arguments[0], _SENDERS[callee[2]], "", FUNCTION)
    elif callee[0] == "name" and callee[1] in _MAPPERS:
        is_namespace = len(arguments) > 1 and arguments[0].type == "string"
        namespace = walker.source.head(arguments[0])[1:-1] if is_namespace else ""
        for local, string in _mapped(walker, arguments[-1]):
            if len(arguments) > 1 and not is_namespace:
                name, store = walker.source.head(string)[1:-1], walker.make("call", walker.read(arguments[0]))
                value = walker.record(string, name, walker.make("member", store, name, VALUE, ""), VALUE, 1)
                walker.add_type(f"{MAPPED}.{local}", value)
            elif handler := _record(walker, string, _MAPPERS[callee[1]], namespace, VALUE):
                walker.add_type(f"{MAPPED}.{local}", handler)


def _may_be_store(sender: Expression) -> bool:
    _, owner, _, _, hint = sender
    name = hint or (owner[2] if owner[0] == "member" else dotted_name(owner))
    return bool(_STORE.fullmatch(name)) if name else owner[0] in ("unknown", "parameter", "self")  # `{ commit }`


def _mapped(walker: Walker, listed: Node) -> Iterator[tuple[str, Node]]:
    """Yield the name that the component gives each handler, and the string that names it in the store."""
    for part in parts_of(listed) if listed.type in ("array", "object") else ():
        string = part.child_by_field_name("value") or part
        if string.type == "string":
            local = walker.source.field(part, "key") or walker.source.head(string)
            yield local.strip("\"'"), string


def _record(walker: Walker, string: Node, group: str, namespace: str, role: int) -> Expression | None:
    found = _HANDLER_NAME.fullmatch(walker.source.head(string))
    if found is None:
        return None
    handler = walker.make("handler", group, f"{namespace}/{found[1]}".strip("/"), found[2])
    return walker.record(string, found[2], handler, role, found.start(2))
