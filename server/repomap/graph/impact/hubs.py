"""Barrels and __init__.py files: a change passes through one name by name, not to all that imports it."""

from collections.abc import Mapping, Set

from repomap.graph.names.definitions import outline_of, rules_for
from repomap.graph.names.imports import imports_by_target, renamed_exports
from repomap.graph.names.referents import uses_between
from repomap.index.links import links_of
from repomap.index.snapshot import Snapshot, per_file, per_snapshot
from repomap.languages.model import WHOLE
from repomap.languages.uses.facts import dotted_name
from repomap.languages.workspace import name_of


@per_snapshot
def is_hub(snapshot: Snapshot, path: str) -> bool:
    if path not in snapshot.files:
        return False
    is_package = name_of(path) in rules_for(snapshot, path).package_files
    return is_package or any(link.reexport for link in links_of(snapshot, path))


def offered_names(snapshot: Snapshot, path: str) -> frozenset[str]:
    """Return the names that a `*` takes from the file."""
    names: set[str] = set()
    seen, ahead = {path}, [path]
    while ahead:
        if (file := ahead.pop()) in snapshot.files:
            passed = [
                each for group in imports_by_target(snapshot, file).values() for each in group if each.link.reexport
            ]
            names.update(outline_of(snapshot, file).importable, renamed_exports(snapshot, file))
            names.update(each.local for each in passed)
            fresh = {each.target for each in passed if each.local == WHOLE} - seen
            seen |= fresh
            ahead += fresh
    return frozenset(names - {WHOLE})


def members_used(snapshot: Snapshot, path: str, local: str) -> Mapping[str, int]:
    """Return each name that may be taken from a file imported whole as `local`, with the line of its first use."""
    return _first_lines_by_owner(snapshot, path).get(local, {})


@per_file
def _first_lines_by_owner(snapshot: Snapshot, path: str) -> dict[str, dict[str, int]]:
    uses, by_owner = snapshot.uses(path), dict[str, dict[str, int]]()
    for name, expressions in uses.by_name.items():
        for expression in expressions:
            if written := dotted_name(expression):
                lines, line = (
                    by_owner.setdefault(written.rpartition(".")[0] or WHOLE, {}),
                    uses.first_line(name, expression),
                )
                lines[name] = min(line, lines.get(name, line))
    return by_owner


def built_on(snapshot: Snapshot, hub: str, names: Set[str]) -> Set[str] | None:
    """Return the hub's own definitions that use any of `names`, directly or not. None if code outside them does."""
    outline, uses = outline_of(snapshot, hub), snapshot.uses(hub)
    found: set[str] = set()
    fresh = [name for name in uses.by_name if name in names]
    while fresh:
        users = set()
        for use in (use for name in fresh for each in uses.by_name.get(name, ()) for use in uses.uses_of(name, each)):
            holders = [symbol for symbol in outline.around(use.line) if symbol.kind != "module"]
            if holders:
                users.add(outline.definition(holders[0]).owner or holders[0].name)
            elif not use.in_import and "(" in snapshot.lines(hub)[use.line - 1]:  # not just a list of exports
                return None
        fresh = sorted(users - found)
        found |= users
    return found


def names_behind(snapshot: Snapshot, hub: str, names: Set[str]) -> set[str]:
    """Return the names that the hub's definitions of `names` use, also through its other definitions."""
    outline = outline_of(snapshot, hub)
    used: set[str] = set()
    fresh = outline.importable.keys() & names
    while fresh:
        spans = [symbol for symbol in outline.symbols if symbol.name in fresh and not outline.definition(symbol).owner]
        found = {use.name for s in spans for use in uses_between(snapshot, hub, s.start_line, s.end_line)} - used
        used |= found
        fresh = (outline.importable.keys() & found) - fresh
    return used
