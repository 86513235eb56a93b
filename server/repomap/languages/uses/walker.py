"""Walk a syntax tree with its scopes, so that only names which lead out of a function are recorded."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from tree_sitter import Node

from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS
from repomap.languages.outline import NestedDefinition
from repomap.languages.rules import Rules
from repomap.languages.source import Source
from repomap.languages.trees import Deadline
from repomap.languages.uses.facts import (
    FUNCTION,
    NOTHING,
    TYPE,
    UNKNOWN,
    VALUE,
    Expression,
    FileUses,
    dotted_name,
    no_uses,
    packed,
)
from repomap.languages.uses.syntax import Construct, Syntax
from repomap.languages.uses.type_text import TypeText, parse_type

_LARGEST_EXPRESSION = 80  # parts; `x = x.next()` on line after line would otherwise grow without end
_MOST_ASSIGNMENTS = 4
_LEVELS_AT_ONCE = 60  # the walk goes at most twice as deep; each level takes several frames of Python's stack
_PLAIN = Construct()


class Context(NamedTuple):
    """What the enclosing definitions mean for the code in them."""

    holder: str = ""  # the qualified name of the innermost one
    kind: str = "module"
    scope: str = ""  # where the search for a name starts
    self_type: str | None = None


class _Postponed(NamedTuple):
    """A deep part of the tree, such as the start of a long chain of calls, with what is visible there."""

    node: Node
    role: int
    context: Context
    locals: list[dict[str, Expression | None]]  # those outside the innermost function, and its own
    import_line: int | None


class Walker:
    def __init__(
        self, syntax: Syntax, rules: Rules, source: Source, definitions: Sequence[NestedDefinition], deadline: Deadline
    ) -> None:
        self.syntax, self.source = syntax, source
        self._rules, self.deadline = rules, deadline
        self.other_trees: list[Node] = []  # kept alive, since a node's id is an address
        self.declarations = no_uses().declarations
        self._places: dict[str, dict[Expression, list[int]]] = {}
        self.context = Context()
        self.locals: list[dict[str, Expression | None]] = [{}]  # None: declared global
        self.function_start = 0  # the position in `locals` of the innermost function's scope
        self.results: list[Expression] = []  # of that function's return statements
        self.subject = UNKNOWN  # what is being matched, constructed or chained
        self.argument: tuple[int, Expression, int] | None = None  # its last byte, the callee and its position
        self.import_line: int | None = None
        self.constructed_end = -1  # the last byte of the type's name in `new T()`
        self.is_assigning = False
        self.is_typed = False  # the value that is being bound is of a declared type
        self.parameter_values: dict[int, Expression] = {}  # by node, where a library is known to pass one
        self.object_counts: Counter[str] = Counter()  # by holder

        self._libraries: dict[str, bool] = {}
        self._by_node = {each.definition.node.id: each for each in definitions}
        self._by_value = {each.definition.value.id: each for each in definitions if each.definition.value}
        self._by_name_start = {
            each.definition.name_node.start_byte: each for each in definitions if each.definition.kind != "impl"
        }
        self._defined = {each.qualified_name for each in definitions}
        self._inner: dict[str, list[NestedDefinition]] = {}
        for each in definitions:
            if each.parent and not each.definition.owner and each.definition.node.type not in syntax.member_nodes:
                self._inner.setdefault(each.parent.qualified_name, []).append(each)
        self._values: dict[int, Expression] = {}  # of the nodes that a construct has already read
        self._interned: dict[Expression, Expression] = {}
        self._sizes: dict[int, int] = {}
        self._typed: set[object] = set()  # the variables whose declared type no assignment widens
        self._depth = 0
        self._postponed: list[_Postponed] = []

    def read_file(self, root: Node) -> FileUses:
        self.read(root)
        while self._postponed:
            self.deadline.check()
            node, role, self.context, self.locals, self.import_line = self._postponed.pop()
            self._values.pop(node.id, None)
            self.function_start = int(self.context.kind in CALLABLE_KINDS)
            self.read(node, role)
        # Tuples of numbers cost the garbage collector nothing, however many files are loaded.
        by_name = {name: {each: tuple(at) for each, at in group.items()} for name, group in self._places.items()}
        return FileUses(by_name, self.declarations)

    def read(self, node: Node, role: int = VALUE) -> Expression:
        """Record the uses in a node, and return its value."""
        key, kind, syntax = node.id, node.type, self.syntax
        if key in self._values:
            return self._values[key]
        if kind in syntax.identifiers:
            return self.read_name(node, self.source.text(node), TYPE if kind in syntax.type_identifiers else role)
        construct = syntax.constructs.get(kind)
        if construct is None:
            if not node.named_child_count:
                return UNKNOWN
            construct = syntax.other
        if self._depth >= _LEVELS_AT_ONCE and self._is_too_deep(node):
            return self._postpone(node, role)
        self._depth += 1
        if key in self._by_node:
            context, locals_count = self.context, len(self.locals)
            self._enter(self._by_node[key])
            value = (construct or _PLAIN).read(self, node, role)
            self.context, self.locals[locals_count:] = context, []
        elif construct:
            value = construct.read(self, node, role)
        else:
            value, role = UNKNOWN, TYPE if role == TYPE else VALUE
            for child in node.named_children:
                self.read(child, role)
        self._depth -= 1
        return value

    def take(self, node: Node, role: int = VALUE) -> Expression:
        """Read a node ahead of its turn, so that `read_rest` passes over it."""
        value = self._values[node.id] = self.read(node, role)
        return value

    def take_first(self, nodes: Sequence[Node], role: int = VALUE) -> Expression:
        return self.take(nodes[0], role) if nodes else UNKNOWN

    def skip(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self._values[node.id] = UNKNOWN

    def read_rest(self, node: Node, role: int = VALUE) -> None:
        role = TYPE if role == TYPE else VALUE
        for child in node.named_children:
            self.read(child, role)

    def read_name(self, node: Node, name: str, role: int) -> Expression:
        if self.import_line is not None:
            return self.record(node, name, self.make("imported", name, self.import_line), VALUE)
        if role == VALUE and node.type in self.syntax.called_identifiers and self._local(name, role) is None:
            return self.make("call", self.record(node, name, self.expression_for(name, 0), 0))
        value = self.expression_for(name, role)
        # A local stands for something else under the same name after `const { save } = store`.
        is_alias = value[0] == "member" and value[2] == name and role >= FUNCTION
        if is_alias or (value[0] in ("name", "symbol") and value[1].rpartition(".")[2] == name):
            self.record(node, name, value, role)
        elif role >= FUNCTION and self.syntax.hook_name and self._may_hold_function(value):
            self.record(node, name, self.make("held", value), role)
        return value

    def expression_for(self, name: str, role: int) -> Expression:
        """Return what a bare name stands for here."""
        if (value := self._local(name, role)) is not None:
            return value
        context, syntax = self.context, self.syntax
        is_self = name in syntax.self_names and not (role == TYPE and name in self._rules.own_module_names)
        if is_self or name in syntax.super_names:
            tag = "self" if is_self else "super"
            return UNKNOWN if context.self_type is None else self.make(tag, context.self_type)
        if syntax.sees_class_body and context.kind in ("class", "property", "constant"):
            member = f"{context.self_type}.{name}"
            if member in self._defined and member != context.holder:
                return self.make("symbol", member)
        return self.make("name", name, context.scope, role)

    def record(self, node: Node, name: str, value: Expression, role: int, offset: int = 0) -> Expression:
        """Note a use of `name`, `offset` characters into the node, unless it names its own definition."""
        if node.start_byte not in self._by_name_start and name:
            is_call = role >= FUNCTION or node.end_byte == self.constructed_end
            column = self.source.column(node) + offset
            place = packed(node.start_point[0] + 1, column, is_call, self.import_line is not None)
            self._places.setdefault(name, {}).setdefault(value, []).append(place)
        return value

    def read_member(self, owner: Expression, name_node: Node, role: int, hint: str = "") -> Expression:
        """Record and return `owner.name`. The name's node may hold more, such as type arguments."""
        node = name_node
        while node.type not in self.syntax.identifiers and node.named_child_count:
            node = node.named_child(0)
        name = self.source.text(node)
        name = name.removeprefix("$") if node.named_child_count else name
        self.skip([node])
        if node != name_node:
            self.read(name_node, TYPE)
        if self.import_line is not None:
            return self.read_name(node, name, role)
        if node.type == "this":  # `Outer.this`
            return self.make("instance", owner)
        return self.record(node, name, self.make("member", owner, name, role, hint), role)

    def bind(self, node: Node, value: Expression) -> Expression:
        """Give a value to a pattern, and return the value that it took, which its own type may have changed."""
        if node.type in self.syntax.identifiers:
            self._bind_name(node, value)
        elif self._is_too_deep(node):
            self._postpone(node, VALUE)
        else:
            self._depth += 1
            value = self.syntax.constructs.get(node.type, _PLAIN).bind(self, node, value)
            self._depth -= 1
        self._values[node.id] = value
        return value

    def type_of(self, nodes: Sequence[Node]) -> Expression:
        """Record the uses in the first of `nodes`, and return a value of the type that it spells, or NOTHING."""
        if not nodes:
            return NOTHING
        node, source = nodes[0], self.source
        self.take(node, TYPE)
        # Some grammars put the arguments of a constructed or inherited type beside it.
        arguments = node.next_sibling if source.data.startswith(b"<", node.end_byte) else None
        text = source.head(node) + (source.head(arguments) if arguments else "")
        return self.value_of_type(parse_type(text, self.syntax.types))

    def value_of_type(self, text: TypeText) -> Expression:
        arguments = [self.value_of_type(argument) for argument in text.arguments]
        if text.kind == "named":
            named = self.expression_for(text.name[0], TYPE)
            for part in text.name[1:]:
                named = self.make("member", named, part, TYPE, "")
            return named if named[0] in ("variable", "self") else self.make("instance", named, *arguments)
        if text.kind == "union":
            return self.either(arguments)
        if text.kind in ("any", "none"):
            return UNKNOWN if text.kind == "any" else NOTHING
        return self.make("builtin", text.kind, text.name, *arguments)

    def definition_named_by(self, node: Node) -> str | None:
        """Return the qualified name of the definition whose name this is."""
        nested = self._by_name_start.get(node.start_byte)
        return nested.qualified_name if nested else None

    def definition_made_by(self, node: Node) -> NestedDefinition | None:
        """Return the definition that this function or class is, or is the value of."""
        return self._by_node.get(node.id) or self._by_value.get(node.id)

    def imports(self, library: str) -> bool:
        """Return whether the file seems to import from a library whose name starts like this."""
        if library not in self._libraries:
            openings = (f'"{library}', f"'{library}", f"import {library}")
            self._libraries[library] = any(each.encode() in self.source.data for each in openings)
        return self._libraries[library]

    def add_type(self, qualified_name: str, value: Expression) -> None:
        types = self.declarations.types
        known = types.setdefault(qualified_name, ())
        if self.is_typed and value is not UNKNOWN:
            self._typed.add(qualified_name)
            types[qualified_name] = (value,)
        elif value not in (NOTHING, *known) and len(known) < _MOST_ASSIGNMENTS and qualified_name not in self._typed:
            types[qualified_name] = (*known, value)

    def add_base(self, base: Expression) -> None:
        bases = self.declarations.bases
        if base[0] == "instance":
            bases[self.context.holder] = (*bases.get(self.context.holder, ()), base)

    def make(self, *parts: Any) -> Expression:
        """Return the expression with these parts, shared with its equals, or UNKNOWN if it is too large."""
        expression = self._interned.setdefault(parts, parts)
        if expression is parts:
            sizes = self._sizes
            size = sizes[id(parts)] = 1 + sum([sizes.get(id(part), 0) for part in parts])
            if size > _LARGEST_EXPRESSION:
                # A member keeps its name, and can still be matched by that.
                expression = self.make("member", UNKNOWN, *parts[2:]) if parts[0] == "member" else UNKNOWN
                self._interned[parts] = expression
        return expression

    def either(self, values: Iterable[Expression]) -> Expression:
        result = NOTHING
        for value in values:
            if value is not NOTHING and value is not result:
                result = value if result is NOTHING else self.make("either", result, value)
        return result

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.locals.append({})
        yield
        self.locals.pop()

    @contextmanager
    def inside(self, node: Node) -> Iterator[None]:
        """Enter the definition that `node` is, if any, to read parts of it that lie outside the node."""
        context, locals_count = self.context, len(self.locals)
        if node.id in self._by_node:
            self._enter(self._by_node[node.id])
        yield
        self.context, self.locals[locals_count:] = context, []

    @contextmanager
    def function(self) -> Iterator[None]:
        outer = self.function_start, self.results, self.is_assigning, self.import_line
        self.function_start, self.results, self.is_assigning = len(self.locals), [], False
        self.argument = self.import_line = None
        self.locals.append({})
        yield
        self.locals.pop()
        self.function_start, self.results, self.is_assigning, self.import_line = outer

    @contextmanager
    def about(self, subject: Expression) -> Iterator[None]:
        outer, self.subject = self.subject, subject
        yield
        self.subject = outer

    def is_hook(self, name: str) -> bool:
        return bool(self.syntax.hook_name and self.syntax.hook_name.match(name.rpartition(".")[2]))

    def _may_hold_function(self, value: Expression) -> bool:
        return (
            self.is_hook(dotted_name(value[1])) if value[0] == "call" else value[0] in ("member", "item", "selection")
        )

    def _is_too_deep(self, node: Node) -> bool:
        """Return whether to postpone a node. One that ends soon is read in its turn, since it may bind names."""
        if self._depth != _LEVELS_AT_ONCE:
            return self._depth >= 2 * _LEVELS_AT_ONCE
        level = [node]
        for _ in range(_LEVELS_AT_ONCE):
            level = [child for each in level for child in each.named_children]
        return bool(level)

    def _postpone(self, node: Node, role: int) -> Expression:
        groups = self.locals[: self.function_start], self.locals[self.function_start :]
        visible = [{name: value for scope in group for name, value in scope.items()} for group in groups]
        self._postponed.append(_Postponed(node, role, self.context, visible, self.import_line))
        return UNKNOWN

    def _local(self, name: str, role: int) -> Expression | None:
        for scope in () if role >= 0 and self.syntax.calls_skip_locals else reversed(self.locals):
            if name in scope:
                value = scope[name]
                if value is None or role != TYPE or self.syntax.is_dynamic or value[0] in ("variable", "symbol"):
                    return value
        return None

    def _bind_name(self, node: Node, value: Expression) -> None:
        name, syntax = self.source.text(node), self.syntax
        if (defined := self.definition_named_by(node)) is not None:
            self.add_type(defined, value)
        elif self.import_line is not None or (syntax.capitals_match and name[:1].isupper()):
            self.read_name(node, name, VALUE)
        elif self.is_assigning:
            self._assign(node, name, value)
        elif name not in syntax.self_names or value[0] not in ("unknown", "parameter"):
            self.locals[-1][name] = value
            (self._typed.add if self.is_typed else self._typed.discard)((id(self.locals[-1]), name))

    def _assign(self, node: Node, name: str, value: Expression) -> None:
        declares = self.syntax.assignment_declares
        visible = self.locals[self.function_start :] if declares else self.locals
        scope = next((scope for scope in reversed(visible) if name in scope), None)
        outside = f"{self.context.self_type}.{name}" if declares and self.context.kind == "class" else name
        if scope and (old := scope[name]) is not None:
            if declares:
                self.locals[-1][name] = value
            elif old is NOTHING or (self.syntax.is_dynamic and (id(scope), name) not in self._typed):
                scope[name] = self.either((old, value))
        elif scope or not declares or (not self.function_start and outside in self._defined):
            self.read_name(node, name, VALUE)
            if self.syntax.is_dynamic and outside in self._defined:
                self.add_type(outside, value)
        else:
            self.locals[-1][name] = value

    def _enter(self, nested: NestedDefinition) -> None:
        self.deadline.check()
        outer, definition, name = self.context, nested.definition, nested.qualified_name
        kind, prefix = definition.kind, name.removesuffix(definition.name)[:-1]
        self_type = outer.self_type
        if kind in TYPE_KINDS or (kind == "module" and self._rules.implicit_receiver):
            self_type = name
        elif kind in ("method", "constructor") or definition.owner or outer.kind in ("constant", "variable"):
            self_type = prefix
        elif kind == "function" and self_type is None:
            self_type = name  # a function that is called with `new`
        if kind == "module" or (self._rules.implicit_receiver and kind in TYPE_KINDS):
            scope = name
        else:
            scope = prefix if self._rules.implicit_receiver and kind != "test" else outer.scope
        self.context = Context(name, kind, scope, self_type)
        if name in self._inner and (kind in CALLABLE_KINDS or (kind == "constant" and self.syntax.hook_name)):
            inner = (each for each in self._inner[name] if each.definition.kind not in ("method", "test"))
            self.locals.append({each.definition.name: self.make("symbol", each.qualified_name) for each in inner})
