"""Who refers to a definition: the index finds the files that hold its name, and the resolver judges each use."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from repomap.graph.file_graph import file_graph
from repomap.graph.names.definitions import Definition, SymbolKey, definition_at, outline_of, rules_for
from repomap.graph.names.guesses import Confidence
from repomap.graph.names.imports import imported_names, imports_by_target, renamed_exports
from repomap.graph.names.inference import Inference
from repomap.graph.names.occurrences import Exclusions, Site, files_with_name, occurrences_of, resolved_sites
from repomap.graph.names.resolver import Meaning, UseResolver
from repomap.index.links import links_of
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.model import CALLABLE_KINDS, WHOLE
from repomap.languages.uses.facts import Use

_MOST_ALIASES = 50


class Referrer(NamedTuple):
    path: str
    use: Use
    confidence: Confidence
    meaning: Meaning | None = None  # None if only jedi found it


def referrers(
    snapshot: Snapshot,
    definition: Definition,
    inference: Inference | None,
    least: Confidence = Confidence.POSSIBLE,
    without: Exclusions | None = None,
) -> list[Referrer]:
    """Return the uses of a definition that are at least this sure, in order of path and line.

    With an `inference`, jedi confirms, adds and removes uses for as long as it has time.
    """
    family = rules_for(snapshot, definition.path).family
    groups = [occurrences_of(snapshot, name, family, without) for name in names_of(snapshot, definition)]
    excluded, key = without.paths if without else (), definition.key
    sites = [site for group in groups for site in group.by_target.get(key, ()) if site.path not in excluded]
    if inference and inference.can_tell(definition.path):
        judged = {site[:3] for site in sites}
        others = [site for site in groups[0].open if site[:3] not in judged] if definition.owner else []
        found = [each for site in sites for each in _referrers_at(snapshot, site, definition)]
        found = [
            each for each in _confirmed(snapshot, definition, found, others, inference) if each.confidence >= least
        ]
    else:
        sure = (site for site in sites if site.meaning and site.meaning.confidence >= least)
        found = [each for site in sure for each in _referrers_at(snapshot, site, definition)]
    return sorted(found, key=lambda each: (each.path, each.use.line, each.use.column))


def open_uses(snapshot: Snapshot, name: str, family: str) -> Iterator[tuple[str, int, str]]:
    """Yield each use of a member's name on a value of unknown type: its path, its line, and that variable's name."""
    for path, _, expression, _ in occurrences_of(snapshot, name, family).open:
        receiver = expression[4] if expression[0] == "member" else ""
        yield from ((path, use.line, receiver) for use in snapshot.uses(path).uses_of(name, expression))


def referrers_in(snapshot: Snapshot, path: str, definition: Definition) -> list[Referrer]:
    """Return the uses of a definition in one file, by line. It reads no other file's uses, and asks no jedi."""
    name, exports = definition.symbol.name, renamed_exports(snapshot, definition.path)
    originals = {name, *(exported for exported, local in exports.items() if local == name)}
    imported = imported_names(links_of(snapshot, path))
    names = {name, *originals, *(each.local for each in imported if each.original.rpartition(".")[2] in originals)}
    if not any(_may_use(snapshot, path, each) for each in names):
        return []
    found = (each for _, each in referrers_among(snapshot, [path], names, [definition]))
    return sorted(found, key=lambda each: each.use[1:3])


def _may_use(snapshot: Snapshot, path: str, name: str) -> bool:
    """Return whether a file spells a name more often than it defines it. If not, its uses need not be parsed."""
    no_further_letter = r"(?![^\W\d])" if name[-1:].isalnum() else ""
    spelt = re.findall(re.escape(name) + no_further_letter, snapshot.text(path))
    defined = [each for each in outline_of(snapshot, path).symbols if each.name == name and each.kind != "impl"]
    return len(spelt) > len(defined)


def referrers_among(
    snapshot: Snapshot, paths: Iterable[str], names: Set[str], definitions: Iterable[Definition]
) -> Iterator[tuple[Definition, Referrer]]:
    """Yield the uses of some definitions in some files, where they go by one of `names`. It asks no jedi."""
    by_key: dict[SymbolKey, list[Definition]] = {}
    for definition in definitions:
        by_key.setdefault(definition.key, []).append(definition)
    used = [(path, name) for path in paths for name in sorted(snapshot.uses(path).by_name.keys() & names)]
    for site in resolved_sites(snapshot, used):
        for definition in by_key.get(site.meaning.key, ()) if site.meaning else ():
            yield from ((definition, each) for each in _referrers_at(snapshot, site, definition))


def dispatched(
    snapshot: Snapshot,
    method: Definition,
    inference: Inference | None,
    least: Confidence,
    without: Exclusions | None = None,
) -> Iterator[tuple[Definition, list[Referrer]]]:
    """Yield each method that `method` overrides, with those of its uses that may run `method` instead."""
    for base in overridden(snapshot, method):
        found = referrers(snapshot, base, inference, least, without)
        with snapshot.incremental(UseResolver) as resolver:
            override = resolver.entity(method.key, method.symbol.kind)
            assert override
            runs = {m: resolver.may_run(m, override) for m in {each.meaning for each in found} if m}
        yield base, [each for each in found if each.meaning is None or runs[each.meaning]]


