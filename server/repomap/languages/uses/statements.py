"""The constructs that bind names. Their arguments are selectors; see `selectors.py`."""

import re

from tree_sitter import Node

from repomap.languages.uses.expressions import item_of
from repomap.languages.uses.facts import NOTHING, TYPE, UNKNOWN, VALUE, Expression
from repomap.languages.uses.selectors import Selector, parts_of, selecting
from repomap.languages.uses.syntax import Construct
from repomap.languages.uses.type_text import parse_type
from repomap.languages.uses.walker import Walker

SUBJECT = "(subject)"  # as a `value`: what the enclosing `About` is about

_VARIADIC = re.compile(rb"\.\.\.|\b(?:params|vararg) ")
_MOST_RESULTS = 3


class Scoped(Construct):
    """A node whose names end with it."""

    def __init__(self, inner: Construct | None = None) -> None:
        self._inner = inner or Construct()

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        walker.locals.append({})
        value = self._inner.read(walker, node, role)
        walker.locals.pop()
        return value


class Branch(Construct):
    """A block that may not run, and whose assignments last: after it, a variable holds its old or its new value."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        with walker.scope():
            walker.read_rest(node)
            assigned = walker.locals[-1]
        visible = walker.locals[walker.function_start :]
        for name, value in assigned.items():
            old = next((scope[name] for scope in reversed(visible) if name in scope), NOTHING)
            walker.locals[-1][name] = value and old and walker.either((old, value))
        return UNKNOWN


class Declare(Construct):
    """A node that binds its `pattern`, to a value of its `type` or else to its `value`.

    It can itself be a pattern, as a parameter with a default or one declarator of several is.
    """

    def __init__(
        self,
        pattern: Selector,
        type: Selector = "",
        value: Selector = "",
        *,
        iterates: bool = False,
        assigns: bool = False,
        is_variadic: bool = False,
    ) -> None:
        """Say which children hold the names, their type and their value.

        With `assigns`, the names may exist already. With `iterates`, they take the value's elements.
        """
        self._pattern, self._type = selecting(pattern), selecting(type)
        self._value = None if value == SUBJECT else selecting(value)
        self._iterates, self._assigns, self._is_variadic = iterates, assigns, is_variadic

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        value = self.bind(walker, node, NOTHING)
        return value if self._assigns else UNKNOWN

    def bind(self, walker: Walker, node: Node, value: Expression) -> Expression:
        was_assigning, walker.is_assigning = walker.is_assigning, False
        typed = walker.type_of(self._type(node))
        if self._is_variadic:
            typed = walker.make("builtin", "list", (), typed)
        own = self.own_value(walker, node, value if typed is NOTHING else typed)
        if typed is not NOTHING:
            value = typed
        elif value is NOTHING or (value is UNKNOWN and own is not NOTHING):
            value = walker.either((value, own))
        walker.is_assigning, walker.is_typed = was_assigning or self._assigns, typed is not NOTHING
        self.bind_patterns(walker, node, value)
        walker.is_assigning = walker.is_typed = False
        walker.read_rest(node)
        walker.is_assigning = was_assigning
        return value

    def own_value(self, walker: Walker, node: Node, expected: Expression) -> Expression:
        if self._value is None:
            return walker.subject
        if not (nodes := self._value(node)):
            return NOTHING
        if expected[0] == "instance":
            with walker.about(expected):  # for a literal that leaves out its type
                return walker.take(nodes[0])
        value = walker.take(nodes[0])
        return walker.make("element", value) if self._iterates and value is not UNKNOWN else value

    def bind_patterns(self, walker: Walker, node: Node, value: Expression) -> None:
        patterns, import_line, is_typed = self._pattern(node), walker.import_line, walker.is_typed
        if _is_required(value):  # the import's own bindings say what these names are
            walker.import_line = 0
        for at, pattern in enumerate(patterns):
            walker.bind(pattern, value if is_typed or len(patterns) == 1 else item_of(walker, value, at))
        walker.import_line = import_line


def _is_required(value: Expression) -> bool:
    return value[0] == "module" or (value[0] in ("member", "await") and value[1][0] == "module")


class Field(Declare):
    """A declaration of members, which are never local. Without a `pattern`, the type is embedded in its holder."""

    def bind_patterns(self, walker: Walker, node: Node, value: Expression) -> None:
        names, holder = self._pattern(node), walker.context.holder
        for name in names:
            walker.add_type(walker.definition_named_by(name) or f"{holder}.{walker.source.text(name)}", value)
        walker.skip(name for name in names if name.type in walker.syntax.identifiers)
        if not names and value[0] == "instance" and value[1][0] in ("name", "member"):
            walker.add_base(value)
            walker.add_type(f"{holder}.{value[1][1 if value[1][0] == 'name' else 2]}", value)


class Promoting(Declare):
    """A parameter that is also a field, if it has a child of one of the types in `marks`."""

    def __init__(self, pattern: Selector, type: Selector, value: Selector, *marks: str) -> None:
        super().__init__(pattern, type, value)
        self._marks = marks

    def bind_patterns(self, walker: Walker, node: Node, value: Expression) -> None:
        if any(child.type in self._marks for child in node.children):
            for name in self._pattern(node):
                walker.add_type(f"{walker.context.self_type}.{walker.source.text(name).lstrip('$')}", value)
        super().bind_patterns(walker, node, value)


class Destructure(Construct):
    """A pattern that takes the field `name` of its value into `pattern`, or else into a variable of that name."""

    def __init__(self, name: Selector, pattern: Selector = "") -> None:
        self._name, self._pattern = selecting(name), selecting(pattern)

    def bind(self, walker: Walker, node: Node, value: Expression) -> Expression:
        names = self._name(node) or [node]
        is_named = not names[0].named_child_count
        taken = walker.read_member(value, names[0], VALUE) if is_named else UNKNOWN
        for pattern in self._pattern(node):
            walker.bind(pattern, taken)
        if not self._pattern(node) and walker.import_line is None:
            if defined := walker.definition_named_by(names[0]):
                walker.add_type(defined, taken)
            else:
                walker.locals[-1][walker.source.text(names[0])] = taken
        walker.read_rest(node)
        return value


class Entries(Construct):
    """A pattern whose entries each take a part of one value: of its `type`, if it names one."""

    def __init__(self, type: Selector = "") -> None:
        self._type = selecting(type)

    def bind(self, walker: Walker, node: Node, value: Expression) -> Expression:
        types = self._type(node)
        value = walker.take(types[0], TYPE) if types else value
        for part in parts_of(node):
            if part not in types:
                walker.bind(part, value)
        return value


class Function(Construct):
    """A function, a method or a function literal."""

    def __init__(
        self,
        parameters: Selector = "parameters/*",
        result: Selector = "",
        *,
        generics: Selector = "type_parameters",
        body: Selector = "",
        receiver: Selector = "",
        getter: bytes = b"",
    ) -> None:
        """Say which children hold the parts of a function.

        `body` may be an expression that gives the result, and `receiver` is the type that an extension is for.
        `getter` is a pattern for the text before the name of a method that is read like a field.
        """
        self._parameters, self._result, self._generics = selecting(parameters), selecting(result), selecting(generics)
        self._body, self._receiver = selecting(body), selecting(receiver)
        self._getter = re.compile(getter) if getter else None

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        argument = walker.argument if walker.argument and walker.argument[0] == node.end_byte else None
        outer = walker.function_start, walker.results, walker.is_assigning, walker.import_line
        walker.function_start, walker.results, walker.is_assigning = len(walker.locals), [], False
        walker.argument = walker.import_line = None
        walker.locals.append({})
        walker.skip(name for name in node.children_by_field_name("name")[:1] if not name.named_child_count)
        for generics in self._generics(node):
            walker.take(generics, TYPE)
        if receivers := self._receiver(node):
            walker.locals[-1].update(dict.fromkeys(walker.syntax.self_names, walker.type_of(receivers)))
        nodes = self._parameters(node)
        parameters = []
        for at, parameter in enumerate(nodes):
            passed = walker.make("parameter", *argument[1:], at) if argument else UNKNOWN
            parameters.append(walker.bind(parameter, walker.parameter_values.get(parameter.id, passed)))
        if nodes and walker.source.head(nodes[0]) in walker.syntax.self_names:
            del parameters[0]
        result = walker.type_of(self._result(node))
        if (value := walker.take_first(self._body(node))) is not UNKNOWN:
            walker.results.append(value)
        walker.read_rest(node)
        if result is NOTHING:
            result = walker.either(list(dict.fromkeys(walker.results))[:_MOST_RESULTS])
        elif walker.is_hook(walker.context.holder):  # its type names the members, but the object has their code
            result = walker.either([result, *[each for each in walker.results if each[0] == "object"][:_MOST_RESULTS]])
        walker.locals.pop()
        walker.function_start, walker.results, walker.is_assigning, walker.import_line = outer
        if nested := walker.definition_made_by(node):
            texts = [walker.source.data[parameter.start_byte : parameter.end_byte] for parameter in nodes]
            is_variadic = bool(nodes and _VARIADIC.search(walker.source.data, nodes[0].start_byte, nodes[-1].end_byte))
            least = sum(b"=" not in text.rpartition(b")")[2] for text in texts) - is_variadic
            add_signature(walker, nested.qualified_name, result, least, -1 if is_variadic else len(nodes), parameters)
            start, end = (nested.definition.first or node).start_byte, nested.definition.name_node.start_byte
            if self._getter and self._getter.search(walker.source.data, start, end):
                walker.add_type(nested.qualified_name, UNKNOWN if result is NOTHING else result)
            return walker.make("symbol", nested.qualified_name)
        return walker.make("builtin", "function", (), result)


def add_signature(
    walker: Walker, name: str, result: Expression, least: int, most: int, parameters: list[Expression]
) -> None:
    signatures = walker.declarations.signatures
    signatures[name] = (*signatures.get(name, ())[:20], (result, least, most, tuple(parameters)))


class Return(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        walker.results += [walker.read(part) for part in parts_of(node)][-1:]
        return NOTHING


class Class(Construct):
    """A type with its `bases`, or an alias with the type that it stands for."""

    def __init__(self, bases: Selector = "", *, generics: Selector = "type_parameters", alias: Selector = "") -> None:
        self._bases, self._generics, self._alias = selecting(bases), selecting(generics), selecting(alias)

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        nested, context = walker.definition_made_by(node), walker.context
        with walker.scope():
            for generics in self._generics(node):
                walker.take(generics, TYPE)
            if nested and context.scope == context.holder:  # a base is not looked for among the type's own members
                walker.context = context._replace(scope=context.holder.removesuffix(nested.definition.name)[:-1])
            bases = [walker.type_of([base]) for base in self._bases(node)]
            walker.context = context
            for base in bases if nested else ():
                walker.add_base(base)
            if nested and nested.definition.kind == "type":
                walker.add_type(nested.qualified_name, walker.type_of(self._alias(node)))
            walker.read_rest(node)
        return walker.make("symbol", nested.qualified_name) if nested else UNKNOWN


class Bases(Construct):
    """A node in a type's body that adds to its bases, as PHP's `use` of a trait does."""

    def __init__(self, bases: Selector = "*") -> None:
        self._bases = selecting(bases)

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        for base in self._bases(node):
            walker.add_base(walker.type_of([base]))
        walker.read_rest(node)
        return UNKNOWN


class TypeParameter(Construct):
    """A node that declares a type parameter, or gives one its `bound`."""

    def __init__(self, name: Selector, bound: Selector = "") -> None:
        self._name, self._bound = selecting(name), selecting(bound)

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        declared, holder = walker.declarations.type_parameters, walker.context.holder
        for name_node in (each for each in self._name(node) if each.type in walker.syntax.identifiers):
            name = walker.source.text(name_node)
            walker.skip([name_node])
            walker.locals[-1][name] = walker.make("variable", name, UNKNOWN)  # its own bound may name it
            texts = (parse_type(walker.source.head(each), walker.syntax.types) for each in self._bound(node))
            bound = walker.either(map(walker.value_of_type, texts))
            walker.locals[-1][name] = walker.make("variable", name, UNKNOWN if bound is NOTHING else bound)
            if name not in declared.get(holder, ()):
                declared[holder] = (*declared.get(holder, ()), name)
        walker.read_rest(node, TYPE)
        return UNKNOWN


class Import(Construct):
    """A statement whose names, but for those `ignored`, are taken from other files."""

    def __init__(self, ignored: Selector = "") -> None:
        self._ignored = selecting(ignored)

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        walker.skip(self._ignored(node))
        outer, walker.import_line = walker.import_line, node.start_point[0] + 1
        walker.read_rest(node)
        walker.import_line = outer
        return UNKNOWN


class Global(Construct):
    """A statement that makes names in a function stand for those of the file."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        walker.locals[-1].update(dict.fromkeys(map(walker.source.text, parts_of(node))))
        return UNKNOWN
