"""Match a member by its name, where the type of its receiver is not known or does not have it."""

import enum
from collections.abc import Iterator, Sequence
from functools import lru_cache

from repomap.graph.names.file_names import Entity, FileNames
from repomap.graph.names.hierarchy import Hierarchy
from repomap.graph.names.table import NameTable
from repomap.graph.names.types import Types
from repomap.graph.names.values import SELF, Value
from repomap.index.terms import parts
from repomap.languages import standard_names
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS
from repomap.languages.uses.facts import FUNCTION, TYPE, VALUE
from repomap.languages.workspace import folder_of

MOST_CANDIDATES = 20  # more definitions of one name are not compared with each other
_MOST_LIKELY = 2  # of more members that suit one receiver, each is only possible
_SHORTEST_ABBREVIATION = 4


class Confidence(enum.IntEnum):
    POSSIBLE = 1  # the receiver's type is not known, and the file sees the member's, or no other has the name
    LIKELY = 2  # besides, the receiver is named like the type, or the name is distinctive
    RESOLVED = 3  # scopes, imports and declared types lead to the definition
    CONFIRMED = 4  # by jedi


Guess = tuple[Entity, Confidence]


def is_common(name: str) -> bool:
    return standard_names.folded(name) in standard_names.COMMON


class Guesses:
    def __init__(self, table: NameTable, types: Types, hierarchy: Hierarchy) -> None:
        self._table, self._types, self._hierarchy = table, types, hierarchy
        self._candidates: dict[tuple[str, str], _Candidates] = {}

    def of_member(self, file: FileNames, receiver: Value, name: str, role: int, hint: str) -> Iterator[Guess]:
        """Yield what `receiver.name` may be. `hint` is the name under which the code knows the receiver."""
        if role == TYPE or not self._table.named(name, file.rules):
            return
        key = (name, file.rules.family)
        candidates = self._candidates.get(key) or self._candidates.setdefault(key, self._gather(file, name))
        guesses = self._by_receiver(file, receiver, candidates, hint)
        for entity, confidence in (*guesses, *self._extensions(file, receiver, candidates)):
            home = self._table.file(entity.path)
            is_hidden = ("local", entity.qualified_name) in home.marks and not home.rules.locals_escape
            is_wrong_kind = file.rules.separate_namespaces and (entity.kind in CALLABLE_KINDS) != (role >= FUNCTION)
            if entity.path == file.path or not (is_hidden or (home.is_test and not file.is_test)):
                yield from () if is_wrong_kind else [(entity, confidence)]

    def of_bare_name(self, file: FileNames, name: str, role: int) -> Iterator[Guess]:
        """Yield what a name may be that no scope has: a member of a mixin, or of an implicit receiver."""
        if file.rules.implicit_receiver and file.rules.loose_members and role != VALUE:
            yield from self.of_member(file, Value("opaque"), name, role, "")

    def _gather(self, file: FileNames, name: str) -> "_Candidates":
        named = self._table.named(name, file.rules)
        members = [each for each in named if each.kind not in (*TYPE_KINDS, "module", "macro")]
        members = [each for each in members if each.holder or each.kind == "method"]
        files = self._table.snapshot().files
        shipped = [each for each in members if files[each.path].role != "test"] or members
        roots = None
        if len(shipped) <= MOST_CANDIDATES:
            is_alone = len({each.qualified_name for each in shipped}) == 1
            roots = shipped if is_alone else self._without_overrides(shipped)
            is_one = len({(e.path, e.qualified_name) for e in roots}) == 1 or (is_alone and file.rules.shared_namespace)
            roots = roots if is_one else None
        return _Candidates(name, named, members, roots or [])

    def _by_receiver(self, file: FileNames, receiver: Value, candidates: "_Candidates", hint: str) -> Iterator[Guess]:
        if receiver.kind == "unknown":
            yield from self._on_unknown(file, candidates, hint)
        elif receiver.kind == "opaque":
            yield from self._on_opaque(file, candidates, hint)
        elif receiver.entity and (derived := self._of_subtypes(file, receiver, candidates)):
            yield from ((entity, Confidence.LIKELY) for entity in derived)
        elif receiver.entity and (file.rules.loose_members or receiver.entity.kind == "impl"):
            is_open = receiver.name == SELF or not receiver.entity.name
            has_external_base = bool(self._hierarchy.external_bases(receiver.entity))
            if is_open and not has_external_base:  # a mixin expects the member of the class that it is mixed into
                yield from self._on_unknown(file, candidates, hint)
            elif candidates.is_distinctive:
                for entity in candidates.only:  # a library's base class is a likelier home than an unrelated class
                    if not (has_external_base and self._hierarchy.owner(entity).kind == "class"):
                        yield entity, Confidence.LIKELY

    def _on_unknown(self, file: FileNames, candidates: "_Candidates", hint: str) -> Iterator[Guess]:
        if candidates.is_distinctive:
            yield from ((entity, Confidence.LIKELY) for entity in candidates.only)
        name, is_rare = candidates.name, not is_common(candidates.name)
        seen = self._seen(file, candidates)
        if hinted := self._without_overrides([each for each in seen if _is_named_like(hint, each)]):
            confidence = Confidence.LIKELY if len(hinted) <= _MOST_LIKELY else Confidence.POSSIBLE
            yield from ((entity, confidence) for entity in hinted)
            return
        # Where types are declared, one that is not known is mostly a library's, and so is its `toString`.
        for entity in self._without_overrides(seen) if is_rare or file.rules.loose_members else ():
            yield entity, Confidence.LIKELY if is_rare and entity in candidates.only else Confidence.POSSIBLE
        if is_rare and not seen and len(candidates.members) <= MOST_CANDIDATES:
            hinted = [each for each in candidates.members if _is_named_like(hint, each)]
            is_telling = len(hinted) == 1 and len(parts(name)) > 1
            for entity in hinted or candidates.only:
                yield entity, Confidence.LIKELY if is_telling else Confidence.POSSIBLE

    def _on_opaque(self, file: FileNames, candidates: "_Candidates", hint: str) -> Iterator[Guess]:
        seen = self._seen(file, candidates)
        hinted = self._without_overrides([each for each in seen if _is_named_like(hint, each)])
        rare = [each for each in candidates.only if candidates.is_distinctive or each in seen]
        return ((entity, Confidence.LIKELY) for entity in hinted or ([] if is_common(candidates.name) else rare))

    def _without_overrides(self, members: list[Entity]) -> list[Entity]:
        """Return the members that override none of the others. A call of those counts for their overrides too."""
        if not 1 < len(members) <= MOST_CANDIDATES:
            return members
        return [each for each in members if set(members).isdisjoint(self._hierarchy.overridden(each))] or members

    def _seen(self, file: FileNames, candidates: "_Candidates") -> list[Entity]:
        visible, by_path = self._table.visible_from(file.path), candidates.by_path
        if file.rules.package_is_folder:
            folders = set(map(folder_of, visible))
            return [each for each in candidates.members if folder_of(each.path) in folders]
        paths = visible & by_path.keys() if len(visible) < len(by_path) else [p for p in by_path if p in visible]
        return [entity for path in sorted(paths) for entity in by_path[path]]

    def _of_subtypes(self, file: FileNames, receiver: Value, candidates: "_Candidates") -> list[Entity]:
        """Return the members of types derived from the receiver's, to which a test may have narrowed it."""
        if receiver.kind != "instance" or not file.rules.loose_members:
            return []
        few = candidates.members if len(candidates.members) <= MOST_CANDIDATES else self._seen(file, candidates)
        return [each for each in few if receiver.entity in self._hierarchy.supertypes(self._hierarchy.owner(each))]

    def _extensions(self, file: FileNames, receiver: Value, candidates: "_Candidates") -> Iterator[Guess]:
        """Yield the functions that are declared elsewhere than the receiver's type, and called as its members."""
        if not (file.rules.open_types or file.rules.overloads) or file.rules.package_is_folder:
            return
        for entity in candidates.all if len(candidates.all) <= MOST_CANDIDATES else ():
            is_for_it = receiver.kind == "external" and bool(receiver.name) and entity.holder == receiver.name
            if is_for_it and self._hierarchy.owner(entity).kind == "impl":
                yield entity, Confidence.RESOLVED
            elif ("extension", entity.qualified_name) in self._table.file(entity.path).marks:
                yield from ((entity, confidence) for confidence in self._as_extension(entity, receiver))

    def _as_extension(self, function: Entity, receiver: Value) -> list[Confidence]:
        """Return how well the receiver suits the function's first parameter, or nothing if it does not."""
        signatures = self._table.file(function.path).signatures.get(function.qualified_name, ())
        firsts = [each[3][0] for each in signatures if each[3] and function.holder]
        wanted = [value for each in firsts for value in self._types.receivers(function.path, each)]
        if receiver.entity:
            types = {receiver.entity, *self._hierarchy.supertypes(receiver.entity)}
            if any(value.entity in types for value in wanted):
                return [Confidence.RESOLVED]
        if receiver.kind not in ("unknown", "opaque") and wanted and all(value.entity for value in wanted):
            return []
        is_same = receiver.kind == "external" and any(value.name == receiver.name for value in wanted)
        return [Confidence.LIKELY] if is_same or not is_common(function.name) else []


class _Candidates:
    """The definitions of one name."""

    def __init__(self, name: str, named: Sequence[Entity], members: list[Entity], only: list[Entity]) -> None:
        self.name, self.all, self.members = name, named, members
        self.only = only  # the one member that has the name, not counting overrides and tests' doubles
        self.is_distinctive = bool(only) and not is_common(name) and len(parts(name)) > 1
        self.by_path: dict[str, list[Entity]] = {}
        for member in members:
            self.by_path.setdefault(member.path, []).append(member)


@lru_cache(50_000)
def _is_named_like(receiver: str, member: Entity) -> bool:
    """Return whether a receiver is named like the member's type, as `store` is like Storage."""
    words, owner = _words(receiver), _words(member.holder.rpartition(".")[2])
    if not words or not owner:
        return False
    if is_common(member.name):  # a `reader` with a Read is rarely the GridReader
        return words[-len(owner) :] == owner
    size = max(_SHORTEST_ABBREVIATION, len(words[-1]) - 1)
    return words[-1] == owner[-1] or (len(words[-1]) >= size and words[-1][:size] == owner[-1][:size])


_words = lru_cache(10_000)(parts)
