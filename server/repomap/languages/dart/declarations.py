"""Dart's types, functions and variables, with what they declare."""

from collections.abc import Sequence

from tree_sitter import Node

from repomap.languages.dart.patterns import split
from repomap.languages.dart.runs import TYPE_PARTS, read_run, read_steps, read_type, value_of
from repomap.languages.source import child_of_type
from repomap.languages.uses.facts import FUNCTION, NOTHING, TYPE, UNKNOWN, VALUE, Expression, dotted_name
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.statements import add_signature
from repomap.languages.uses.syntax import Construct
from repomap.languages.uses.walker import Walker

_VARIABLE_LISTS = ("initialized_identifier_list", "static_final_declaration_list")
_BASE_LISTS = ("superclass", "mixins", "interfaces", "mixin_application_class", "mixin_application")
_BODIES = ("function_body", "function_expression_body")
# The base classes of Flutter, Bloc and Riverpod whose field has the type of their last argument.
_INHERITED_FIELDS = {
    **dict.fromkeys(("State", "ConsumerState"), "widget"),
    **dict.fromkeys(("Bloc", "Cubit", "HydratedBloc", "HydratedCubit", "Notifier", "StateNotifier"), "state"),
}
_MOST_RESULTS = 3


class Definitions(Construct):
    """A file, the body of a type, or one member: definitions whose parts lie side by side."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        parts = [inner for part in parts_of(node) for inner in _unwrapped(part)]
        pending: list[Node] = []  # the type of the variables that follow
        at = 0
        while at < len(parts):
            part, end = parts[at], at + 1
            if part.type.endswith("_signature"):
                while end < len(parts) and parts[end].type in ("initializers", "redirection", "function_body"):
                    end += 1
                with walker.inside(part):
                    _read_function(walker, part, parts[at + 1 : end])
            elif part.type in _VARIABLE_LISTS:
                typed = read_type(walker, pending)
                for variable in parts_of(part):
                    with walker.inside(variable):
                        _declare(walker, variable.children, typed)
                pending = []
            elif part.type in TYPE_PARTS:
                pending.append(part)
            else:
                walker.read(part)
            at = end
        return UNKNOWN


def _unwrapped(node: Node) -> list[Node]:
    return parts_of(node) if node.type in ("declaration", "method_signature") else [node]


class LocalVariables(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        first = split(node.children, ",")[0]
        typed = read_type(walker, split(first, "identifier")[0])
        for variable in (first, *(each.children for each in node.children if each.type == "initialized_identifier")):
            _declare(walker, variable, typed)
        return UNKNOWN


def _declare(walker: Walker, nodes: Sequence[Node], typed: Expression) -> None:
    """Read `name = value`."""
    names, given = split(nodes, "=")
    value = value_of(walker, given)
    for name in (each for each in names if each.type == "identifier"):
        walker.bind(name, typed if typed is not NOTHING else UNKNOWN if value is NOTHING else value)


class FunctionLiteral(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        return _read_function(walker, node, [each for each in node.children if each.type in _BODIES])


def _read_function(walker: Walker, header: Node, rest: Sequence[Node]) -> Expression:
    """Read a signature with the initializers and the body after it, and return the function."""
    argument = walker.argument if walker.argument and walker.argument[0] == header.end_byte else None
    nested = walker.definition_made_by(header)
    is_constructor = header.type.endswith("constructor_signature")
    before, after = split(header.children, "formal_parameter_list")
    with walker.function():
        read_run(walker, [each for each in before if each.type == "type_parameters"])
        result = read_type(walker, before)
        listed = child_of_type(header, "formal_parameter_list")
        parameters = _read_parameters(walker, listed, argument) if listed else {}
        if is_constructor:
            read_type(walker, after)
            result = walker.expression_for("this", VALUE)
        for part in rest:
            value = value_of(walker, part.children)
            walker.results += [value] if child_of_type(part, "=>") else []
        if result is NOTHING and not child_of_type(header, "void_type"):
            result = walker.either(list(dict.fromkeys(walker.results))[:_MOST_RESULTS])
    if nested is None:
        return walker.make("builtin", "function", (), result)
    if header.type == "getter_signature":
        walker.add_type(nested.qualified_name, UNKNOWN if result is NOTHING else result)
    elif header.type != "setter_signature":
        result = _instance(walker) if is_constructor else result
        add_signature(walker, nested.qualified_name, result, 0, -1, list(parameters.values()))
    if header.type.startswith("redirecting") and walker.imports("package:freezed"):
        for name, value in parameters.items():  # the generated class has a field for each
            walker.add_type(f"{walker.context.self_type}.{name}", value)
    return walker.make("symbol", nested.qualified_name)


def _instance(walker: Walker) -> Expression:
    return walker.make("instance", walker.make("symbol", walker.context.self_type or ""))


def _read_parameters(
    walker: Walker, listed: Node, argument: tuple[int, Expression, int] | None
) -> dict[str, Expression]:
    groups = (each.children if each.type == "optional_formal_parameters" else [each] for each in listed.children)
    nodes = [node for group in groups for node in group]
    read_run(walker, [node for node in nodes if node.type != "formal_parameter"])  # default values
    parameters: dict[str, Expression] = {}
    for at, parameter in enumerate(node for node in nodes if node.type == "formal_parameter"):
        holder = child_of_type(parameter, "constructor_param", "super_formal_parameter") or parameter
        read_run(walker, [each for each in parameter.children if each.type == "annotation"])
        value, name = read_type(walker, holder.children), child_of_type(holder, "identifier")
        if name is None:
            continue
        if holder != parameter:  # `this.name` or `super.name`
            owner = walker.expression_for("this" if holder.type == "constructor_param" else "super", VALUE)
            parameters[walker.source.text(name)] = walker.read_member(owner, name, VALUE)
            continue
        if child_of_type(parameter, "formal_parameter_list"):
            value = walker.make("builtin", "function", (), value)
        elif value is NOTHING:
            value = walker.make("parameter", *argument[1:], at) if argument else UNKNOWN
        parameters[walker.source.text(name)] = value
    walker.locals[-1].update(parameters)
    return parameters


class Initializer(Construct):
    """An entry after a constructor's colon: `field = value`, `super.named()` or `this.named()`."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        target, value = split(node.children, "=")
        name, arguments = child_of_type(node, "identifier"), child_of_type(node, "arguments")
        if not (value or arguments):
            return value_of(walker, target)
        owner = walker.expression_for("super" if child_of_type(node, "super") else "this", VALUE)
        if name:
            walker.read_member(owner, name, FUNCTION if arguments else VALUE)
        read_run(walker, value or (arguments.children if arguments else ()))
        return UNKNOWN


