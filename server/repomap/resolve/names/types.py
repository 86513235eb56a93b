"""Work out what an expression holds and which definitions it names, from the types that files declare."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from repomap.base.cancellation import check_cancelled
from repomap.frameworks import hooks
from repomap.languages import standard_names
from repomap.languages.declarations import enclosing
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS, WHOLE
from repomap.languages.uses.facts import CONTENT, FUNCTION, TYPE, VALUE, Expression, dotted_name, method_key
from repomap.languages.workspace import folder_of
from repomap.resolve.names.file_names import FileNames, module_entity
from repomap.resolve.names.stand_ins import STAND_IN_TAGS, StandIns
from repomap.resolve.names.table import NameTable
from repomap.resolve.names.values import (
    OBJECT,
    OPAQUE,
    SELF,
    UNKNOWN_VALUE,
    VALUE_KINDS,
    Found,
    Value,
    external,
    external_element,
    external_member,
    is_object,
    substituted,
)
from repomap.resolve.stages.outlines import CONSTRUCTOR, Entity

T = TypeVar("T")
Values = tuple[Value, ...]  # one of these; none for null

_OPEN = object()
_DEEPEST = 40
_MOST_VALUES = 16
_LONGEST_LINEAGE = 40


class Types:
    """For one file: what it remembers would hide its lookups from the next."""

    def __init__(self, table: NameTable) -> None:
        self._table = table
        self._known: dict[object, Any] = {}  # _OPEN while it is being computed
        # A result that a cycle or the depth cut short holds only for the question that met it.
        self._provisional: dict[object, Any] = {}
        self._depth = 0
        self._cuts = 0

    def found(self, path: str, expression: Expression) -> Sequence[Found]:
        """Return the definitions that a name, a member, a symbol or an imported name stands for."""
        file = self._table.file(path)
        if file.rules.indirect_members and expression[0] not in ("symbol", "imported"):
            return self._once((path, expression, "behind"), self._found_through_stand_ins, file, expression)
        return self._declared(file, expression)

    def _declared(self, file: FileNames, expression: Expression) -> Sequence[Found]:
        tag, path = expression[0], file.path
        if tag == "name":
            return self._once((path, expression, tag), self._found_by_name, file, *expression[1:])
        if tag == "member":
            return self._once((path, expression, tag), self._found_as_member, file, expression)
        if tag == "symbol":
            return [Found(entity) for entity in file.entities.get(expression[1], ())[:1]]
        entities = self._table.imported_on(path, *expression[1:])
        return [
            Found(entity) for entity in (self._table.in_view(path, expression[1]) if entities is None else entities)
        ]

    def _found_through_stand_ins(self, file: FileNames, expression: Expression) -> Sequence[Found]:
        stand_ins = StandIns(self._table, self)
        if expression[0] in STAND_IN_TAGS:
            return stand_ins.meant_by(file.path, expression)
        declared = self._declared(file, expression)
        return [*declared, *stand_ins.behind(file.path, expression, declared)]

    def values(self, path: str, expression: Expression) -> Values:
        """Return what the expression may hold."""
        if len(expression) == 1:
            return (UNKNOWN_VALUE,) if expression[0] == "unknown" else ()
        return self._once((path, expression), self._values, path, expression)

    def receivers(self, path: str, expression: Expression) -> Values:
        """Return the objects in which a member of the expression is looked for."""
        values = self.values(path, expression) or (UNKNOWN_VALUE,)
        if len(values) == 1 and values[0].kind != "variable":  # by far the commonest
            return values
        return tuple(value.arguments[0] if value.kind == "variable" else value for value in values)

    def unanswered(self, path: str, owner: Expression, found: Sequence[Found]) -> list[Value]:
        """Return the objects that `owner` may be, but on which none of its members in `found` was found."""
        if not found:  # an object may get more members than its literal shows
            return [UNKNOWN_VALUE if is_object(each) else each for each in self.receivers(path, owner)]
        answered = [each.receiver for each in found]
        if None in answered:  # the whole dotted name is known
            return []
        others = (each for each in self.receivers(path, owner) if each not in answered)
        if any(each and is_object(each) for each in answered):  # it has answered for the constant that holds it too
            others = (each for each in others if not _is_holder(each))
        # A module also stands for the one value that it exports, and either may have the member.
        return [each for each in others if each.entity is None or each.entity.name]

    def lineage(self, entity: Entity) -> Values:
        """Return a type's bases, direct or not, in the order in which their members count."""
        return self._once(entity, self._lineage, entity)

    def constructors(self, made: Entity) -> Sequence[Entity]:
        """Return what runs when a type is called: its own constructors, or else those of its nearest base."""
        owners = filter(None, (owner.entity for owner in self._owners(Value("instance", made))))
        own = (self._table.file(each.path).entities.get(f"{each.qualified_name}.{CONSTRUCTOR}") for each in owners)
        return next(filter(None, own), ())

    def type_named(self, path: str, qualified_name: str) -> Entity:
        """Return the type to which a file's members of `qualified_name` belong, which another file may declare."""
        file = self._table.file(path)
        if own := [entity for entity in file.entities.get(qualified_name, ()) if entity.kind != "impl"]:
            return own[0]
        if not qualified_name:
            return module_entity(path)
        scope, _, name = qualified_name.rpartition(".")
        written: Expression = ("name", name, scope, TYPE)
        if scope and file.rules.offers_only_exports:  # no type is nested, so the scope is the prefix of an import
            written = ("member", ("name", scope, "", TYPE), name, TYPE, "")
        declared = [each.entity for each in self.found(path, written)]
        return next((e for e in declared if e.kind in TYPE_KINDS), Entity(path, qualified_name, name, "impl"))

    def own_members(self, owner: Entity, name: str) -> list[Entity]:
        """Return the members of this name that a type has without inheriting them, in any of its files."""
        if not owner.name:
            return list(self._table.offered(owner.path, name))
        file, wanted = self._table.file(owner.path), f"{owner.qualified_name}.{name}"
        members = list(file.entities.get(wanted, ()))
        is_declaration = owner.path.endswith(file.rules.declaration_files)
        if (file.rules.open_types or file.rules.shared_namespace) and (not members or is_declaration):
            members += [each for each in self._table.named(name, file.rules) if self._is_added_to(each, owner, file)]
        elif not members and owner.kind == "module":
            members += self._table.in_view(owner.path, name) if file.rules.own_module_names else ()
        if not members and owner.kind != "module" and wanted in file.types:
            return [Entity(owner.path, wanted, name, "field")]
        if len(members) < 2 and name != owner.name:
            return members
        # A constructor that has its type's name is never what that name means.
        return [each for each in dict.fromkeys(members) if each.kind != "constructor" or each.name != owner.name]

    def _is_added_to(self, member: Entity, owner: Entity, file: FileNames) -> bool:
        if member.holder == owner.qualified_name and file.rules.shared_namespace:
            return True
        if member.holder.rpartition(".")[2] != owner.name:
            return False
        if file.rules.package_is_folder:
            return folder_of(member.path) == folder_of(owner.path)
        return self.type_named(member.path, member.holder) == owner

    def _once(self, key: object, compute: Callable[..., Sequence[T]], *arguments: Any) -> tuple[T, ...]:
        """Return `compute(*arguments)`, remembered under `key`; nothing if that is already being computed."""
        result: tuple[T, ...] | None = self._known.get(key)
        if result is not None and result is not _OPEN:
            return result
        if result is _OPEN or self._depth > _DEEPEST or (self._provisional and key in self._provisional):
            self._cuts += 1
            result = self._provisional.get(key)
            return result or ()
        check_cancelled()
        cuts, self._known[key] = self._cuts, _OPEN
        self._depth += 1
        self._known[key] = result = tuple(compute(*arguments))
        self._depth -= 1
        if cuts != self._cuts:
            self._provisional[key] = self._known.pop(key)
            if not self._depth:
                self._provisional.clear()
        return result

    def _found_by_name(self, file: FileNames, name: str, scope: str, role: int) -> Sequence[Found]:
        table, rules = self._table, file.rules
        if role == TYPE and name in rules.own_module_names:
            return [Found(module_entity(file.path))]
        is_defined = bool(scope or rules.shared_namespace) and bool(table.named(name, rules))
        for holder in enclosing(scope) if is_defined else ():
            if holder and (found := self._members(self._self(file.path, holder), name, role, is_bare=True)):
                return found
        if rules.shared_namespace and not is_defined and name not in file.bindings:
            return ()
        entities = [each for each in table.in_view(file.path, name) if self._can_be(each, role, is_bare=True)]
        is_private = any(("private", each.qualified_name) in table.file(each.path).marks for each in entities)
        if rules.shared_namespace and (not entities or (rules.declaration_files and not is_private)):
            shared = self._shared(file, name, lambda each: each.qualified_name == name)
            is_own = any(each.path == file.path and each.kind != "type" for each in entities)
            entities += [each for each in shared if not is_own or each.path.endswith(rules.declaration_files)]
        elif rules.global_functions and not entities and role != TYPE:
            entities = self._shared(
                file, name, lambda each: each.qualified_name == name and each.kind not in TYPE_KINDS
            )
        if any(each.kind in TYPE_KINDS and each.kind != "type" for each in entities):  # `typedef struct a a;`
            entities = [each for each in entities if each.kind != "type"]
        return [Found(entity) for entity in dict.fromkeys(entities)]

    def _shared(self, file: FileNames, name: str, fits: Callable[[Entity], bool]) -> list[Entity]:
        """Return the definitions of other files that `file` can name without an import."""
        fitting = (
            each
            for each in self._table.named(name, file.rules)
            if each.kind != "impl" and fits(each)
            if ("private", each.qualified_name) not in (home := self._table.file(each.path)).marks
            and (file.is_test or not home.is_test)
        )
        return list(itertools.islice(fitting, _MOST_VALUES))

    def _found_as_member(self, file: FileNames, expression: Expression) -> Sequence[Found]:
        _, owner, name, role, _ = expression
        written = dotted_name(expression)
        if written in file.bindings:
            steps = [(binding.target, binding.original) for binding in file.bindings[written]]
            entities = (entity for step in steps for entity in self._table.offered(*step))
            return [Found(entity) for entity in entities if self._can_be(entity, role, is_bare=False)]
        found = []
        for receiver in self.receivers(file.path, owner):
            found += self._members(receiver, name, role, is_bare=False)
        if written and not found and file.rules.shared_namespace:
            return [
                Found(e) for e in self._shared(file, name, lambda e: f".{e.qualified_name}".endswith(f".{written}"))
            ]
        return found

    def _members(self, receiver: Value, name: str, role: int, *, is_bare: bool) -> list[Found]:
        """Return the nearest members of this name in the receiver's lineage, with the attributes that precede them."""
        if receiver.entity is None:
            return []
        found: list[Found] = []
        unfitting: list[Found] = []
        may_be_generated = role >= FUNCTION and self._table.file(receiver.entity.path).rules.separate_namespaces
        for owner in self._owners(receiver):
            members = self.own_members(owner.entity, name) if owner.entity else ()
            if may_be_generated and (generated := self._generated(owner, name, members, role)):
                return [*found, Found(generated, receiver, owner)]
            if not members:
                continue
            possible = [Found(each, receiver, owner) for each in members if self._can_be(each, role, is_bare=is_bare)]
            fitting = [each for each in possible if self._fits(each.entity, role)]
            found += fitting
            unfitting = unfitting or possible
            if any(each.entity.kind != "field" for each in fitting):
                break
        return found or unfitting

    def _generated(self, owner: Value, name: str, written: Sequence[Entity], role: int) -> Entity | None:
        """Return the method that a tool adds to a type, unless one that is written there takes its place."""
        if owner.entity is None or any(each.kind == "method" and self._fits(each, role) for each in written):
            return None
        path, key = owner.entity.path, f"{owner.entity.qualified_name}.{method_key(name)}"
        return Entity(path, key, method_key(name), "field") if key in self._table.file(path).types else None

    def _owners(self, receiver: Value) -> Iterator[Value]:
        assert receiver.entity
        if receiver.kind != "super":
            yield receiver
        if receiver.entity.name:
            lineage, substitution = self.lineage(receiver.entity), self._substitution(receiver)
            yield from (substituted(base, substitution) for base in lineage) if substitution else lineage

    def _can_be(self, entity: Entity, role: int, *, is_bare: bool) -> bool:
        rules = self._table.file(entity.path).rules
        if role == TYPE:
            is_other = entity.kind in CALLABLE_KINDS or entity.kind in ("property", "field")
            return not is_other or not (rules.separate_namespaces or rules.implicit_receiver)
        if not rules.separate_namespaces:
            return True
        if role >= FUNCTION:
            return entity.kind not in ("property", "module", "field")
        return entity.kind != "module" and not (is_bare and entity.kind == "method")

    def _fits(self, entity: Entity, role: int) -> bool:
        file = self._table.file(entity.path)
        if entity.kind not in CALLABLE_KINDS:
            return True
        if role == VALUE:
            return not file.rules.separate_namespaces
        return role < 0 or not file.rules.overloads or bool(self._signatures(entity, role, must_fit=True))

    def _signatures(self, function: Entity, count: int, *, must_fit: bool = False) -> Sequence[Any]:
        file = self._table.file(function.path)
        signatures = file.signatures.get(function.qualified_name, ())
        fitting = [each for each in signatures if each[1] <= count and (each[2] < 0 or count <= each[2])]
        return fitting or (() if must_fit else signatures)

    def _lineage(self, entity: Entity) -> Sequence[Value]:
        file = self._table.file(entity.path)
        parts = [entity]
        if file.rules.open_types and not file.rules.package_is_folder:
            others = (each for each in self._table.named(entity.name, file.rules) if each.path != entity.path)
            parts += [each for each in others if self._is_part_of(each, entity)]
        lineage: list[Value] = []
        for part in parts:
            home = self._table.file(part.path)
            aliased = home.types.get(part.qualified_name, ()) if part.kind == "type" else ()
            for expression in (*home.bases.get(part.qualified_name, ()), *aliased):
                for base in self.values(part.path, expression):
                    lineage += self._owners(base) if base.entity else [base]
        # As in Python's method order, a shared base comes after all that derive from it.
        last = {base.entity or base: base for base in reversed(lineage) if base.entity != entity}
        return list(last.values())[::-1][:_LONGEST_LINEAGE]

    def _is_part_of(self, other: Entity, entity: Entity) -> bool:
        if other.kind == "impl":
            return self.type_named(other.path, other.qualified_name) == entity
        return other[1:] == entity[1:] and self._table.file(entity.path).rules.shared_namespace

    def _substitution(self, owner: Value) -> dict[str, Value]:
        if not owner.arguments:
            return {}
        if owner.labels or not owner.entity:
            return dict(zip(owner.labels, owner.arguments, strict=False))
        names = self._table.file(owner.entity.path).type_parameters.get(owner.entity.qualified_name, ())
        return dict(zip(names, owner.arguments, strict=False))

    def _self(self, path: str, qualified_name: str) -> Value:
        return Value("instance", self.type_named(path, qualified_name), SELF)

    def _values(self, path: str, expression: Expression) -> Sequence[Value]:
        options = (each.arguments if each.kind == "union" else (each,) for each in self._evaluate(path, expression))
        values = list(dict.fromkeys(itertools.chain.from_iterable(options)))
        return values if len(values) <= _MOST_VALUES else [*values[:_MOST_VALUES], UNKNOWN_VALUE]

    def _evaluate(self, path: str, expression: Expression) -> Iterable[Value]:
        match expression:
            case "name", name, _, role:
                found = self._declared(self._table.file(path), expression)
                return self._of_found(found, role) or [self._unresolved(path, name, role)]
            case "member", owner, name, role, _:
                found = self._declared(self._table.file(path), expression)
                missing = (self._missing(path, each, name, role) for each in self.unanswered(path, owner, found))
                return [*self._of_found(found, role), *missing]
            case "symbol", _:
                return self._of_found(self.found(path, expression), FUNCTION) or [UNKNOWN_VALUE]
            case "object", key:
                return [Value("definition", Entity(path, key, key.rpartition(".")[2], OBJECT))]
            case "generated", _, value:
                return self.values(path, value)
            case "content", holder:
                typed = [each for each in self.values(path, holder) if each.kind == "external" and each.arguments]
                return self._contents(path, holder) or [each.arguments[-1] for each in typed] or [OPAQUE]
            case "selection", hook, result, selected:
                return self.values(path, selected if self._contents(path, hook) else result)
            case "self", name:
                return [self._self(path, name)]
            case "super", name:
                return [Value("super", self.type_named(path, name))]
            case "module", specifier:
                links = [link for link in self._table.file(path).links if link.specifier == specifier]
                modules = [Found(each) for link in links for each in self._table.offered(link.target, WHOLE)]
                return self._of_found(modules, VALUE) or [external("")]
            case "instance", named, *arguments:
                given = tuple(self._one(path, argument) for argument in arguments)
                return [each for value in self.values(path, named) for each in self._instances(value, given)]
            case "builtin", "list", (), element if element[0] == "either":
                return [external("list", Value("union", arguments=self.values(path, element)))]
            case "builtin", name, labels, *arguments:
                return [Value("external", None, name, tuple(self._one(path, each) for each in arguments), labels)]
            case "variable", name, bound:
                bounded = self._one(path, bound)
                return [Value("variable", None, name, (UNKNOWN_VALUE if bounded.kind == "variable" else bounded,))]
            case "call", callee, *types:
                callees = self.receivers(path, callee)
                functions = (self._applied(path, v, types) for v in callees if len(callees) == 1 or not _is_holder(v))
                return [each for function in functions for each in self._results(function, callee)]
            case "parameter", callee, argument, index:
                return [self._parameter(path, callee, argument, index)]
            case "either", first, second:
                return [*self.values(path, first), *self.values(path, second)]
            case "await", inner:
                is_future = standard_names.FUTURES.__contains__
                return [external_element(v) if is_future(v.name) else v for v in self.values(path, inner)]
            case "element", container:
                return [self._element(value) for value in self.receivers(path, container)]
            case "item", container, index:
                return [self._item(value, index) for value in self.receivers(path, container)]
        return [UNKNOWN_VALUE]

    def _contents(self, path: str, holder: Expression) -> list[Value]:
        """Return the state of a store, or the values that are provided for a context."""
        objects = filter(is_object, self.values(path, holder))
        return [
            v for each in objects for v in self._of_found(self._members(each, CONTENT, VALUE, is_bare=False), VALUE)
        ]

    def _one(self, path: str, expression: Expression) -> Value:
        values = self.values(path, expression)
        return next((value for value in values if value.entity), values[0] if values else UNKNOWN_VALUE)

    def _unresolved(self, path: str, name: str, role: int) -> Value:
        """Return the value of a name that the workspace does not define: external, unless it may be inherited."""
        rules = self._table.file(path).rules
        may_be_member = rules.implicit_receiver and role != TYPE and not name[:1].isupper()
        if may_be_member and rules.declares_all_names:
            return OPAQUE
        return UNKNOWN_VALUE if may_be_member or name.startswith("$") else external(name)

    def _missing(self, path: str, receiver: Value, name: str, role: int) -> Value:
        """Return the value of a member that no definition in the workspace gives."""
        if receiver.kind == "external":
            return external(name) if role == TYPE else external_member(receiver, name, role)
        if receiver.entity is None:
            return receiver
        if not receiver.entity.name and self._table.file(path).rules.declares_all_names:
            return self._unresolved(path, name, role)
        is_made = name == self._table.file(path).rules.constructor_call
        if role >= FUNCTION and (is_made or standard_names.folded(name) in standard_names.COPIERS):
            return external("function", receiver._replace(kind="instance"))
        bases = [base for base in self._owners(receiver) if base.kind in ("external", "opaque")]
        return external_member(bases[0], name, role) if bases else UNKNOWN_VALUE

    def _of_found(self, found: Sequence[Found], role: int) -> list[Value]:
        values: list[Value] = []
        for entity, receiver, owner in found:
            substitution = self._substitution(owner) if owner else {}
            if receiver and receiver.kind != "super":
                substitution[SELF] = receiver._replace(kind="instance")
            values += self._of_entity(entity, role, substitution)
        return values

    def _of_entity(self, entity: Entity, role: int, substitution: dict[str, Value]) -> Sequence[Value]:
        if entity.kind not in VALUE_KINDS and entity.kind not in CALLABLE_KINDS:
            return [Value("definition", entity)]
        file, itself = self._table.file(entity.path), Value("definition", entity)
        types = file.types.get(entity.qualified_name)
        if entity.kind in CALLABLE_KINDS and (role != VALUE or not types):
            return [itself._replace(arguments=tuple(substitution.values()), labels=tuple(substitution))]
        if any(each.kind == "enum" for each in file.entities.get(entity.holder, ())) and not types:
            holder = Value("instance", self.type_named(entity.path, entity.holder))
            return [itself if role == TYPE else external("function", holder) if role >= FUNCTION else holder]
        values = [substituted(v, substitution) for each in types or () for v in self.values(entity.path, each)]
        if ("holder", entity.qualified_name) in file.marks:  # an object literal, or a table with added functions
            return [itself, *(value for value in values if value.entity or value.name == "function")]
        return values or [UNKNOWN_VALUE]

    def _instances(self, named: Value, arguments: Values) -> Sequence[Value]:
        if named.kind == "external":
            return [named._replace(arguments=arguments or named.arguments)]
        if named.kind != "definition" or named.entity is None:
            return [named]
        entity, instance = named.entity, Value("instance", named.entity, "", arguments)
        file = self._table.file(entity.path)
        is_alias = entity.kind == "type" and entity.qualified_name not in file.signatures
        if is_alias and not file.rules.package_is_folder:  # there, an alias can have methods of its own
            aliased = file.types.get(entity.qualified_name, ())
            values = [value for each in aliased for value in self.values(entity.path, each)]
            return [substituted(value, self._substitution(instance)) for value in values] or [UNKNOWN_VALUE]
        return [instance] if entity.name else []

    def _applied(self, path: str, function: Value, types: Sequence[Expression]) -> Value:
        """Return a generic function with its first type parameter set, if the call names a type of the workspace."""
        entity = function.entity
        if not types or entity is None or entity.kind not in CALLABLE_KINDS:
            return function
        names = self._table.file(entity.path).type_parameters.get(entity.qualified_name)
        if not names or (given := self._one(path, types[0])).kind != "instance":
            return function
        return function._replace(labels=(*function.labels, names[0]), arguments=(*function.arguments, given))

    def _results(self, callee: Value, expression: Expression) -> Sequence[Value]:
        if callee.kind == "external":
            return [callee.arguments[-1] if callee.name == "function" and callee.arguments else OPAQUE]
        if callee.entity is None or callee.name == SELF:
            return [callee]
        entity = callee.entity
        if callee.kind != "definition":
            functions = [base for base in self._owners(callee) if base.name == "function"]
            if functions:
                return self._results(functions[0], expression)
            return [callee if self._stands_for_its_class(callee) else UNKNOWN_VALUE]
        if entity.kind in TYPE_KINDS:
            return self._instances(callee, ())
        signatures = self._signatures(entity, _role_of(expression))
        results = [value for signature in signatures[:_MOST_VALUES] for value in self.values(entity.path, signature[0])]
        substitution = self._substitution(callee)
        return [substituted(value, substitution) for value in results] or [UNKNOWN_VALUE]

    def _stands_for_its_class(self, called: Value) -> bool:
        """Python's `type[Plugin]` is read as Plugin. Without a `__call__`, only the class itself can be called."""
        if not (called.entity and called.entity.kind == "class" and called.entity.path.endswith((".py", ".pyi"))):
            return False
        owners = self._owners(called)
        return all(
            not self.own_members(e.entity, "__call__") if e.entity else hooks.is_inert_base(e.name) for e in owners
        )

    def _parameter(self, path: str, callee: Expression, argument: int, index: int) -> Value:
        """Return the type of a function literal's parameter, from the function to which the literal is passed."""
        if callee[0] == "name" and (states := self._contents(path, callee)):
            return states[0]
        for function in self.values(path, callee) if callee[0] in ("name", "member", "symbol") else ():
            if function.entity and function.entity.kind in CALLABLE_KINDS:
                for _, _, _, parameters in self._signatures(function.entity, _role_of(callee)):
                    expected = self._one(function.entity.path, parameters[argument]) if parameters[argument:] else None
                    if expected and index < len(given := self._parameters_of(expected)):
                        return substituted(given[index], self._substitution(function))
                return UNKNOWN_VALUE
        if callee[0] != "member":
            return UNKNOWN_VALUE
        container = self._one(path, callee[1])
        gets_element = index == int(callee[2].lower() in ("reduce", "fold", "aggregate"))
        is_external = container.kind in ("external", "opaque")
        return (
            self._element(container)
            if gets_element and container.arguments
            else OPAQUE
            if is_external
            else UNKNOWN_VALUE
        )

    def _parameters_of(self, function_type: Value) -> Sequence[Value]:
        """Return the parameters of a function type, or of an interface that has one method."""
        entity = function_type.entity
        if entity is None:
            return function_type.arguments if function_type.kind == "external" else ()
        signatures = self._table.file(entity.path).signatures
        own = [group for name, group in signatures.items() if entity.qualified_name in (name, name.rpartition(".")[0])]
        parameters = own[0][0][3] if len(own) == 1 and entity.kind in ("interface", "type") else ()
        return [substituted(self._one(entity.path, each), self._substitution(function_type)) for each in parameters]

    def _element(self, container: Value) -> Value:
        if container.entity is None:
            return external_element(container) if container.kind == "external" else container
        if container.kind == "definition":  # `Box[int]`
            return UNKNOWN_VALUE if is_object(container) else container
        bases = (base for base in self._owners(container) if base.kind == "external" and base.arguments)
        return next(map(external_element, bases), UNKNOWN_VALUE)

    def _item(self, container: Value, index: int) -> Value:
        if container.name.lower() == "tuple" and container.kind == "external":
            return container.arguments[index] if index < len(container.arguments) else UNKNOWN_VALUE
        return self._element(container)


def _is_holder(value: Value) -> bool:
    """Return whether the value is a constant itself, which stands for the functions that are written inside it."""
    return value.kind == "definition" and value.entity is not None and value.entity.kind in VALUE_KINDS


def _role_of(callee: Expression) -> int:
    role: int = callee[3] if callee[0] in ("name", "member") else FUNCTION
    return role
