"""What a term can stand for, through constants, helpers, fields and base classes. No workspace code runs."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from repomap.frameworks.clients import string_functions, terms
from repomap.frameworks.clients.table import BASE_KEYWORDS, FACTORIES
from repomap.frameworks.clients.terms import Definition, Invocation, Listing, Term
from repomap.frameworks.model import UNKNOWN_PART
from repomap.languages.uses.facts import Expression

OPEN_PART = "¿"  # in a string: what a caller gives

_MOST_VALUES = 24
_LONGEST_TEXT = 500
_MOST_STEPS = 1_500  # for one call in the code
_DEEPEST = 40
_MOST_SPREADS = 6
_MAKES_URL = re.compile(r"(?i)url|uri$|endpoint|api_?path")
_NO_OBJECTS = frozenset({"", "window", "this", "self", "config", "utils", "settings"})
_SAME_TEXT = frozenset({"href", "pathname", "value", "current"})  # as members of a URL or of a reactive value


class Named(NamedTuple):
    """A definition in the workspace, or with an empty key a file."""

    path: str
    key: str
    is_type: bool = False


class Sources(Protocol):
    """The rest of the workspace. Each answer is noted, so that only a change to it has a file resolved again."""

    def family(self, path: str) -> str: ...

    def is_test(self, path: str) -> bool: ...

    def definition(self, path: str, key: str) -> Definition | None: ...

    def in_view(self, path: str, name: str) -> Sequence[Named]: ...

    def offered(self, path: str, name: str) -> Sequence[Named]: ...

    def lineage(self, owner: Named) -> Sequence[Named]:
        """Return a type, and then its bases in the workspace, nearest first."""

    def called(self, path: str, use: Expression) -> Sequence[tuple[Named, Named | None]] | None:
        """Return what a call runs, each with the type of its receiver. None if that is not known."""

    def type_named_like(self, variable: str) -> Named | None: ...


@dataclass(frozen=True, eq=False)
class Frame:
    """Where a term is read. Without `arguments`, it is read for any caller."""

    path: str
    own: "Instance | None" = None
    holder: str = ""
    arguments: Mapping[str, "Bound"] | None = None


class Bound(NamedTuple):
    term: Term
    frame: Frame


class Instance(NamedTuple):
    """A type or one of its objects, or a module."""

    type: Named
    arguments: Bound | None = None  # of its constructor


class MadeClient(NamedTuple):
    bases: list[str]


class Callee(NamedTuple):
    place: Named
    definition: Definition
    own: Instance | None


Value = str | Bound | Instance | MadeClient | None  # a Bound holds a Listing or a Routine


class Follower:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self.steps_left, self._depth = _MOST_STEPS, 0

    def start_over(self) -> None:
        self.steps_left = _MOST_STEPS

    def frame_in(self, path: str, holder: str) -> Frame:
        return Frame(path, Instance(Named(path, holder, True)) if holder else None, holder)

    def texts(self, term: Term, frame: Frame) -> list[str]:
        found = (each if isinstance(each, str) else UNKNOWN_PART for each in self.values(term, frame))
        return list(dict.fromkeys(found))

    def values(self, term: Term, frame: Frame) -> list[Value]:
        if term is None or isinstance(term, str):
            return [term]
        if self.steps_left <= 0 or self._depth > _DEEPEST:
            return [UNKNOWN_PART]
        self.steps_left, self._depth = self.steps_left - 1, self._depth + 1
        found = list(itertools.islice(self._values(term, frame), _MOST_VALUES))
        self._depth -= 1
        return found or [UNKNOWN_PART]

    def option(self, value: Value, *keys: str, levels: int = _MOST_SPREADS) -> list[Value]:
        """Return what a map has under one of the keys, also in the maps that are spread into it."""
        if not (isinstance(value, Bound) and isinstance(value.term, Listing)):
            return []
        pairs = dict(value.term.pairs)
        if key := next((each for each in keys if each in pairs), None):
            return self.values(pairs[key], value.frame)
        spread = (
            inner for each in value.term.items if not isinstance(each, str) for inner in self.values(each, value.frame)
        )
        return [found for each in spread if levels for found in self.option(each, *keys, levels=levels - 1)]

    def callees(self, call: Invocation, frame: Frame) -> list[Callee]:
        """Return the project's functions that a call runs, as far as they have to do with URLs."""
        callee = call.callee
        if isinstance(callee, terms.Field) and isinstance(callee.owner, terms.Own) and frame.own:
            start = Named(frame.path, frame.holder, True) if callee.owner.is_base else frame.own.type
            return self._method(self._sources.lineage(start)[callee.owner.is_base :], callee.name, frame.own)
        meant = self._sources.called(frame.path, call.use) if call.use else None
        found = [
            Callee(place, definition, Instance(receiver) if receiver else None)
            for place, receiver in meant or ()
            if (definition := self._sources.definition(place.path, place.key))
        ]
        is_in_object = isinstance(callee, terms.Field) and isinstance(callee.owner, terms.Reference)
        if meant is not None and not found and not (meant and is_in_object):
            return []
        by_value = list(self._callees_by_value(call, frame))
        may_guess = not (by_value or found) and terms.URL_NAME.search(call.name)
        if may_guess and (guess := self._sources.type_named_like(call.receiver_name)):
            return self._method(self._sources.lineage(guess), call.name, Instance(guess))
        return by_value or found

    def frame_of(self, callee: Callee, arguments: Bound | None) -> Frame:
        """Return the frame in which a function runs, or without `arguments` for any caller."""
        (path, _, _), definition, own = callee
        if arguments is None or not isinstance(given := arguments.term, Listing):
            return Frame(path, own, definition.holder)
        defaults, keywords = Frame(path, own, definition.holder, {}), dict(given.pairs)
        bound = {}
        for position, (name, default) in enumerate(definition.parameters):
            if name.startswith("{") and keywords:  # a component's properties
                bound[name] = arguments
            elif position < len(given.items) or name in keywords:
                term = keywords[name] if name in keywords else given.items[position]
                # The tree does not tell null from a number. It is null where the function asks.
                is_number = term is None and not _asks_if_given(definition, name)
                bound[name] = Bound(UNKNOWN_PART if is_number else term, arguments.frame)
            else:
                bound[name] = Bound(default, defaults)
        return Frame(path, own, definition.holder, bound)

    def _values(self, term: Term, frame: Frame) -> Iterator[Value]:
        match term:
            case terms.Joined():
                choices = [self.texts(each, frame) for each in term.parts]
                yield from ("".join(each)[:_LONGEST_TEXT] for each in itertools.product(*choices))
            case terms.Either():
                yield from (value for each in term.options for value in self.values(each, frame))
            case terms.IfGiven():
                given = self.values(terms.Parameter(term.parameter), frame)
                if any(each not in (None, "") for each in given):
                    yield from self.values(term.given, frame)
                if any(each in (None, "") for each in given):
                    yield from self.values(term.otherwise, frame)
            case terms.Parameter() if frame.arguments is None:
                yield OPEN_PART
            case terms.Parameter() if frame.arguments and term.name in frame.arguments:
                yield from self.values(*frame.arguments[term.name])
            case terms.Reference():
                yield from self._named(term.name, frame)
            case terms.Own() if frame.own:
                yield frame.own
            case terms.Field():
                for owner in self.values(term.owner, frame):
                    yield from self._member(owner, term.name) or [UNKNOWN_PART]
            case terms.Element():
                for each in self.values(term.items, frame):
                    if isinstance(each, Bound) and isinstance(each.term, Listing):
                        parts = (*each.term.items, *(value for _, value in each.term.pairs))
                        yield from (value for part in parts for value in self.values(part, each.frame))
            case Listing() | terms.Routine():
                yield Bound(term, frame)
            case Invocation():
                yield from self._results(term, frame)

    def _named(self, name: str, frame: Frame) -> list[Value]:
        has_implicit_own = self._sources.family(frame.path) in ("jvm", "csharp", "ruby")
        if has_implicit_own and frame.own and (found := self._field(frame.own, name)):
            return found
        if self._sources.definition(frame.path, name):
            return self._value_of(Named(frame.path, name))
        return [value for each in self._sources.in_view(frame.path, name)[:2] for value in self._value_of(each)]

    def _value_of(self, named: Named) -> list[Value]:
        definition = None if named.is_type else self._sources.definition(named.path, named.key or "default")
        if definition is None:
            return [Instance(named)] if named.is_type or not named.key else []
        frame = Frame(named.path, arguments={})
        is_function = definition.parameters or definition.calls
        return (
            [Bound(terms.Routine(named.key or "default"), frame)]
            if is_function
            else self.values(definition.result, frame)
        )

    def _member(self, owner: Value, name: str) -> list[Value]:
        match owner:
            case Instance() if owner.type.key:
                return self._field(owner, name)
            case Instance():
                return [
                    value for each in self._sources.offered(owner.type.path, name) for value in self._value_of(each)
                ]
            case Bound(term=Listing() as listing) if name.isdigit() and int(name) < len(listing.items):
                return self.values(listing.items[int(name)], owner.frame)
            case Bound():
                return self.option(owner, name)
            case str() if name in _SAME_TEXT or owner == OPEN_PART:
                return [owner]
        return []

    def _field(self, instance: Instance, name: str) -> list[Value]:
        """Return a field's values. Each constructor on the way hands its arguments to that of its base."""
        arguments = instance.arguments
        for path, holder, _ in self._sources.lineage(instance.type):
            made = self._sources.definition(path, f"{holder}.{terms.CONSTRUCTOR}")
            constructor = Callee(Named(path, holder), made or Definition(None, holder=holder), instance)
            frame = self.frame_of(constructor, arguments)
            if definition := self._sources.definition(path, f"{holder}.{name}"):
                return self.values(definition.result, frame)
            if made and any(each == name for each, _ in made.parameters):
                return self.values(terms.Parameter(name), frame)
            if passed := self._sources.definition(path, f"{holder}.{terms.BASE_ARGUMENTS}"):
                arguments = Bound(passed.result, frame)
        return []

    def _method(self, lineage: Sequence[Named], name: str, own: Instance) -> list[Callee]:
        for path, holder, _ in lineage:
            if definition := self._sources.definition(path, f"{holder}.{name}"):
                return [Callee(Named(path, f"{holder}.{name}"), definition, own)]
        return []

    def _callees_by_value(self, call: Invocation, frame: Frame) -> Iterator[Callee]:
        callee, functions = call.callee, list[Value]()
        if isinstance(callee, terms.Field):
            for owner in self.values(callee.owner, frame):
                if isinstance(owner, Instance) and owner.type.key:
                    yield from self._method(self._sources.lineage(owner.type), callee.name, owner)
                else:
                    functions += self._member(owner, callee.name)
        elif (
            isinstance(callee, terms.Reference)
            and frame.own
            and self._sources.family(frame.path) in ("jvm", "csharp", "ruby")
        ):
            yield from self._method(self._sources.lineage(frame.own.type), callee.name, frame.own)
        else:
            functions = self.values(callee, frame)
        for each in functions:
            match each:
                case Bound(terms.Routine(key), home) if definition := self._sources.definition(home.path, key):
                    yield Callee(Named(home.path, key), definition, home.own)

    def _results(self, call: Invocation, frame: Frame) -> list[Value]:
        if FACTORIES.fullmatch(f"{call.receiver_name}.{call.name}"):
            bases = self.option(Bound(call.arguments, frame), *BASE_KEYWORDS)
            return [MadeClient([each for each in bases if isinstance(each, str)] or [""])]
        if joined := string_functions.joined_list(call):
            return [text for each in self.values(joined[1], frame) for text in self._joined(joined[0], each)]
        arguments = Bound(call.arguments, frame)
        callees = self.callees(call, frame)[:2]
        found = [
            value for each in callees for value in self.values(each.definition.result, self.frame_of(each, arguments))
        ]
        if any(not isinstance(each, str) or each.strip(f"/{UNKNOWN_PART}") for each in found):
            return found
        if (result := string_functions.result_of(call)) != UNKNOWN_PART:
            return self.values(result, frame)
        if call.name[:1].isupper() and isinstance(call.callee, terms.Reference):
            types = (each for each in self._sources.in_view(frame.path, call.name) if each.is_type)
            if made := [Instance(each, arguments) for each in types]:
                return [*made]
        if _MAKES_URL.search(call.name) and call.receiver_name in _NO_OBJECTS:  # it puts a base before a path
            texts = (text for each in call.arguments.items[:2] for text in self.texts(each, frame))
            return [f"{UNKNOWN_PART}/{each}" for each in texts if "/" in each or each == OPEN_PART]
        return []

    def _joined(self, separator: Term, items: Value) -> list[str]:
        if isinstance(items, Bound) and isinstance(items.term, Listing) and items.term.items:
            return self.texts(string_functions.between(separator, items.term.items), items.frame)
        return [UNKNOWN_PART]


def _asks_if_given(function: Definition, parameter: str) -> bool:
    parts = terms.within(Listing((function.result, *function.calls)))
    return any(isinstance(each, terms.IfGiven) and each.parameter == parameter for each in parts)
