"""The one resolver of uses: what each name in a file refers to, and how sure that is."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.frameworks import hooks
from repomap.languages.model import TYPE_KINDS
from repomap.languages.uses.facts import FUNCTION, Expression
from repomap.resolve.edges import Confidence
from repomap.resolve.names.candidates import Candidates
from repomap.resolve.names.guesses import Guesses
from repomap.resolve.names.hierarchy import Hierarchy
from repomap.resolve.names.table import NameTable
from repomap.resolve.names.types import Types
from repomap.resolve.names.values import Value
from repomap.resolve.project import SnapshotProject
from repomap.resolve.stages.outlines import Entity
from repomap.resolve.stages.overrides import Inheritance


class Meaning(NamedTuple):
    """A definition that a use may refer to."""

    entity: Entity
    confidence: Confidence
    receiver: Entity | None = None  # the object's type, if an override in a type derived from it may run instead


class Resolution(NamedTuple):
    meanings: tuple[Meaning, ...]
    is_open: bool  # the name, or its receiver's type, is not known, so it may mean something else


class UseResolver:
    """The tables that all files of one update share."""

    def __init__(self, project: SnapshotProject) -> None:
        self.table = NameTable(project)
        self._candidates: dict[tuple[str, str], Candidates] = {}

    def of_file(self, path: str) -> "FileResolver":
        return FileResolver(self.table, path, self._candidates)

    def inheritance_in(self, path: str) -> dict[str, Inheritance]:
        """Return what each member in a file inherits, by its qualified name."""
        hierarchy = Hierarchy(self.table, Types(self.table))
        members = (group[0] for group in self.table.file(path).entities.values() if group[0].holder)
        found = {each.qualified_name: hierarchy.inheritance(each) for each in members if each.kind not in TYPE_KINDS}
        return {name: inheritance for name, inheritance in found.items() if inheritance.supertypes}


class FileResolver:
    def __init__(self, table: NameTable, path: str, candidates: dict[tuple[str, str], Candidates]) -> None:
        self.table, self.file, self._types = table, table.file(path), Types(table)
        self.hierarchy = Hierarchy(table, self._types)
        self._guesses = Guesses(table, self._types, self.file, candidates)

    def resolve(self, expression: Expression) -> Resolution:
        path = self.file.path
        found = self._types.found(path, expression)
        meanings = {
            entity: Meaning(entity, Confidence.RESOLVED, self._dispatching(receiver, entity))
            for entity, receiver, _ in found
            if entity.name and entity.kind != "field"
        }
        if expression[0] == "name" and not found:
            guesses = self._guesses.of_bare_name(expression[1], expression[3])
            return Resolution(tuple(self._guessed(*each) for each in guesses), expression[1] not in self.file.bindings)
        if expression[0] != "member":
            return Resolution(tuple(meanings.values()), False)

        _, owner, name, role, hint = expression
        if not found and hooks.holds_settings(hint or _last_name(owner)) and (settings := self.settings_named(name)):
            return Resolution(settings, False)
        others = self._types.unanswered(path, owner, found)
        if not found and (of_record := self._guesses.of_record(owner, name)):
            return Resolution(tuple(self._guessed(*each) for each in of_record), False)
        for receiver in others:
            for entity, confidence in self._guesses.of_member(receiver, name, role, hint or _last_name(owner)):
                is_better = entity not in meanings or confidence > meanings[entity].confidence
                if is_better and (confidence > Confidence.POSSIBLE or not found):
                    meanings[entity] = self._guessed(entity, confidence)
        return Resolution(tuple(meanings.values()), any(receiver.kind != "external" for receiver in others))

    def constructors(self, expression: Expression, meanings: Sequence[Meaning]) -> Iterator[Meaning]:
        """Yield the constructors that a call runs without spelling their names."""
        rules = self.file.rules
        if rules.named_constructors:
            return
        made = [(entity, confidence) for entity, confidence, _ in meanings if entity.kind in TYPE_KINDS]
        if not meanings and expression[0] == "member" and expression[2] == rules.constructor_call:
            owners = self._types.receivers(self.file.path, expression[1]) if expression[3] >= FUNCTION else ()
            made = [(each.entity, Confidence.RESOLVED) for each in owners if each.entity and each.entity.name]
        for entity, confidence in made:
            yield from (Meaning(each, confidence) for each in self._types.constructors(entity))

    def settings_named(self, name: str) -> tuple[Meaning, ...]:
        """Return the constants of settings modules that a framework's object of settings offers under a name."""
        named = self.table.named(name, self.file.rules) if name.isupper() else ()
        found = [each for each in named if not each.holder and hooks.is_settings_module(each.path)]
        confidence = Confidence.RESOLVED if len(found) == 1 else Confidence.LIKELY  # one module is in force
        return tuple(Meaning(each, confidence) for each in found)

    def _guessed(self, entity: Entity, confidence: Confidence) -> Meaning:
        return Meaning(entity, confidence, self.hierarchy.owner(entity) if entity.holder else None)

    def _dispatching(self, receiver: Value | None, member: Entity) -> Entity | None:
        if receiver is None or receiver.entity is None:
            return None
        if receiver.kind != "instance" and (receiver.kind, receiver.entity.kind) != ("definition", "interface"):
            return None
        return self.hierarchy.owner(member) if self.file.rules.structural_interfaces else receiver.entity


def _last_name(expression: Sequence[object]) -> str:
    """Return the name by which the code knows a value: `session` for `self.session` or `get_session()`."""
    while expression[0] in ("call", "await") and isinstance(expression[1], tuple):
        expression = expression[1]
    return str(expression[2] if expression[0] == "member" else expression[1] if expression[0] == "name" else "")
