"""Which types derive from which, and which methods override which."""

from collections.abc import Set

from repomap.languages.model import CALLABLE_KINDS
from repomap.resolve.names.table import NameTable
from repomap.resolve.names.types import Types
from repomap.resolve.stages.outlines import Entity
from repomap.resolve.stages.overrides import Inheritance


class Hierarchy:
    def __init__(self, table: NameTable, types: Types) -> None:
        self._table, self._types = table, types
        self._implements: dict[tuple[Entity, Entity], bool] = {}

    def owner(self, member: Entity) -> Entity:
        return self._types.type_named(member.path, member.holder)

    def supertypes(self, entity: Entity) -> Set[Entity]:
        """Return the declared bases of a type, direct or not, as far as the workspace defines them."""
        return {base.entity for base in self._types.lineage(entity) if base.entity} if entity.name else set()

    def external_bases(self, entity: Entity) -> list[str]:
        """Return the names of a type's bases outside the workspace, direct or not; "" for one that has none."""
        return [base.name for base in self._types.lineage(entity) if base.entity is None]

    def inheritance(self, member: Entity) -> Inheritance:
        """Return the members of bases and interfaces that a member overrides or implements, and its type's bases."""
        rules, owner = self._table.file(member.path).rules, self.owner(member)
        if rules.structural_interfaces:
            declared = self._table.lookups.shared(_declared_by_interfaces, self._table, member.name, rules.family)
            others = (each for each in declared if each != member and member.kind == "method")
            implemented = tuple(each for each in others if self._has_methods_of(owner, self.owner(each)))
            return Inheritance(implemented, tuple(map(self.owner, implemented)))
        bases = self.supertypes(owner)
        if owner.path != member.path or owner.kind == "impl":  # its own block may name a trait for an external type
            bases = {*bases, *self.supertypes(Entity(member.path, member.holder, owner.name, "impl"))}
        may_override = member.kind in ("method", "property", "function")
        same_name = {each for base in bases if may_override for each in self._types.own_members(base, member.name)}
        overridden = (each for each in same_name if each.kind in CALLABLE_KINDS or not rules.separate_namespaces)
        return Inheritance(tuple(sorted(set(overridden) - {member})), tuple(sorted(bases)))

    def _has_methods_of(self, entity: Entity, interface: Entity) -> bool:
        if (entity, interface) not in self._implements:
            owners = [entity, *self.supertypes(entity)]
            self._implements[entity, interface] = all(
                any(self._types.own_members(owner, name) for owner in owners)
                for each in (interface, *self.supertypes(interface))
                for name in self._method_names(each)
            )
        return self._implements[entity, interface]

    def _method_names(self, interface: Entity) -> list[str]:
        groups = self._table.file(interface.path).entities.values()
        return [group[0].name for group in groups if group[0].holder == interface.qualified_name]


def _declared_by_interfaces(table: NameTable, name: str, family: str) -> list[Entity]:
    methods = (each for each in table.named_by_family(name).get(family, ()) if each.kind == "method")
    return [each for each in methods if ("abstract", each.qualified_name) in table.file(each.path).marks]
