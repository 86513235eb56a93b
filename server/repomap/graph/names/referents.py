"""What the names in a stretch of code refer to."""

import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.graph.names.definitions import Definition, SymbolKey, definition_at, is_declaration_file
from repomap.graph.names.guesses import Confidence
from repomap.graph.names.inference import Inference
from repomap.graph.names.resolver import Meaning, Resolution, UseResolver
from repomap.index.snapshot import Snapshot, per_file, per_snapshot
from repomap.languages.uses.facts import Use


class Referent(NamedTuple):
    use: Use
    definition: Definition
    confidence: Confidence
    meaning: Meaning | None = None  # None if only jedi found it


def uses_between(snapshot: Snapshot, path: str, first_line: int, last_line: int) -> Sequence[Use]:
    """Return the uses on these lines of a file, in order."""
    uses = _uses_in_order(snapshot, path)
    first, last = (bisect.bisect_left(uses, line, key=lambda use: use.line) for line in (first_line, last_line + 1))
    return uses[first:last]


def referents(snapshot: Snapshot, path: str, uses: Sequence[Use], inference: Inference | None) -> Iterator[Referent]:
    """Yield the definitions that the uses likely or surely refer to, for the first use of each expression."""
    firsts = {(use.name, use.expression): use for use in reversed(uses)}.values()
    with snapshot.incremental(UseResolver) as resolver:
        resolved = {use: resolver.resolutions(path, use.name)[use.expression] for use in reversed(firsts)}
    asked = [
        use for use, resolution in resolved.items() if resolution.meanings or _may_be_ours(snapshot, use, resolution)
    ]
    answers = inference.definitions_of(path, asked) if inference else [frozenset[SymbolKey]()] * len(asked)
    for use, keys in zip(asked, answers, strict=True):
        meanings = {each.key: each for each in resolved[use].meanings if each.confidence >= Confidence.LIKELY}
        for key in sorted(keys) or _without_declarations(snapshot, list(meanings)):
            if key[0] in snapshot.files and (definition := definition_at(snapshot, key)):
                confidence = Confidence.CONFIRMED if keys else meanings[key].confidence
                yield Referent(use, definition, confidence, meanings.get(key))


@per_snapshot
def used_by(snapshot: Snapshot, path: str) -> dict[SymbolKey, int]:
    """Return each definition that a file likely or surely uses, with the line of the first use."""
    uses, first_lines = snapshot.uses(path), dict[SymbolKey, int]()
    with snapshot.incremental(UseResolver) as resolver:
        for name in uses.by_name:
            for expression, resolution in resolver.resolutions(path, name).items():
                for meaning in resolution.meanings:
                    if meaning.confidence >= Confidence.LIKELY:
                        line = uses.first_line(name, expression)
                        first_lines[meaning.key] = min(line, first_lines.get(meaning.key, line))
    return first_lines


@per_file
def _uses_in_order(snapshot: Snapshot, path: str) -> list[Use]:
    return snapshot.uses(path).in_order()


def _may_be_ours(snapshot: Snapshot, use: Use, resolution: Resolution) -> bool:
    return resolution.is_open and _is_defined(snapshot, use.name)


@per_snapshot
def _is_defined(snapshot: Snapshot, name: str) -> bool:
    return bool(snapshot.definitions_named(name))


def _without_declarations(snapshot: Snapshot, keys: list[SymbolKey]) -> list[SymbolKey]:
    """Return the definitions, which say more than their prototypes, or the prototypes if there are none."""
    return [key for key in keys if not is_declaration_file(snapshot, key[0])] or keys
