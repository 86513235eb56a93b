"""The constructs that compute a value. Their arguments are selectors; see `selectors.py`."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from repomap.languages.uses.facts import FUNCTION, LITERAL, NOTHING, TYPE, UNKNOWN, VALUE, Expression
from repomap.languages.uses.selectors import Selector, parts_of, selecting
from repomap.languages.uses.syntax import Construct
from repomap.languages.uses.type_text import TypeText
from repomap.languages.uses.walker import Walker

_LONGEST_KNOWN_FUNCTION = 32
_LONGEST_TYPE_NAME = 80
_EXPLICIT_TYPE = re.compile(rb"<([A-Z]\w*)>\(")
_PASSED_TYPE = re.compile(rb"([A-Z]+[a-z]\w*)(?:\.class|::class(?:\.java)?)?")
_TYPE_NAME = re.compile(rb"[^<\[(]*")


class Computed(Construct):
    """An expression that binds nothing, even where it is assigned to."""

    def bind(self, walker: Walker, node: Node, value: Expression) -> Expression:
        self.read(walker, node, VALUE)
        return value


class Literal(Computed):
    """A value of one of the language's own types, or with `value` NOTHING a null."""

    def __init__(self, value: Expression = LITERAL) -> None:
        self._value = value

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        if node.named_child_count:
            walker.read_rest(node)
        return self._value


class Ignored(Construct):
    """A node whose `names`, such as a keyword argument's, refer to nothing. By default all its children."""

    def __init__(self, names: Selector = "*", value: Selector = "") -> None:
        self._names, self._value = selecting(names), selecting(value)

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        walker.skip(self._names(node))
        value = walker.take_first(self._value(node))
        walker.read_rest(node, role)
        return value


class Same(Construct):
    """A node with the value of its `inner` child: brackets, `&x`, `x!`. In a pattern, it passes the value on."""

    def __init__(self, inner: Selector = "0", *, operation: str = "") -> None:
        """Say which child holds the value, and any `operation` on it: "await" or "element"."""
        self._inner, self._operation = selecting(inner), operation

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        value = walker.take_first(self._inner(node), VALUE if self._operation and role != TYPE else role)
        if node.named_child_count > 1:
            walker.read_rest(node, role)
        return walker.make(self._operation, value) if self._operation and value is not UNKNOWN else value

    def bind(self, walker: Walker, node: Node, value: Expression) -> Expression:
        if self._operation or walker.is_assigning:
            self.read(walker, node, VALUE)
            return value
        for inner in self._inner(node)[:1]:
            value = walker.bind(inner, value)
        walker.read_rest(node)
        return value


class Either(Computed):
    """A node with the value of one of its `options`, or for an operator only if that is one of `operators`."""

    def __init__(self, options: Selector, *operators: str) -> None:
        self._options, self._operators = selecting(options), operators

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        if self._operators and walker.source.field(node, "operator") not in self._operators:
            walker.read_rest(node, role)
            return UNKNOWN
        values = {child.id: walker.read(child) for child in node.named_children}  # in order: a test may bind names
        return walker.either(values.get(option.id, UNKNOWN) for option in self._options(node))


class Member(Construct):
    """`owner.name`. With `is_static`, the owner is a type or a module. Without an owner, it is the walker's subject."""

    def __init__(self, owner: Selector, name: Selector, *, is_static: bool = False, role: int | None = None) -> None:
        self._owner, self._name = selecting(owner), selecting(name)
        self._is_static, self._role = is_static, role

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        owners, names = self._owner(node), self._name(node)
        role = role if self._role is None else self._role
        if not names or (owners and owners[0] == names[0]):
            walker.read_rest(node)
            return UNKNOWN
        if not owners:
            return (
                walker.read(names[0], role) if self._is_static else walker.read_member(walker.subject, names[0], role)
            )
        return self.of(walker, owners[0], names[0], role)

    def of(self, walker: Walker, owner: Node, name: Node, role: int) -> Expression:
        value = walker.take(owner, TYPE if self._is_static or role == TYPE else VALUE)
        hint = walker.source.text(owner) if owner.type in walker.syntax.identifiers and value[0] != "name" else ""
        if name.type == "qualified_identifier" and (inner := self._owner(name)) and (last := self._name(name)):
            return walker.read_member(walker.read_member(value, inner[0], TYPE), last[0], role)  # it nests rightwards
        return walker.read_member(value, name, role, hint)

    def bind(self, walker: Walker, node: Node, value: Expression) -> Expression:
        target, names = self.read(walker, node, VALUE), self._name(node)
        if names and (defined := walker.definition_named_by(names[0])):
            walker.add_type(defined, value)
        elif target[0] == "member" and target[1][0] == "self" and walker.syntax.is_dynamic:
            walker.add_type(f"{target[1][1]}.{target[2]}", value)
        return value


