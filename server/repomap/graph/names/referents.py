"""What the names in a stretch of code refer to."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.graph.names.definitions import Definition, namesakes_for, outline_of
from repomap.graph.names.dialects import is_header
from repomap.graph.names.inference import Inference
from repomap.graph.names.matching import Match, Matcher
from repomap.graph.names.trails import definitions_on, trail_of
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Reference

_MOST_NAMESAKES = 30


class Referent(NamedTuple):
    use: Reference
    definition: Definition
    confirmed: bool


def referents(snapshot: Snapshot, path: str, uses: Sequence[Reference], inference: Inference) -> Iterator[Referent]:
    """For the first use of each name, if it means something in the workspace."""
    distinct = {(use.name, use.receiver): use for use in reversed(uses)}
    namesakes = {name: _namesakes(snapshot, path, name) for name in {use.name for use in uses}}
    guesses = {use: _guess(snapshot, path, use, namesakes[use.name]) for use in reversed(distinct.values())}
    asked = [use for use, guess in guesses.items() if guess or (use.receiver and namesakes[use.name])]
    for use, meanings in zip(asked, inference.meanings(path, asked), strict=True):
        for file, name in sorted(meanings):
            outline = outline_of(snapshot, file)
            if symbol := outline.named(name):
                yield Referent(use, outline.definition(symbol), True)
        if not meanings:
            yield from (Referent(use, definition, False) for definition in guesses[use])


def _namesakes(snapshot: Snapshot, path: str, name: str) -> list[tuple[str, str]]:
    return [
        (file, symbol.qualified_name)
        for file, symbol in namesakes_for(snapshot, path, name)
        if file == path or snapshot.files[file].role != "test" or snapshot.files[path].role == "test"
    ]


def _guess(snapshot: Snapshot, path: str, use: Reference, namesakes: list[tuple[str, str]]) -> list[Definition]:
    if bound := definitions_on(snapshot, trail_of(snapshot, path, use)):
        defined = [(file, name) for file, name in namesakes if not is_header(file)]
        if not is_header(bound[0].path) or len(defined) != 1 or bound[0].symbol.kind != "function":
            return bound
        outline = outline_of(snapshot, defined[0][0])  # the definition says more than its prototype
        return [outline.definition(outline.named(defined[0][1]) or bound[0].symbol)]
    if len(namesakes) > _MOST_NAMESAKES:
        namesakes = [(file, name) for file, name in namesakes if file == path]
    matches = {}
    for file, name in namesakes:
        outline = outline_of(snapshot, file)
        if symbol := outline.named(name):
            definition = outline.definition(symbol)
            matches[definition] = Matcher(snapshot, definition).match(path, use)
    best = max([Match.LIKELY, *matches.values()])
    found = [definition for definition, match in matches.items() if match == best]
    return found if len({definition.symbol.qualified_name for definition in found}) == 1 else []