@per_snapshot
def overridden(snapshot: Snapshot, method: Definition) -> list[Definition]:
    """Return the methods of bases and interfaces that a method overrides or implements."""
    if method.symbol.kind != "method" or rules_for(snapshot, method.path).is_never_overriding(method.symbol):
        return []
    with snapshot.incremental(UseResolver) as resolver:
        entity = resolver.entity(method.key, "method")
        bases = resolver.hierarchy.overridden(entity) if entity else ()
    return list(filter(None, (definition_at(snapshot, base[:2]) for base in bases)))


def candidate_files(snapshot: Snapshot, definition: Definition) -> list[str]:
    """Return the files that hold a definition's name, or that import it as their module's default."""
    name, family = definition.symbol.name, rules_for(snapshot, definition.path).family
    exports = renamed_exports(snapshot, definition.path)
    is_renamed = not definition.owner and (name == "default" or name in exports.values())
    importers = [edge.from_ for edge in file_graph(snapshot).incoming.get(definition.path, ())] if is_renamed else []
    return [*files_with_name(snapshot, name, family), *importers] if family else []


@per_snapshot
def names_of(snapshot: Snapshot, definition: Definition) -> list[str]:
    """Return the definition's name, and then every other name that imports and exports give it."""
    seen = {(definition.path, definition.symbol.name): None}
    ahead = [] if definition.owner and definition.symbol.kind == "method" else list(seen)
    while ahead:
        fresh = [step for step in _passed_on(snapshot, *ahead.pop()) if step not in seen]
        seen.update(dict.fromkeys(fresh))
        ahead += fresh
    names = dict.fromkeys(name for _, name in seen if name != WHOLE)
    return list(names)[:_MOST_ALIASES]


def _passed_on(snapshot: Snapshot, path: str, name: str) -> Iterator[tuple[str, str]]:
    """Yield the file's other names for `name`, and the files that take it with the name that each gives it."""
    yield from ((path, exported) for exported, local in renamed_exports(snapshot, path).items() if local == name)
    takers = _takers(snapshot, path)
    yield from takers.get(name, ())
    if name not in (WHOLE, "default") and name in file_graph(snapshot).renamed:
        yield from ((taker, name) for taker, local in takers.get(WHOLE, ()) if local == WHOLE)


@per_snapshot
def _takers(snapshot: Snapshot, path: str) -> dict[str, list[tuple[str, str]]]:
    """Return for each name that files import from this one, those files with their names for it."""
    takers: dict[str, list[tuple[str, str]]] = {}
    for edge in file_graph(snapshot).incoming.get(path, ()):
        for local, _, original, _ in imports_by_target(snapshot, edge.from_).get(path, ()):
            takers.setdefault(original.rpartition(".")[2], []).append((edge.from_, local.rpartition(".")[2]))
    return takers


def _referrers_at(snapshot: Snapshot, site: Site, definition: Definition) -> Iterator[Referrer]:
    path, name, expression, meaning = site
    assert meaning
    symbol = definition.symbol
    is_function = meaning.entity.kind in CALLABLE_KINDS
    if is_function != (symbol.kind in CALLABLE_KINDS) and rules_for(snapshot, path).separate_namespaces:
        return  # a field that has the method's name
    for use in snapshot.uses(path).uses_of(name, expression):
        # `close` that calls `self.connection.close()` wraps another method far more often than it calls itself.
        is_inside = path == definition.path and symbol.start_line <= use.line <= symbol.end_line
        if meaning.confidence == Confidence.RESOLVED or not (is_inside and is_function):
            yield Referrer(path, use, meaning.confidence, meaning)


def _confirmed(
    snapshot: Snapshot, definition: Definition, found: Sequence[Referrer], others: Sequence[Site], inference: Inference
) -> list[Referrer]:
    """Return the uses that jedi confirms or cannot judge, and those of the `others` that it confirms."""
    asked: dict[tuple[bool, bool, str], dict[Use, Referrer | None]] = {}
    for each in found:
        asked.setdefault((False, snapshot.files[each.path].role != "code", each.path), {})[each.use] = each
    for path, name, expression, _ in others:
        uses = snapshot.uses(path).uses_of(name, expression)
        asked.setdefault((True, snapshot.files[path].role != "code", path), {}).update(dict.fromkeys(uses))
    kept = []
    for (*_, path), referrers_by_use in sorted(asked.items()):  # its time may not reach the last ones
        answers = inference.definitions_of(path, list(referrers_by_use))
        for (use, referrer), keys in zip(referrers_by_use.items(), answers, strict=True):
            if _holds(keys, definition):
                kept.append(Referrer(path, use, Confidence.CONFIRMED, referrer and referrer.meaning))
            elif referrer and not keys:
                kept.append(referrer)
    return kept


def _holds(keys: Set[SymbolKey], definition: Definition) -> bool:
    path, name = definition.key
    return not keys.isdisjoint({(path, name), (f"{path}i", name)})  # or its stub
