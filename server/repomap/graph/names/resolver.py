"""The one resolver of uses: what each name in a file refers to, and how sure that is.

References, impact, context, the outline and a hit's users all ask it, through `referrers` and `referents`. Its answers
outlive a snapshot for as long as no edit changes a definition, a declared type or an import that one of them has read.
"""

from collections.abc import Mapping, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from repomap.graph.names.definitions import SymbolKey
from repomap.graph.names.file_names import Entity
from repomap.graph.names.guesses import Confidence, Guesses
from repomap.graph.names.hierarchy import Hierarchy
from repomap.graph.names.table import NameTable
from repomap.graph.names.types import Types
from repomap.graph.names.values import Value
from repomap.index.derived import Incremental
from repomap.index.links import LinkTable
from repomap.languages.uses.facts import Expression


class Meaning(NamedTuple):
    """A definition that a use may refer to."""

    entity: Entity
    confidence: Confidence
    receiver: Entity | None = None  # the declared type of the object, if it is known
    is_virtual: bool = False  # an override may run in its place

    @property
    def key(self) -> SymbolKey:
        return self.entity.path, self.entity.qualified_name


class Resolution(NamedTuple):
    meanings: tuple[Meaning, ...]
    is_open: bool  # the receiver's type is not known, so it may mean something else


Resolutions = Mapping[Expression, Resolution]


class UseResolver(Incremental):
    """Hold it with `snapshot.incremental(UseResolver)`, and only briefly: other requests wait."""

    def __init__(self) -> None:
        self.table = NameTable(lambda: self.snapshot)
        self._types = Types(self.table)
        self.hierarchy = Hierarchy(self.table, self._types)
        self._guesses = Guesses(self.table, self._types, self.hierarchy)
        self._resolved: dict[str, dict[str, Resolutions]] = {}  # by path, then by name

    def resolutions(self, path: str, name: str) -> Resolutions:
        """Return what each of the file's expressions that end in `name` refers to."""
        _ = self._links_identity
        by_name = self._resolved.setdefault(path, {})
        if name not in by_name:
            expressions = self.snapshot.uses(path).by_name.get(name, ())
            by_name[name] = {expression: self._resolve(path, expression) for expression in expressions}
        return by_name[name]

    def entity(self, key: SymbolKey, kind: str) -> Entity | None:
        _ = self._links_identity
        entities = self.table.file(key[0]).entities.get(key[1], ())
        return next((entity for entity in entities if entity.kind == kind), None)

    def offers(self, path: str, name: str) -> bool:
        """Return whether importing `name` from a file leads to a definition or a module."""
        _ = self._links_identity
        return bool(self.table.offered(path, name))

    def may_run(self, meaning: Meaning, override: Entity) -> bool:
        """Return whether a use of an overridden method can run `override`: not `super.x()`, nor a sibling's `x()`."""
        if not meaning.is_virtual or meaning.receiver is None:
            return meaning.is_virtual
        return self.hierarchy.is_subtype(self.hierarchy.owner(override), meaning.receiver)

    def update(self, changed: Set[str]) -> bool:
        for path in changed:
            self._resolved.pop(path, None)
        with self.snapshot.incremental(LinkTable) as links:
            return links.identity is self._links_identity and self.table.update(changed)

    @cached_property
    def _links_identity(self) -> object:
        """Of the links that the first answer rested on."""
        with self.snapshot.incremental(LinkTable) as links:
            return links.identity

    def _resolve(self, path: str, expression: Expression) -> Resolution:
        found, file = self._types.found(path, expression), self.table.file(path)
        meanings = {
            entity: Meaning(entity, Confidence.RESOLVED, receiver and receiver.entity, _is_virtual(receiver, entity))
            for entity, receiver, _ in found
            if entity.name and entity.kind != "field"
        }
        if expression[0] == "name" and not found:
            guesses = self._guesses.of_bare_name(file, expression[1], expression[3])
            return Resolution(tuple(Meaning(*guess, is_virtual=True) for guess in guesses), False)
        if expression[0] != "member":
            return Resolution(tuple(meanings.values()), False)

        _, owner, name, role, hint = expression
        others = self._types.unanswered(path, owner, found)
        for receiver in others:
            for entity, confidence in self._guesses.of_member(file, receiver, name, role, hint or _last_name(owner)):
                is_better = entity not in meanings or confidence > meanings[entity].confidence
                if is_better and (confidence > Confidence.POSSIBLE or not found):
                    meanings[entity] = Meaning(entity, confidence, is_virtual=True)
        return Resolution(tuple(meanings.values()), any(receiver.kind != "external" for receiver in others))


def _is_virtual(receiver: Value | None, member: Entity) -> bool:
    if receiver is None or receiver.entity is None:
        return False
    return receiver.kind == "instance" or (receiver.kind == "definition" and receiver.entity.kind == "interface")


def _last_name(expression: Sequence[object]) -> str:
    """Return the name by which the code knows a value: `session` for `self.session` or `get_session()`."""
    while expression[0] in ("call", "await") and isinstance(expression[1], tuple):
        expression = expression[1]
    return str(expression[2] if expression[0] == "member" else expression[1] if expression[0] == "name" else "")
