"""Barrels and __init__.py files: a change passes through one name by name, not to all that imports it."""

import re
from collections.abc import Iterable, Set

from repomap.graph.file_graph import file_graph
from repomap.graph.names.definitions import outline_of
from repomap.graph.names.referrers import uses_in
from repomap.graph.names.scopes import IDENTIFIER, WHOLE, scope_of
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.workspace import name_of


def is_hub(snapshot: Snapshot, path: str) -> bool:
    edges = file_graph(snapshot).outgoing.get(path, ())
    return name_of(path) == "__init__.py" or any(edge.reexport for edge in edges)


def offered_names(snapshot: Snapshot, path: str) -> set[str]:
    """What a `*` takes from the file."""
    names: set[str] = set()
    seen, ahead = {path}, [path]
    while ahead:
        if (file := ahead.pop()) in snapshot.files:
            bindings = [each for group in scope_of(snapshot, file).by_local.values() for each in group]
            names.update(outline_of(snapshot, file).importable, (b.local for b in bindings if b.link.reexport))
            fresh = {b.link.target for b in bindings if b.link.reexport and b.local == WHOLE} - seen
            seen |= fresh
            ahead += fresh
    return names - {WHOLE}


@per_snapshot
def members_used(snapshot: Snapshot, path: str, local: str) -> dict[str, int]:
    """For a file imported whole as `local`: each name that may be taken from it, with the line of its first use."""
    pattern = IDENTIFIER if local == WHOLE else re.compile(rf"\b{re.escape(local)}(?:\.|::)([\w$]+)")
    used: dict[str, int] = {}
    for number, line in enumerate(snapshot.lines(path), 1):
        if (local == WHOLE or local in line) and not line.startswith(("from ", "import ")):
            for name in pattern.findall(line):
                used.setdefault(name, number)
    return used


def built_on(snapshot: Snapshot, hub: str, names: Iterable[str]) -> Set[str] | None:
    """The hub's own definitions that use any of `names`, directly or not. None if code outside them does."""
    outline = outline_of(snapshot, hub)
    found: set[str] = set()
    fresh = frozenset(names)
    while fresh:
        users = set()
        for use in uses_in(snapshot, hub, fresh):
            holders = [symbol for symbol in outline.around(use.line) if symbol.kind != "module"]
            if holders:
                users.add(outline.definition(holders[0]).owner or holders[0].name)
            elif not use.in_import and _runs_code(snapshot.lines(hub)[use.line - 1]):
                return None
        fresh = frozenset(users - found)
        found |= users
    return found


def words_behind(snapshot: Snapshot, hub: str, names: Iterable[str]) -> set[str]:
    """The words in the hub's definitions of `names`, and in those of its definitions that they use."""
    outline, lines = outline_of(snapshot, hub), snapshot.lines(hub)
    words: set[str] = set()
    fresh = outline.importable.keys() & names
    while fresh:
        spans = [symbol for symbol in outline.symbols if symbol.name in fresh and not outline.definition(symbol).owner]
        text = "\n".join(line for span in spans for line in lines[span.start_line - 1 : span.end_line])
        found = set(IDENTIFIER.findall(text)) - words
        words |= found
        fresh = (outline.importable.keys() & found) - fresh
    return words


def _runs_code(line: str) -> bool:
    """As opposed to a list of exports."""
    return "(" in line and "require(" not in line
