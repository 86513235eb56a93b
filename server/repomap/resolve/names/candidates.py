"""The definitions of one name, indexed so that a guess takes no longer among a thousand of them than among ten."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from repomap.index.terms import parts
from repomap.languages import standard_names
from repomap.languages.model import TYPE_KINDS
from repomap.languages.rules import Rules
from repomap.languages.workspace import folder_of
from repomap.resolve.names.table import NameTable
from repomap.resolve.stages.outlines import Entity
from repomap.resolve.stages.overrides import OVERRIDES, Inheritance

_SHORTEST_ABBREVIATION = 4
_FEW = 3

_words = lru_cache(10_000)(parts)


def is_common(name: str) -> bool:
    return standard_names.folded(name) in standard_names.COMMON


class Members:
    """Some members of one name."""

    def __init__(self, table: NameTable, members: Sequence[Entity]) -> None:
        self._table, self.all = table, members
        self._named_like: dict[str, Sequence[Entity]] = {}

    @cached_property
    def roots(self) -> Sequence[Entity]:
        """Those that override none of the others. A call of one counts for its overrides too."""
        if len(among := set(self.all)) < 2:
            return self.all
        return [each for each in self.all if among.isdisjoint(self._inheritance(each).overridden)] or self.all

    def named_like(self, receiver: str) -> Sequence[Entity]:
        """Return the roots among those whose type a receiver is named like, as `store` is like Storage."""
        if receiver not in self._named_like:
            words = _words(receiver)
            similar = self._by_start_of_type.get(words[-1][:_SHORTEST_ABBREVIATION], ()) if words else ()
            self._named_like[receiver] = Members(self._table, [e for e in similar if _is_named_like(words, e)]).roots
        return self._named_like[receiver]

    @cached_property
    def by_supertype(self) -> dict[Entity, list[Entity]]:
        by_supertype: dict[Entity, list[Entity]] = {}
        for member in self.all:
            for base in self._inheritance(member).supertypes:
                by_supertype.setdefault(base, []).append(member)
        return by_supertype

    @cached_property
    def _by_start_of_type(self) -> dict[str, list[Entity]]:
        by_start: dict[str, list[Entity]] = {}
        for member in self.all:
            for last in _words_of_type(member)[-1:]:
                by_start.setdefault(last[:_SHORTEST_ABBREVIATION], []).append(member)
        return by_start

    def _inheritance(self, member: Entity) -> Inheritance:
        return (self._table.project.result(OVERRIDES, member.path) or {}).get(member.qualified_name, Inheritance())


class Candidates(Members):
    """All members of one name in a family of languages. Whoever reads it notes the name, and its inheritance."""

    def __init__(self, table: NameTable, name: str, rules: Rules) -> None:
        self.name, self._named, self._rules = name, table.named(name, rules), rules
        members = (each for each in self._named if each.kind not in (*TYPE_KINDS, "module", "macro"))
        super().__init__(table, [each for each in members if each.holder or each.kind == "method"])
        self._seen: dict[tuple[str, ...], Members] = {}

    @cached_property
    def only(self) -> Sequence[Entity]:
        """The one member that has the name, not counting overrides and tests' doubles."""
        is_alone = len({each.qualified_name for each in self._shipped.all}) == 1
        roots = self._shipped.all if is_alone else self._shipped.roots
        is_one = len({each[:2] for each in roots}) == 1 or (is_alone and self._rules.shared_namespace)
        return roots if is_one else ()

    @cached_property
    def is_distinctive(self) -> bool:
        return len(parts(self.name)) > 1 and not is_common(self.name) and bool(self.only)

    @cached_property
    def few(self) -> Sequence[Entity]:
        """The members that share a telling name, if they are so few that a call of it is probably of one of them."""
        is_telling = self._rules.loose_members and len(parts(self.name)) > 1 and not is_common(self.name)
        return self._shipped.roots if is_telling and len(self._shipped.roots) <= _FEW else ()

    @cached_property
    def _shipped(self) -> Members:
        files = self._table.project.snapshot.files
        return Members(self._table, [each for each in self.all if files[each.path].role != "test"] or self.all)

    @cached_property
    def extensions(self) -> list[Entity]:
        return [each for each in self._named if ("extension", each.qualified_name) in self._table.file(each.path).marks]

    @cached_property
    def by_holder(self) -> dict[str, list[Entity]]:
        return _grouped((each.holder, each) for each in self._named)

    def seen_in(self, places: Iterable[str]) -> Members:
        """Return those in some files, or in some folders where a folder is a package."""
        holding = tuple(sorted(self._by_place.keys() & places))
        if holding not in self._seen:
            self._seen[holding] = Members(self._table, [each for place in holding for each in self._by_place[place]])
        return self._seen[holding]

    @cached_property
    def _by_place(self) -> dict[str, list[Entity]]:
        return _grouped((folder_of(e.path) if self._rules.package_is_folder else e.path, e) for e in self.all)


def _grouped(pairs: Iterable[tuple[str, Entity]]) -> dict[str, list[Entity]]:
    groups: dict[str, list[Entity]] = {}
    for key, entity in pairs:
        groups.setdefault(key, []).append(entity)
    return groups


def _words_of_type(member: Entity) -> Sequence[str]:
    return _words(member.holder.rpartition(".")[2])


def _is_named_like(words: Sequence[str], member: Entity) -> bool:
    owner = _words_of_type(member)
    if is_common(member.name):  # a `reader` with a Read is rarely the GridReader
        return words[-len(owner) :] == owner
    size = max(_SHORTEST_ABBREVIATION, len(words[-1]) - 1)
    return words[-1] == owner[-1] or (len(words[-1]) >= size and words[-1][:size] == owner[-1][:size])
