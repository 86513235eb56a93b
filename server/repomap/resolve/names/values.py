"""What an expression can be known to hold, and what the standard containers give."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from repomap.languages import standard_names
from repomap.languages.uses.facts import FUNCTION
from repomap.resolve.stages.outlines import Entity

SELF = "(self)"  # in a substitution: the object on which a member was looked up
OBJECT = "object"  # the kind of entity that is no definition, but has members: see `languages/uses/objects.py`
VALUE_KINDS = ("variable", "constant", "property", "field")
_DEEPEST_ARGUMENTS = 6

Kind = Literal[
    "definition",  # a module, a type or a function itself
    "instance",  # of a type in the workspace
    "super",  # an instance, seen from its bases
    "external",  # of a type outside the workspace, whose arguments may lie inside
    "opaque",  # came out of external code, and so is probably external
    "variable",  # of a type parameter; its argument is the bound
    "union",  # one of its arguments, as the element of a list of classes is
    "unknown",
]


class Value(NamedTuple):
    kind: Kind
    entity: Entity | None = None
    name: str = ""  # of an external type or a type parameter; SELF for the current object
    arguments: tuple["Value", ...] = ()
    labels: tuple[str, ...] = ()  # one for each argument: a record's fields, or a function's type parameters


class Found(NamedTuple):
    """A definition that an expression names."""

    entity: Entity
    receiver: Value | None = None  # the object on which it was looked up
    owner: Value | None = None  # the type in the receiver's lineage that has it


UNKNOWN_VALUE, OPAQUE = Value("unknown"), Value("opaque")


def is_object(value: Value) -> bool:
    return value.entity is not None and value.entity.kind == OBJECT


def substituted(value: Value, substitution: Mapping[str, Value], depth: int = 0) -> Value:
    """Return `value` with its type parameters, and the current object, replaced."""
    if value.name in substitution and value.kind in ("variable", "instance"):
        return substitution[value.name]
    if not value.arguments or value.kind == "variable":
        return value
    if depth > _DEEPEST_ARGUMENTS:
        return value._replace(arguments=(), labels=())
    return value._replace(arguments=tuple(substituted(each, substitution, depth + 1) for each in value.arguments))


def external(name: str, *arguments: Value) -> Value:
    return Value("external", None, name, arguments)


def external_element(container: Value) -> Value:
    """Return what an external container holds: the values of a map, and else its first argument."""
    name = container.name.lower()
    is_map = any(word in name for word in ("map", "dict", "entry", "pair", "record"))
    return container.arguments[-1 if is_map else 0] if container.arguments else OPAQUE


def external_member(owner: Value, name: str, role: int) -> Value:
    """Return the value of a member of an external type. A method is a function that gives its result."""
    if name in owner.labels:
        return owner.arguments[owner.labels.index(name)]
    folded = standard_names.folded(name)
    if name == "new" and owner.name[:1].isupper():
        result = owner
    elif not owner.arguments:
        result = OPAQUE
    elif name.isdigit():
        result = owner.arguments[int(name)] if int(name) < len(owner.arguments) else OPAQUE
    elif folded in standard_names.ELEMENT_GETTERS:
        result = external_element(owner)
    elif folded in standard_names.ELEMENT_KEEPERS:
        result = owner if folded in ("clone", "copy", "configureawait") else external("list", external_element(owner))
    elif folded in standard_names.PAIR_GETTERS:
        result = external("list", external("tuple", *owner.arguments))
    elif folded == "enumerate":
        result = external("list", external("tuple", OPAQUE, external_element(owner)))
    else:
        result = OPAQUE
    return external("function", result) if role >= FUNCTION else result
