"""The seventh stage: what each member overrides. A guess reads it by name, with one lookup for all types."""

from typing import NamedTuple

from repomap.resolve.lookups import Key, group_key
from repomap.resolve.stages.outlines import Entity
from repomap.resolve.steps import Offers, Stage


class Inheritance(NamedTuple):
    overridden: tuple[Entity, ...] = ()  # members of bases and interfaces
    supertypes: tuple[Entity, ...] = ()  # of the member's own type


def inheritance_key(name: str) -> Key:
    return group_key("inheritance", name)


def _offers(path: str, members: dict[str, Inheritance]) -> Offers:
    return ((inheritance_key(name.rpartition(".")[2]), (name, each)) for name, each in members.items())


OVERRIDES = Stage("overrides", _offers)  # by qualified name
