"""Nodes that say more than the plain node from which they derive. A reader may take each for the plain one."""

from dataclasses import dataclass

from repomap.languages.neutral.nodes import Block, Conditional, Loop, Node


@dataclass(slots=True)
class OnFlag(Conditional):
    """An `if` whose condition is one name, or its negation."""

    flag: str
    if_set: Node
    if_unset: Node


@dataclass(slots=True)
class Subscript(Block):
    """`owner[key]`, with a key that is computed."""

    owner: Node
    key: Node


@dataclass(slots=True)
class KeyedLoop(Loop):
    """A loop that names each item's key too, as Go's `for key, item := range items` does."""

    key: Node
