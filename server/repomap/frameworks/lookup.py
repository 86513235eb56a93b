"""Find the definition or the value behind a name, through the resolved imports and the symbols of the index."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from repomap.frameworks.forwarding import MIDDLEWARE, asks_for_handler, forwarded_to
from repomap.frameworks.model import Defined, unnamed_symbol
from repomap.frameworks.values import (
    Application,
    Attribute,
    ClassValue,
    Closure,
    Module,
    Record,
    Reference,
    Router,
    Value,
    last_name,
    spelling,
)
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS, WHOLE, Binding, Symbol
from repomap.languages.neutral.lowering import dotted
from repomap.languages.neutral.nodes import DEFAULT_EXPORT
from repomap.languages.rules import rules_of
from repomap.languages.workspace import closest, folder_of, join, name_of

if TYPE_CHECKING:
    from repomap.frameworks.evaluation import Evaluator

INLINE = "(inline)"
_POINTER_RESULT = re.compile(r"\) \(?\*(\w+)\.(\w+)")


class Lookup:
    def __init__(self, evaluator: "Evaluator") -> None:
        self._evaluator, self._project = evaluator, evaluator.project
        self._bindings: dict[str, dict[str, list[Binding]]] = {}
        self._symbols: dict[str, dict[str, list[Symbol]]] = {}

    def step(self, value: Reference | Attribute | Module) -> Value:
        """Return what a name, an attribute or a whole module stands for, or None."""
        if isinstance(value, Module):
            is_script = rules_of(self._project.files[value.path].language).export_keyword
            return self._evaluator.module(value.path).variables.get(DEFAULT_EXPORT) if is_script else None
        if isinstance(value, Reference):
            return self._in_file(value.path, value.name, set()) or self._by_name(value.path, value.name)
        return self._imported(value.path, spelling(value), set()) or self._attribute(value)

    def required(self, path: str, specifier: str) -> Value:
        targets = (link.target for link in self._project.links(path) if link.specifier == specifier)
        return next((Module(target) for target in targets if target in self._project.files), None)

    def handler(self, value: Value) -> Defined | None:
        """Return the definition that a value runs, also behind wrappers such as `login_required(view)`."""
        with self._evaluator.budget.nested(("handler", value)) as may_enter:
            return self._handler(value) if may_enter else None

    def _handler(self, value: Value) -> Defined | None:
        if isinstance(value, Application):
            owner = value.callee.owner if isinstance(value.callee, Attribute) else None
            found = self.wrapped(value)[1] or self.handler(value.callee)
            if found and found.symbol.name == INLINE:  # const show = guarded(() => {})
                named = (each for each in self._project.symbols(found.path) if each.name == value.variable)
                line = found.symbol.start_line
                return next((Defined(found.path, s) for s in named if s.start_line <= line <= s.end_line), found)
            return found or self.handler(owner)
        known = self._evaluator.forced(value)
        match known:
            case Defined():
                return known
            case Closure():
                return self.handler(forwarded_to(known)) or self._definition_of(known)
            case ClassValue():
                return self._definition_of(known)
            case Attribute():
                return self.only_method(known)
            case Application():
                return self.handler(known)
            case Record():
                return self.handler(known.type)
        return None

    def constructor_of_result(self, call: Application) -> Defined | None:
        """Return `api.New` for a call of `func CreateAPI() *api.Router`, whose body an injector generates."""
        if not rules_of(self._project.files[call.scope.path].language).package_is_folder:
            return None
        callee = self.handler(call.callee)
        if not callee or not (declared := _POINTER_RESULT.search(self._header(callee))):
            return None
        package, name = declared.groups()
        if not (type_ := self.handler(Attribute(Reference(callee.path, package), name, callee.path))):
            return None
        makers = (each for it in (f"New{name}", "New") for each in self.named(it, type_.path))
        beside = (each for each in makers if folder_of(each.path) == folder_of(type_.path))
        return next((each for each in beside if re.search(rf"\) \(?\*{name}\b", self._header(each))), None)

    def _header(self, function: Defined) -> str:
        """Return the text before a function's body. Its signature may be shortened."""
        lines = self._project.text(function.path).split("\n")[function.symbol.name_line - 1 : function.symbol.end_line]
        return "\n".join(lines).partition(" {")[0]

    def field_names(self, type_: Value) -> list[str]:
        """Return the fields of a struct, in the order in which a literal without names gives them."""
        owner = self.handler(type_)
        symbols = self._project.symbols(owner.path) if owner else ()
        fields = (each for each in symbols if each.kind == "property" and each.parent >= 0)
        return [each.name for each in fields if owner and symbols[each.parent] == owner.symbol]

    def wrappers(self, value: Value) -> Iterator[Application]:
        """Yield the calls around a handler, outermost first."""
        while isinstance(value, Application) and (inner := self.wrapped(value)[0]) is not None:
            yield value
            value = inner

    def wrapped(self, call: Application) -> tuple[Value, Defined | None]:
        """Return the argument that is the handler, and its definition. The callee's parameters tell, or else names."""
        items = call.arguments.items
        callee = self.handler(call.callee) if any(not isinstance(each, str) for each in items) else None
        function = callee and self._evaluator.evaluated(callee)
        parameters = (
            [each for each in function.node.parameters if each.name not in ("self", "cls")]
            if isinstance(function, Closure)
            else []
        )
        asked = [item for item, each in zip(items, parameters, strict=False) if asks_for_handler(each)]
        unlikely = (str, Record, Closure) if parameters else (str, Record)  # a factory's options and callbacks
        others = [each for each in reversed(items) if not isinstance(each, unlikely)]
        for each in dict.fromkeys((*asked, *sorted(others, key=_likeness_to_middleware))):
            found = self.handler(each)
            is_class = found and found.symbol.kind == "class" and last_name(each) in ("as_view", found.symbol.name)
            is_function = found and (found.symbol.kind in CALLABLE_KINDS or found.symbol.name == last_name(each))
            # `newHandler(newStore())` makes a handler, and wraps none.
            if is_class or (is_function and (each in asked or not parameters or not isinstance(each, Application))):
                return each, found
        return None, None

    def only_method(self, value: Attribute) -> Defined | None:
        """Return the method for a receiver of unknown type, if only one has the name, or the receiver's name too."""
        if isinstance(value.owner, Reference) and not self._is_ours(value.owner):
            return None
        found = [each for each in self.named(value.name, value.path) if each.symbol.kind == "method"]
        hint = last_name(value.owner).lower().strip("_$").removesuffix("s")
        hinted = [each for each in found if hint and hint in each.symbol.qualified_name.lower().rpartition(".")[0]]
        best = hinted or found
        return best[0] if len(best) == 1 else None

    def member(self, owner: Defined, name: str) -> Defined | None:
        """Return a member of a type, or of one of its bases in the workspace."""
        for each in self.with_bases(owner):
            wanted = f"{each.symbol.qualified_name}.{name}"
            if own := self._symbols_of(each.path).get(wanted):
                return Defined(each.path, own[0])
            if rules_of(self._project.files[each.path].language).package_is_folder:
                same = [it for it in self.named(name, each.path) if it.symbol.qualified_name == wanted]
                return next((it for it in same if folder_of(it.path) == folder_of(each.path)), None)
        return None

    def with_bases(self, owner: Defined) -> Iterable[Defined]:
        """Yield a type, and then its bases in the workspace, nearest first."""
        found = [owner]
        for each in found:
            yield each
            for base in self.bases(each):
                if isinstance(base, Defined) and base not in found:
                    found.append(base)

    def bases(self, owner: Defined) -> list[Defined | str]:
        """Return a class's direct bases: those outside the workspace by their last name."""
        value = self._evaluator.evaluated(owner)
        if not isinstance(value, ClassValue):
            return []
        bases = (self._evaluator.value(dotted(name), self._evaluator.module(owner.path)) for name in value.node.bases)
        return [self.handler(base) or last_name(base) for base in bases]

    def named(self, name: str, near: str) -> list[Defined]:
        """Return the definitions of a name outside tests, in the languages that the file `near` can use."""
        files = self._project.files
        family = rules_of(files[near].language).family
        places = dict.fromkeys(
            (path, qualified_name)
            for path, qualified_name, _ in self._project.definitions_named(name)
            if files[path].role != "test" and rules_of(files[path].language).family == family
        )
        return [Defined(path, self._symbols_of(path)[qualified_name][0]) for path, qualified_name in places]

    def type_named(self, parts: Sequence[str], near: str) -> Defined | None:
        """Return the type or module whose name ends with `parts`, as its own name or its folders spell them."""
        wanted = _folded("".join(parts))
        types = [each for each in self.named(parts[-1], near) if each.symbol.kind in TYPE_KINDS | {"module"}]
        types = types or self.named(".".join(parts), near)
        spelt = [each for each in types if _folded(each.symbol.qualified_name) == wanted] or [
            each
            for each in types
            if any(_folded(name).endswith(wanted) for name in (each.symbol.qualified_name, each.path.partition(".")[0]))
        ]
        return _nearest(spelt, near)

    def _attribute(self, value: Attribute) -> Value:
        owner, name, evaluator = value.owner, value.name, self._evaluator
        seen: set[Value] = set()
        while isinstance(owner, Reference | Attribute | Application) and owner not in seen:
            seen.add(owner)  # one step at a time, since a module's members are not those of its default export
            owner = evaluator.result(owner) if isinstance(owner, Application) else self._step_of(owner)
        if isinstance(owner, Module):
            if (found := self._in_file(owner.path, name, set())) is not None:
                return found
            owner = evaluator.forced(owner)
        if isinstance(owner, Record):
            if name in owner.fields:
                return owner.fields[name]
            owner = evaluator.forced(owner.type)
        if isinstance(owner, ClassValue):
            if name in owner.members:
                return owner.members[name]
            owner = self._definition_of(owner)
        if isinstance(owner, Defined):
            member = self.member(owner, name)
            return member and self._value_of(member)
        if isinstance(owner, Router):
            return owner if name in owner.framework.router_attributes else None
        if name.isupper() or isinstance(value.owner, Reference | Attribute):
            return self._qualified(value)
        return None

    def _step_of(self, value: Reference | Attribute) -> Value:
        with self._evaluator.budget.nested(value) as may_enter:
            return self.step(value) if may_enter else None

    def _qualified(self, value: Attribute) -> Value:
        """Return the only constant of this name, or what a path such as `handlers::users::list` spells out."""
        found, owner = self.named(value.name, value.path), last_name(value.owner)
        rules = rules_of(self._project.files[value.path].language)
        if (rules.shared_namespace or rules.global_functions) and value.name[:1].isupper():
            linked = {link.target for link in self._project.links(value.path)}  # the owner may be an alias
            types = [each for each in found if each.symbol.kind in TYPE_KINDS]
            types = [each for each in types if each.path in linked] or types
            if spelt := self.type_named(spelling(value).split("."), value.path) or (len(types) == 1 and types[0]):
                return spelt
        if not value.name.isupper():
            found = [each for each in found if owner in each.path.partition(".")[0].split("/")[-2:]]
            found = [each for each in found if each.symbol.kind != "method" and self._is_ours(value.owner)]
        return self._value_of(found[0]) if len(found) == 1 else None

    def _is_ours(self, value: Value) -> bool:
        """Return whether a dotted name does not start with something that is imported from outside the workspace."""
        while isinstance(value, Attribute):
            value = value.owner
        if not isinstance(value, Reference):
            return True
        outside = (link.specifier for link in self._project.links(value.path) if link.outcome == "external")
        return all(value.name != specifier.replace("/", ".").rpartition(".")[2] for specifier in outside)

    def _in_file(self, path: str, name: str, seen: set[tuple[str, str]]) -> Value:
        if path not in self._project.files or (path, name) in seen:
            return None
        seen.add((path, name))
        if name == WHOLE:
            return Module(path)
        if own := self._symbols_of(path).get(name):
            return self._value_of(Defined(path, own[0]))
        rules = rules_of(self._project.files[path].language)
        if found := self._imported(path, name, seen):
            return found
        if rules.package_is_folder:
            siblings = [each for each in self.named(name, path) if folder_of(each.path) == folder_of(path)]
            return next((self._value_of(each) for each in siblings if each.symbol.qualified_name == name), None)
        if name_of(path) in rules.package_files:
            place = join(folder_of(path), name)
            for module in (f"{place}.{path.rpartition('.')[2]}", join(place, name_of(path))):
                if module in self._project.files:
                    return Module(module)
        if (value := self._evaluator.module(path).variables.get(name)) is not None:
            return value
        if name == DEFAULT_EXPORT:
            return Module(path)
        opened = (self._in_file(each.target, name, seen) for each in self._bindings_of(path).get(WHOLE, ()))
        return next(filter(None, opened), None)

    def _imported(self, path: str, name: str, seen: set[tuple[str, str]]) -> Value:
        found = (self._in_file(each.target, each.original, seen) for each in self._bindings_of(path).get(name, ()))
        return next((each for each in found if each is not None), None)

    def _by_name(self, path: str, name: str) -> Value:
        """Return the nearest definition in a language whose names need no import, or that imports whole folders."""
        rules = rules_of(self._project.files[path].language)
        if not (rules.shared_namespace or rules.global_functions or rules.implicit_receiver):
            return None
        found = _nearest([each for each in self.named(name, path) if each.symbol.kind != "constructor"], path)
        return found and self._value_of(found)

    def _value_of(self, definition: Defined) -> Value:
        """Return a function or a type as it is, without reading its file, and for a variable what it holds."""
        path, symbol = definition
        if symbol.kind in CALLABLE_KINDS | TYPE_KINDS | {"module"} and symbol.name != DEFAULT_EXPORT:
            return definition
        holder = self._symbols_of(path).get(symbol.qualified_name.rpartition(".")[0])
        owner = self._evaluator.evaluated(Defined(path, holder[0])) if holder else None
        variables = owner.members if isinstance(owner, ClassValue) else self._evaluator.module(path).variables
        return variables.get(symbol.name)

    def _definition_of(self, value: Closure | ClassValue) -> Defined:
        path, node = value.scope.path, value.node
        for symbol in self._symbols_of(path).get(node.name, ()) if node.name else ():
            if symbol.start_line <= node.line <= symbol.end_line:
                return Defined(path, symbol)
        by_name = (each for each in self._project.symbols(path) if each.name == node.name)
        own = next((each for each in by_name if each.start_line <= node.line <= each.end_line), None)
        end_line = value.node.end_line if isinstance(value, Closure) else node.line
        return Defined(path, own or unnamed_symbol(INLINE, node.line, end_line))

    def _symbols_of(self, path: str) -> dict[str, list[Symbol]]:
        """Return a file's symbols by qualified name, and those in a namespace also by their own."""
        if path not in self._symbols:
            by_name = self._symbols[path] = {}
            symbols = self._project.symbols(path)
            for symbol in sorted(symbols, key=lambda each: each.kind == "impl"):
                by_name.setdefault(symbol.qualified_name, []).append(symbol)
                if symbol.parent >= 0 and symbols[symbol.parent].kind == "module":
                    by_name.setdefault(symbol.name, []).append(symbol)
        return self._symbols[path]

    def _bindings_of(self, path: str) -> dict[str, list[Binding]]:
        if path not in self._bindings:
            by_local = self._bindings[path] = {}
            for link in self._project.links(path):
                for binding in link.bindings:
                    by_local.setdefault(binding.local, []).append(binding)
        return self._bindings[path]


def _nearest(found: Sequence[Defined], near: str) -> Defined | None:
    """Return the definition that lies nearest to a file, or None on a tie."""
    paths = closest(near, dict.fromkeys(each.path for each in found))
    return next(each for each in found if each.path == paths[0]) if len(paths) == 1 else None


def _likeness_to_middleware(value: Value) -> int:
    name = f"{value.variable} {spelling(value)}" if isinstance(value, Application) else spelling(value)
    return 1 if MIDDLEWARE.search(name) else -("handle" in name.lower())


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lower()