class Path(Computed):
    """One token that holds a whole qualified name. With `splits`, its parts are looked up one by one."""

    def __init__(self, separator: str, *, splits: bool) -> None:
        self._separator, self._splits = separator, splits

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        text = walker.source.head(node)
        first, *rest = text.split(self._separator)
        name = rest[-1] if rest else first
        value = walker.expression_for(first if self._splits else text, role)
        for part in rest if self._splits else ():
            value = walker.make("member", value, part, role, "")
        if walker.import_line is not None:
            value = walker.make("imported", name, walker.import_line)
        return walker.record(node, name, value, role, len(text) - len(name))


class Call(Computed):
    """`callee(arguments)`. With `owner`, the callee is only the method's name, and that is its receiver."""

    def __init__(
        self, callee: Selector, arguments: Selector = "arguments/*", *, owner: Selector = "", is_static: bool = False
    ) -> None:
        self._callee, self._arguments = selecting(callee), selecting(arguments)
        self._owner, self._member = selecting(owner), Member(owner, callee, is_static=is_static)

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        callees, owners, arguments = self._callee(node), self._owner(node), self._arguments(node)
        if not callees:
            walker.read_rest(node)
            return UNKNOWN
        named = callees[0]
        if owners:
            callee = self._member.of(walker, owners[0], named, len(arguments))
        else:
            callee = walker.take(named, len(arguments))
        read_arguments(walker, callee, arguments)
        walker.read_rest(node)
        if named.end_byte - node.start_byte < _LONGEST_KNOWN_FUNCTION and arguments:
            known = walker.syntax.functions.get(walker.source.data[node.start_byte : named.end_byte])
            if known and callee[0] in ("name", "member", "unknown") and (result := known(walker, arguments)):
                return result
        if callee[0] in ("super", "unknown"):
            return callee
        return walker.make("call", callee, *_type_argument(walker, named, arguments))


def _type_argument(walker: Walker, callee: Node, arguments: Sequence[Node]) -> list[Expression]:
    """Return the type that a generic function is given, if it is: `get<Order>()`, `get(Order)`, `get(Order.class)`."""
    data = walker.source.data
    if data[callee.end_byte - 1] == ord(">") or data.startswith(b"<", callee.end_byte):
        found = _EXPLICIT_TYPE.search(
            data, max(callee.start_byte, callee.end_byte - _LONGEST_TYPE_NAME), callee.end_byte + _LONGEST_TYPE_NAME
        )
    else:
        found = next(filter(None, (_PASSED_TYPE.fullmatch(data, *each.byte_range) for each in arguments)), None)
    return [walker.value_of_type(TypeText("named", (found[1].decode(),)))] if found else []


def read_arguments(walker: Walker, callee: Expression, arguments: Sequence[Node]) -> None:
    for position, argument in enumerate(arguments):
        walker.argument = (argument.end_byte, callee, position)
        walker.take(argument)
    walker.argument = None


