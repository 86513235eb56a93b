"""Expressions as far as URLs need them. Local variables are replaced by what they hold, and no term has a line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from repomap.frameworks.model import UNKNOWN_PART
from repomap.languages.uses.facts import Expression

NAME_START, NAME_END = "⟦", "⟧"  # in a string, around the name of a route whose URL stands there
CONSTRUCTOR, BASE_ARGUMENTS = "(new)", "(super)"  # among a class's members
URL_NAME = re.compile(r"(?i)url|uri\b|uri_|endpoint|path|href|route|resource|link|api")
_MOST_OPTIONS = 8


@dataclass(frozen=True, slots=True)
class Joined:
    parts: tuple["Term", ...]


@dataclass(frozen=True, slots=True)
class Either:
    options: tuple["Term", ...]


@dataclass(frozen=True, slots=True)
class IfGiven:
    """A value that depends on whether the caller passes an optional parameter."""

    parameter: str
    given: "Term"
    otherwise: "Term"


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str


@dataclass(frozen=True, slots=True)
class Reference:
    """A name that no function around it assigns."""

    name: str


@dataclass(frozen=True, slots=True)
class Own:
    """The current object, or with `is_base` its part that the base class defines."""

    is_base: bool = False


@dataclass(frozen=True, slots=True)
class Field:
    owner: "Term"
    name: str


@dataclass(frozen=True, slots=True)
class Element:
    """Any one of `items`."""

    items: "Term"


@dataclass(frozen=True, slots=True)
class Listing:
    """A list, a map, or the arguments of a call."""

    items: tuple["Term", ...] = ()
    pairs: tuple[tuple[str, "Term"], ...] = ()


@dataclass(frozen=True, slots=True)
class Routine:
    """A function as a value. `key` is that of its definition in the same file."""

    key: str


@dataclass(frozen=True, slots=True)
class Invocation:
    callee: "Term"
    arguments: Listing
    name: str
    receiver_name: str = ""  # `http` in `this.http.get()`
    use: Expression | None = None  # of the callee, for the resolver of names


# None is a literal that is no string, such as null.
Term = (
    str
    | Joined
    | Either
    | IfGiven
    | Parameter
    | Reference
    | Own
    | Field
    | Element
    | Listing
    | Routine
    | Invocation
    | None
)


class Definition(NamedTuple):
    """A function, a constant or a field, reduced to what the URLs and requests of other code may rest on."""

    result: Term
    parameters: tuple[tuple[str, Term], ...] = ()  # each with its default
    calls: tuple[Invocation, ...] = ()  # those that may send a request which the caller has a part in
    holder: str = ""  # its class


class CallAt(NamedTuple):
    line: int
    call: Invocation
    holder: str


def either(options: Iterable[Term]) -> Term:
    flat = (part for each in options for part in (each.options if isinstance(each, Either) else (each,)))
    distinct = tuple(dict.fromkeys(flat))[:_MOST_OPTIONS]
    return Either(distinct) if len(distinct) > 1 else distinct[0] if distinct else UNKNOWN_PART


def route_named(name: Term) -> Term:
    return Joined((NAME_START, name, NAME_END))


def within(term: Term) -> Iterator[Term]:
    """Yield a term and all its parts."""
    ahead = [term]
    while ahead:
        yield (each := ahead.pop())
        match each:
            case str():
                pass
            case Field():
                ahead.append(each.owner)
            case Invocation():
                ahead += (each.callee, each.arguments)
            case Listing():
                ahead += each.items
                ahead += (value for _, value in each.pairs)
            case Joined():
                ahead += each.parts
            case Either():
                ahead += each.options
            case IfGiven():
                ahead += (each.given, each.otherwise)
            case Element():
                ahead.append(each.items)


def may_hold_url(term: Term) -> bool:
    """Return whether a term has a text with a slash, a route's name, or a part that is named like a URL."""
    for each in within(term):
        if isinstance(each, str):
            if "/" in each or NAME_START in each:
                return True
        elif isinstance(each, Parameter | Reference | Field) and URL_NAME.search(each.name):
            return True
    return False
