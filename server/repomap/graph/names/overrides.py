"""What a method overrides or implements, and the calls that may be dispatched from there to it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repomap.graph.names.definitions import TYPE_KINDS, Definition, namesakes_for, outline_of
from repomap.graph.names.dialects import OWN_OBJECT, dialect_of
from repomap.graph.names.matching import MOST_NAMESAKES
from repomap.graph.names.supertypes import supertypes_of, types_named
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.model import Reference
from repomap.languages.workspace import folder_of

_MEMBERS_IN_OTHER_FILES = frozenset({"c", "csharp", "swift"})
_NEVER_DISPATCHED = re.compile(r"^[\w ]*\b(?:static|private) ")
_SUPER = re.compile(r"\b(?:super(?:\(.*\)|<\w+>)?\.|base\.|parent::)\Z")


class Overridden(NamedTuple):
    methods: list[Definition]
    supertypes: frozenset[str]  # their names

    def may_dispatch(self, snapshot: Snapshot, path: str, use: Reference) -> bool:
        """Whether a use of one of the methods can run the override: not `super.x()`, nor a sibling's own `x()`."""
        if _SUPER.search(snapshot.lines(path)[use.line - 1][: use.column]):
            return False
        if not use.receiver or use.receiver in OWN_OBJECT:
            around = outline_of(snapshot, path).around(use.line)
            return any(not self.supertypes.isdisjoint(holder.qualified_name.split(".")) for holder in around)
        return use.receiver not in self.supertypes or snapshot.files[path].language == "rust"


@per_snapshot
def overridden(snapshot: Snapshot, method: Definition) -> Overridden:
    path, symbol, _ = method
    if symbol.kind != "method" or _NEVER_DISPATCHED.match(symbol.signature):
        return Overridden([], frozenset())
    dialect = dialect_of(snapshot.files[path].language)
    supertypes = list((_interfaces_met if dialect == "go" else _lineage)(snapshot, method))
    homes = {(each.path, f"{each.symbol.qualified_name}.{symbol.name}") for each in supertypes}
    anywhere = {name for _, name in homes} if dialect in _MEMBERS_IN_OTHER_FILES else set()
    methods = {
        (file, other.qualified_name): outline_of(snapshot, file).definition(other)  # overloads count as one
        for file, other in (namesakes_for(snapshot, path, symbol.name) if supertypes else ())
        if (file, other.qualified_name) in homes or other.qualified_name in anywhere
    }
    return Overridden([methods[key] for key in sorted(methods)], frozenset(each.symbol.name for each in supertypes))


def overrides_of(snapshot: Snapshot, method: Definition) -> set[tuple[str, str]]:
    """By path and qualified name, outside the tests. Empty for a name that very many methods have."""
    namesakes = namesakes_for(snapshot, method.path, method.symbol.name) if method.symbol.kind == "method" else []
    namesakes = [(path, symbol) for path, symbol in namesakes if snapshot.files[path].role != "test"]
    return {
        (path, symbol.qualified_name)
        for path, symbol in (namesakes if len(namesakes) < MOST_NAMESAKES else ())
        for base in overridden(snapshot, outline_of(snapshot, path).definition(symbol)).methods
        if (base.path, base.symbol.qualified_name) == (method.path, method.symbol.qualified_name)
    }


def _lineage(snapshot: Snapshot, method: Definition) -> Iterator[Definition]:
    for declaration in _declarations_of_owner(snapshot, method):
        yield from supertypes_of(snapshot, declaration)


def _declarations_of_owner(snapshot: Snapshot, method: Definition) -> list[Definition]:
    path, symbol, owner = method
    outline = outline_of(snapshot, path)
    if snapshot.files[path].language == "rust" and symbol.parent >= 0:  # only its own block's trait counts
        return [outline.definition(outline.symbols[symbol.parent])]
    name = symbol.qualified_name.rpartition(".")[0]
    here = [outline.definition(s) for s in outline.symbols if s.qualified_name == name and s.kind in TYPE_KINDS]
    return here + types_named(snapshot, path, owner) if all(s.symbol.kind == "impl" for s in here) else here


def _interfaces_met(snapshot: Snapshot, method: Definition) -> Iterator[Definition]:
    """A Go type implements each interface whose methods it has."""

    def members(paths: list[str], owner: str) -> set[str]:
        symbols = (symbol for path in paths for symbol in outline_of(snapshot, path).symbols)
        return {symbol.name for symbol in symbols if symbol.qualified_name == f"{owner}.{symbol.name}"}

    folder, own = folder_of(method.path), None
    for path, symbol in namesakes_for(snapshot, method.path, method.symbol.name):
        outline, owner = outline_of(snapshot, path), symbol.qualified_name.rpartition(".")[0]
        holder = outline.named(owner)
        if holder and holder.kind == "interface" and (path, symbol) != method[:2]:
            own = own or members([file for file in snapshot.files if folder_of(file) == folder], method.owner)
            if members([path], owner) <= own:
                yield outline.definition(holder)
