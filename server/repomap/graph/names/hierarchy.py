"""Which types derive from which, and which methods override which."""

from collections.abc import Sequence, Set

from repomap.graph.names.file_names import Entity
from repomap.graph.names.table import NameTable
from repomap.graph.names.types import Types
from repomap.languages.model import CALLABLE_KINDS


class Hierarchy:
    def __init__(self, table: NameTable, types: Types) -> None:
        self._table, self._types = table, types
        self._overridden: dict[Entity, list[Entity]] = {}
        self._implements: dict[tuple[Entity, Entity], bool] = {}

    def owner(self, member: Entity) -> Entity:
        return self._types.type_named(member.path, member.holder)

    def supertypes(self, entity: Entity) -> Set[Entity]:
        """Return the declared bases of a type, direct or not, as far as the workspace defines them."""
        return {base.entity for base in self._types.lineage(entity) if base.entity} if entity.name else set()

    def external_bases(self, entity: Entity) -> list[str]:
        """Return the names of a type's bases outside the workspace, direct or not; "" for one that has none."""
        return [base.name for base in self._types.lineage(entity) if base.entity is None]

    def is_subtype(self, entity: Entity, base: Entity) -> bool:
        """Return whether a value of the type `base` can be an `entity`."""
        if self._table.file(entity.path).rules.structural_interfaces:
            return entity == base or (base.kind == "interface" and self._has_methods_of(entity, base))
        return (entity[1:] == base[1:] and entity.path == base.path) or base in self.supertypes(entity)

    def overridden(self, method: Entity) -> Sequence[Entity]:
        """Return the members of bases and interfaces that a method overrides or implements."""
        if method not in self._overridden:
            is_member = bool(method.holder) and method.kind in ("method", "property", "function")
            self._overridden[method] = sorted(self._inherited(method) - {method}) if is_member else []
        return self._overridden[method]

    def _inherited(self, method: Entity) -> set[Entity]:
        rules, owner = self._table.file(method.path).rules, self.owner(method)
        if rules.structural_interfaces:
            others = (each for each in self._table.named(method.name, rules) if each.kind == "method")
            return {each for each in others if method.kind == "method" and self.is_subtype(owner, self.owner(each))}
        bases = self.supertypes(owner)
        if owner.path != method.path or owner.kind == "impl":  # its own block may name a trait for an external type
            bases = {*bases, *self.supertypes(Entity(method.path, method.holder, owner.name, "impl"))}
        members = {member for base in bases for member in self._types.own_members(base, method.name)}
        return {each for each in members if each.kind in CALLABLE_KINDS or not rules.separate_namespaces}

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
