"""Match a member by its name, where the type of its receiver is not known or does not have it."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import cached_property

from repomap.index.terms import parts
from repomap.languages import standard_names
from repomap.languages.model import CALLABLE_KINDS
from repomap.languages.uses.facts import FUNCTION, TYPE, VALUE, Expression
from repomap.languages.workspace import folder_of
from repomap.resolve.edges import Confidence
from repomap.resolve.names.candidates import Candidates, is_common
from repomap.resolve.names.file_names import FileNames
from repomap.resolve.names.hierarchy import Hierarchy
from repomap.resolve.names.table import NameTable
from repomap.resolve.names.types import Types
from repomap.resolve.names.values import OPAQUE, SELF, Value
from repomap.resolve.stages.outlines import Entity
from repomap.resolve.stages.overrides import inheritance_key

_MOST_GUESSES = 20  # a use that more unrelated members suit is left unresolved
_MOST_LIKELY = 2  # of more members that suit one receiver, each is only possible

_ONE_RECORD = re.compile(r"(?:create|earliest|find(?:by|first|one|unique)?|first|get|last|latest|one)(?:or\w+)?")

Guess = tuple[Entity, Confidence]


class Guesses:
    """The guesses of one file. All files share `candidates`, by name and family."""

    def __init__(
        self, table: NameTable, types: Types, file: FileNames, candidates: dict[tuple[str, str], Candidates]
    ) -> None:
        self._table, self._types, self._file, self._candidates = table, types, file, candidates
        self._hierarchy = Hierarchy(table, types)

    def of_member(self, receiver: Value, name: str, role: int, hint: str) -> Iterator[Guess]:
        """Yield what `receiver.name` may be. `hint` is the name under which the code knows the receiver."""
        file, key = self._file, (name, self._file.rules.family)
        if role == TYPE or not self._table.named(name, file.rules):
            return
        self._table.lookups.noted.add(inheritance_key(name))
        if key not in self._candidates:
            self._candidates[key] = Candidates(self._table, name, file.rules)
        candidates = self._candidates[key]
        guesses = (*self._by_receiver(receiver, candidates, hint), *self._extensions(receiver, candidates))
        for entity, confidence in guesses:
            home = self._table.file(entity.path)
            is_hidden = ("local", entity.qualified_name) in home.marks and not home.rules.locals_escape
            is_wrong_kind = file.rules.separate_namespaces and (entity.kind in CALLABLE_KINDS) != (role >= FUNCTION)
            if entity.path == file.path or not (is_hidden or (home.is_test and not file.is_test)):
                yield from () if is_wrong_kind else [(entity, confidence)]

    def of_bare_name(self, name: str, role: int) -> Iterator[Guess]:
        """Yield what a name may be that no scope has: a member of a mixin, or of an implicit receiver."""
        if self._file.rules.implicit_receiver and self._file.rules.loose_members and role != VALUE:
            yield from self.of_member(OPAQUE, name, role, "")

    def of_record(self, owner: Expression, name: str) -> list[Guess]:
        """Return the member of a model that a query on that model has returned, as in `Order.objects.get().save()`."""
        for part in _parts_of_query(owner) if self._table.named(name, self._file.rules) else ():
            for value in self._types.values(self._file.path, part):
                if value.kind == "definition" and value.entity and self._hierarchy.external_bases(value.entity):
                    types = (each.entity for each in (value, *self._types.lineage(value.entity)) if each.entity)
                    members = next(filter(None, (self._types.own_members(each, name) for each in types)), [])
                    return [(each, Confidence.LIKELY) for each in members if each.kind != "field"]
        return []

    def _by_receiver(self, receiver: Value, candidates: Candidates, hint: str) -> Iterator[Guess]:
        is_loose = self._file.rules.loose_members
        if receiver.kind == "unknown":
            yield from self._on_unknown(candidates, hint)
        elif receiver.kind == "opaque":
            yield from self._on_opaque(candidates, hint)
        elif not receiver.entity:
            yield from _guessed(self._overriding_in_library(receiver, candidates))
        elif is_loose and receiver.kind == "instance" and (derived := candidates.by_supertype.get(receiver.entity)):
            yield from _guessed(derived, Confidence.LIKELY)  # a test may have narrowed the receiver's type
        elif is_loose or receiver.entity.kind == "impl":
            is_open = receiver.name == SELF or not receiver.entity.name
            has_external_base = bool(self._hierarchy.external_bases(receiver.entity))
            if is_open and not has_external_base:  # a mixin expects the member of the class that it is mixed into
                yield from self._on_unknown(candidates, hint)
            elif candidates.is_distinctive:
                for entity in candidates.only:  # a library's base class is a likelier home than an unrelated class
                    if not (has_external_base and self._hierarchy.owner(entity).kind == "class"):
                        yield entity, Confidence.LIKELY

    def _on_unknown(self, candidates: Candidates, hint: str) -> Iterator[Guess]:
        if candidates.is_distinctive:
            yield from _guessed(candidates.only, Confidence.LIKELY)
        is_rare, seen = not is_common(candidates.name), candidates.seen_in(self._visible)
        if hinted := seen.named_like(hint):
            yield from _guessed(hinted, Confidence.LIKELY if len(hinted) <= _MOST_LIKELY else Confidence.POSSIBLE)
            return
        # Where types are declared, one that is not known is mostly a library's, and so is its `toString`.
        for entity, confidence in _guessed(seen.roots if is_rare or self._file.rules.loose_members else ()):
            yield entity, Confidence.LIKELY if is_rare and entity in candidates.only else confidence
        if is_rare and not seen.all:
            hinted = candidates.named_like(hint)
            is_telling = len(hinted) == 1 and (
                len(parts(candidates.name)) > 1 or parts(hint) == parts(hinted[0].holder)
            )
            yield from _guessed(hinted or candidates.only, Confidence.LIKELY if is_telling else Confidence.POSSIBLE)
        yield from _guessed(candidates.few)

    def _on_opaque(self, candidates: Candidates, hint: str) -> Iterator[Guess]:
        """What came out of a library is mostly the library's, so one word, as in `logger.info`, says little."""
        if hinted := candidates.seen_in(self._visible).named_like(hint):
            yield from _guessed(hinted, Confidence.LIKELY)
        elif candidates.is_distinctive:
            yield from _guessed(candidates.only, Confidence.LIKELY)
        elif not is_common(candidates.name):
            yield from _guessed([each for each in candidates.only if self._place_of(each.path) in self._visible])
            yield from _guessed(candidates.few)

    def _overriding_in_library(self, receiver: Value, candidates: Candidates) -> Sequence[Entity]:
        """Return the members of classes that derive from the receiver's type, which is a library's."""
        if receiver.kind != "external" or not receiver.name or is_common(candidates.name):
            return ()
        return self._table.lookups.shared(_by_library_base, self._table, candidates).get(receiver.name, ())

    @cached_property
    def _visible(self) -> Set[str]:
        return set(map(self._place_of, self._table.visible_from(self._file.path)))

    def _place_of(self, path: str) -> str:
        return folder_of(path) if self._file.rules.package_is_folder else path

    def _extensions(self, receiver: Value, candidates: Candidates) -> Iterator[Guess]:
        """Yield the functions that are declared elsewhere than the receiver's type, and called as its members."""
        rules = self._file.rules
        if not (rules.open_types or rules.overloads) or rules.package_is_folder:
            return
        for entity in candidates.by_holder.get(receiver.name, ()) if receiver.kind == "external" else ():
            if receiver.name and self._hierarchy.owner(entity).kind == "impl":
                yield entity, Confidence.RESOLVED
        fitting = [(each, sureness) for each in candidates.extensions if (sureness := self._fit(each, receiver))]
        yield from fitting if len(fitting) <= _MOST_GUESSES else ()

    def _fit(self, extension: Entity, receiver: Value) -> Confidence | None:
        """Return how well the receiver suits the function's first parameter, or None if it does not."""
        signatures = self._table.file(extension.path).signatures.get(extension.qualified_name, ())
        firsts = [each[3][0] for each in signatures if each[3] and extension.holder]
        wanted = [value for each in firsts for value in self._types.receivers(extension.path, each)]
        if receiver.entity:
            types = {receiver.entity, *self._hierarchy.supertypes(receiver.entity)}
            if any(value.entity in types for value in wanted):
                return Confidence.RESOLVED
        if receiver.kind not in ("unknown", "opaque") and wanted and all(value.entity for value in wanted):
            return None
        is_same = receiver.kind == "external" and any(value.name == receiver.name for value in wanted)
        return Confidence.LIKELY if is_same or not is_common(extension.name) else None


def _parts_of_query(result: Expression) -> Iterator[Expression]:
    """Yield ever shorter starts of a chain that ends by taking one record, as long as they take none themselves."""
    while result[0] == "await":
        result = result[1]
    if result[0] == "call" and _takes_one(result[1]):
        result = result[1]
    elif result[0] != "element":
        return
    while not _takes_one(result := result[1]):
        yield result
        if result[0] not in ("call", "member", "await"):
            return


def _takes_one(callee: Expression) -> bool:
    return callee[0] == "member" and bool(_ONE_RECORD.fullmatch(standard_names.folded(callee[2])))


def _by_library_base(table: NameTable, candidates: Candidates) -> dict[str, list[Entity]]:
    hierarchy, by_base = Hierarchy(table, Types(table)), dict[str, list[Entity]]()
    for member in candidates.all:
        for base in hierarchy.external_bases(hierarchy.owner(member)):
            by_base.setdefault(base, []).append(member)
    return by_base


def _guessed(members: Sequence[Entity], confidence: Confidence = Confidence.POSSIBLE) -> list[Guess]:
    return [(member, confidence) for member in members] if len(members) <= _MOST_GUESSES else []
