"""Objects whose members no type declares: literals, and what a library or a code generator makes."""

from collections.abc import Iterable, Mapping

from repomap.languages.uses.facts import Expression
from repomap.languages.uses.walker import Walker


def new_object(walker: Walker) -> Expression:
    """Return an object without members. It is numbered within its definition, so edits elsewhere do not rename it."""
    holder = walker.context.holder
    walker.object_counts[holder] += 1
    return walker.make("object", f"{holder}.({walker.object_counts[holder]})")


def add_members(
    walker: Walker, made: Expression, members: Mapping[str, Expression], bases: Iterable[Expression] = ()
) -> Expression:
    """Give an object its members, and those of the values in `bases`. Return the object."""
    walker.declarations.types.update({f"{made[1]}.{name}": (value,) for name, value in members.items()})
    if bases := tuple(bases):
        walker.declarations.bases[made[1]] = bases
    return made


def returning(walker: Walker, result: Expression) -> Expression:
    return walker.make("builtin", "function", (), result)