class Type(Construct):
    """A class, a mixin, an enum, an extension or an alias."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        nested, context = walker.definition_made_by(node), walker.context
        children = [each for each in _with_bases(node) if not (nested and each == nested.definition.name_node)]
        if node.type == "extension_declaration":
            children = [each for each in node.children if each.type != "identifier"]
        with walker.scope():
            read_run(walker, [each for each in children if each.type in ("type_parameters", "annotation")])
            walker.context = context._replace(scope="")  # a base is not looked for among the type's own members
            types = [read_type(walker, run) for run in _type_runs(children)]
            walker.context = context
            if node.type == "type_alias":
                walker.add_type(context.holder, types[-1] if types and child_of_type(node, "=") else UNKNOWN)
            elif nested and node.type != "extension_declaration":
                self._add_bases(walker, types)
            for body in (each for each in children if each.type.endswith(("_body", "representation_declaration"))):
                walker.read(body)
        return UNKNOWN

    def _add_bases(self, walker: Walker, bases: Sequence[Expression]) -> None:
        for base in bases:
            walker.add_base(base)
            name = dotted_name(base[1]) if base[0] == "instance" and len(base) > 2 else ""
            if name in _INHERITED_FIELDS:
                walker.locals[-1][_INHERITED_FIELDS[name]] = base[-1]


def _with_bases(node: Node) -> list[Node]:
    return [each for child in node.children for each in (_with_bases(child) if child.type in _BASE_LISTS else [child])]


def _type_runs(nodes: Sequence[Node]) -> list[list[Node]]:
    runs: list[list[Node]] = [[]]
    for node in nodes:
        if node.type in TYPE_PARTS or node.type == ".":
            runs[-1].append(node)
        elif runs[-1]:
            runs.append([])
    return list(filter(None, runs))


class FunctionType(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        with walker.scope():
            read_run(walker, [each for each in node.children if each.type == "type_parameters"])
            listed = child_of_type(node, "parameter_type_list")
            parameters = [walker.read(each, TYPE) for each in (parts_of(listed) if listed else ())]
            return walker.make("builtin", "function", (), *parameters, read_type(walker, node.children))


class Typed(Construct):
    """A type with a name that binds nothing, as in a function type or a record type."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        value = read_type(walker, (child_of_type(node, "typed_identifier") or node).children)
        if node.type == "representation_declaration":
            walker.add_type(walker.context.holder, value)
        return value


class Construction(Construct):
    """`const Type.named()` or `new Type()`, which are calls with a keyword."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        names = [each for each in node.children if each.type.endswith("identifier")]
        value = UNKNOWN
        for name in names:
            role = FUNCTION if name == names[-1] else VALUE
            is_first = name == names[0]
            value = (
                walker.read_name(name, walker.source.text(name), role)
                if is_first
                else walker.read_member(value, name, role)
            )
        read_run(walker, [each for each in node.children if each.type == "type_arguments"])
        arguments = child_of_type(node, "arguments")
        return read_steps(walker, value, names[-1], [arguments]) if names and arguments else UNKNOWN
