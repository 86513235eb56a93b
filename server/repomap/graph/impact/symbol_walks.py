"""From definitions, along references. Each walk yields what it reaches, one distance at a time."""

from collections.abc import Iterable, Iterator

from repomap.graph.impact.results import Reach
from repomap.graph.names.definitions import Definition, is_test, outline_of
from repomap.graph.names.inference import Inference
from repomap.graph.names.referents import referents
from repomap.graph.names.referrers import Referrer, referrers, uses_in
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Reference


def symbol_dependents(snapshot: Snapshot, starts: Iterable[Definition], inference: Inference) -> Iterator[list[Reach]]:
    """A use that is only possible is listed at the first distance, and leads no further."""
    frontier = dict.fromkeys(starts, True)  # whether every step so far was confirmed
    listed = {(start.path, start.symbol.qualified_name) for start in frontier}
    followed, is_first = set(listed), True
    while frontier:
        found = [
            (referrer, definition.path, confirmed and referrer.confirmed)
            for definition, confirmed in frontier.items()
            for referrer in _users(snapshot, definition, inference)
            if referrer.is_solid or is_first
        ]
        found.sort(key=lambda entry: (entry[0].use.in_import, not entry[2], not entry[0].is_solid))
        frontier, level, is_first = {}, [], False
        paths = {path for path, _ in listed}
        for (path, use, _, is_solid), via, confirmed in found:
            outline = outline_of(snapshot, path)
            unit = outline.unit_at(use.line)
            key = (path, unit.qualified_name if unit else "")
            if use.in_import and path in paths:
                continue
            if key not in listed:
                listed.add(key)
                paths.add(path)
                level.append(_reach(*key, via, use, confirmed))
            if unit and is_solid and key not in followed and not _is_test_case(snapshot, *key, unit.kind):
                followed.add(key)
                frontier[outline.definition(unit)] = confirmed
        yield level


def symbol_dependencies(
    snapshot: Snapshot, starts: Iterable[Definition], inference: Inference
) -> Iterator[list[Reach]]:
    frontier = dict.fromkeys(starts, True)
    listed = {(start.path, start.symbol.qualified_name) for start in frontier}
    while frontier:
        last, frontier, level = frontier, {}, []
        for (path, symbol, _), was_confirmed in last.items():
            uses = [use for use in uses_in(snapshot, path) if symbol.start_line <= use.line <= symbol.end_line]
            for use, definition, confirmed in referents(snapshot, path, uses, inference):
                key = (definition.path, definition.symbol.qualified_name)
                is_part = (
                    definition.path == path and symbol.start_line <= definition.symbol.name_line <= symbol.end_line
                )
                if key not in listed and not is_part:
                    listed.add(key)
                    frontier[definition] = confirmed and was_confirmed
                    level.append(_reach(*key, path, use, frontier[definition]))
        yield level


def _users(snapshot: Snapshot, definition: Definition, inference: Inference) -> list[Referrer]:
    """A constructor is reached through its type, and so is a method that only a framework or the language calls."""
    path, symbol, owner = definition
    is_implicit = symbol.kind == "constructor" or (symbol.name.startswith("__") and symbol.name.endswith("__"))
    found = [] if owner and is_implicit else referrers(snapshot, definition, inference)
    if owner and not any(referrer.is_solid for referrer in found):
        outline = outline_of(snapshot, path)
        if holder := outline.named(symbol.qualified_name.rpartition(".")[0]):
            uses = referrers(snapshot, outline.definition(holder), inference)
            found += [each if is_implicit else each._replace(confirmed=False) for each in uses]
    return found


def _is_test_case(snapshot: Snapshot, path: str, qualified_name: str, kind: str) -> bool:
    """Nothing calls one, whereas a helper among the tests leads on to more of them."""
    is_named_so = qualified_name.rpartition(".")[2].lower().startswith(("test", "setup", "benchmark"))
    return kind == "test" or (is_named_so and is_test(snapshot, path, qualified_name))


def _reach(path: str, symbol: str, via: str, use: Reference, confirmed: bool) -> Reach:
    return Reach(path, symbol, via, use.line, use.column, len(use.name), confirmed)