class New(Computed):
    """A value of the `type` that it constructs. That value is the subject of its other children."""

    def __init__(self, type: Selector, arguments: Selector = "arguments/*", *, body: Selector = "") -> None:
        """Say which children hold the type, the arguments and the `body` of an anonymous class."""
        self._type, self._arguments, self._body = selecting(type), selecting(arguments), selecting(body)

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        types = self._type(node)
        if types and (name := _TYPE_NAME.match(walker.source.data, types[0].start_byte, types[0].end_byte)):
            walker.constructed_end = name.end()
        value = walker.type_of(types)
        if self._body(node):
            walker.add_base(value)
        read_arguments(walker, value, self._arguments(node))
        with walker.about(value):
            walker.read_rest(node)
        return UNKNOWN if value is NOTHING else value


class Key(Computed):
    """An entry in a constructor's literal, whose `name` is a field of the subject."""

    def __init__(self, name: Selector) -> None:
        self._name = selecting(name)

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        names = [name for name in self._name(node) if name.type in walker.syntax.identifiers]
        if names and walker.subject[0] != "builtin":
            walker.read_member(walker.subject, names[0], VALUE)
        walker.read_rest(node)
        return UNKNOWN


class Cast(Computed):
    """A value of the `type` that it is said to have."""

    def __init__(self, type: Selector, value: Selector = "") -> None:
        self._type, self._value = selecting(type), selecting(value)

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        value, typed = walker.take_first(self._value(node)), walker.type_of(self._type(node))
        walker.read_rest(node)
        return value if typed in (NOTHING, UNKNOWN) else typed


class Items(Construct):
    """Values side by side: a tuple or a list. As a pattern, it takes a value apart by position."""

    def __init__(self, kind: str = "tuple", *, unwraps: bool = False) -> None:
        """Say what `kind` of container it is. With `unwraps`, a single item stands for itself."""
        self._kind, self._unwraps = kind, unwraps

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        values = [walker.read(part, TYPE if role == TYPE else VALUE) for part in parts_of(node)]
        if self._unwraps and len(values) == 1:
            return values[0]
        kept = [walker.either(values[:2])] if self._kind == "list" and values else values[:8]
        return walker.make("builtin", self._kind, (), *kept)

    def bind(self, walker: Walker, node: Node, value: Expression) -> Expression:
        parts = parts_of(node)
        for at, part in enumerate(parts):
            walker.bind(part, value if self._unwraps and len(parts) == 1 else item_of(walker, value, at))
        return value


def item_of(walker: Walker, value: Expression, index: int) -> Expression:
    if value[:2] == ("builtin", "tuple"):
        return value[3 + index] if 3 + index < len(value) else UNKNOWN
    return value if value in (UNKNOWN, NOTHING) else walker.make("item", value, index)


class About(Computed):
    """A node whose `subject` its other children are about, such as a match or `x?.a.b`. It has the last one's value."""

    def __init__(self, subject: Selector) -> None:
        self._subject = selecting(subject)

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        with walker.about(walker.take_first(self._subject(node))):
            values = [walker.read(part, role) for part in parts_of(node)]
        return values[-1] if values else UNKNOWN


class Called(Computed):
    """A node that uses its `name` as a function without an argument list, such as a JSX element."""

    def __init__(self, name: Selector) -> None:
        self._name = selecting(name)

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        walker.take_first(self._name(node), FUNCTION)
        walker.read_rest(node)
        return UNKNOWN


def first_argument(walker: Walker, arguments: Sequence[Node]) -> Expression:
    return walker.read(arguments[0])


def element_of_first(walker: Walker, arguments: Sequence[Node]) -> Expression:
    return walker.make("element", walker.read(arguments[0]))


def holding_first(walker: Walker, arguments: Sequence[Node]) -> Expression:
    return walker.make("builtin", "list", (), walker.read(arguments[0]))


def numbered_elements(walker: Walker, arguments: Sequence[Node]) -> Expression:
    pair = walker.make("builtin", "tuple", (), LITERAL, element_of_first(walker, arguments))
    return walker.make("builtin", "list", (), pair)


def first_as_type(walker: Walker, arguments: Sequence[Node]) -> Expression:
    return walker.type_of(arguments)


def required_module(walker: Walker, arguments: Sequence[Node]) -> Expression:
    return walker.make("module", walker.source.head(arguments[0]).strip("\"'`[]"))
