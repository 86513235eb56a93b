"""Where a definition's name stands without an edge that explains it. An answer cites these before it says "nothing"."""

import re
from collections.abc import Iterator

from repomap.frameworks.templates import template_stem
from repomap.index.outline import outline_of, rules_for
from repomap.index.snapshot import Snapshot
from repomap.index.terms import parts
from repomap.languages.model import Symbol
from repomap.resolve.current import graph_of
from repomap.resolve.edges import Confidence, Position
from repomap.resolve.nodes import node_of, unknown_hub, written_hub
from repomap.resolve.stages.facts import FACTS

_COMMENT = re.compile(r"\s*(?://|#|\*|/\*|--\s)")

Mention = tuple[str, Position]


def unresolved_uses(snapshot: Snapshot, path: str, symbol: Symbol) -> list[Mention]:
    """Return the uses of its name on values of unknown type and in templates, but for those guessed to be its own."""
    graph, family = graph_of(snapshot), rules_for(snapshot, path).family
    if outline_of(snapshot, path).definition(symbol).owner:
        hubs = graph.into([unknown_hub(family, symbol.name), written_hub(family, symbol.name)])
        found = {(edge.path, position) for edges in hubs.values() for edge in edges for position in edge.positions()}
    else:  # it may be registered as a filter; one word alone tells nothing
        others = snapshot.files_with_identifier(symbol.name) if len(parts(symbol.name)) > 1 else ()
        templates = (each for each in others if template_stem(each) and not rules_for(snapshot, each).family)
        found = {(each, at) for each in templates for at in _outside_uses(snapshot, each, symbol.name, False)}
    own = (edge for _, edge in graph.references([node_of(path, symbol)]) if is_listed(edge.kind, edge.confidence))
    return _in_order(snapshot, found.difference((edge.path, at) for edge in own for at in edge.positions()))


def is_listed(kind: str, confidence: int) -> bool:
    """Return whether `references` lists an edge. A template's `x.title`, which any type may have, it does not."""
    return kind != "written" or confidence > Confidence.POSSIBLE


def unexplained_places(snapshot: Snapshot, path: str, symbol: Symbol) -> list[Mention]:
    """Return all places outside documents and comments where the name may refer to the definition."""
    hub = unknown_hub(rules_for(snapshot, path).family, symbol.name)
    found = {(edge.path, at) for edge in graph_of(snapshot).into([hub])[hub] for at in edge.positions()}
    for other in snapshot.files_with_identifier(symbol.name):
        if snapshot.files[other].role != "doc":
            has_same_rules = rules_for(snapshot, other).family == rules_for(snapshot, path).family
            found.update((other, at) for at in _outside_uses(snapshot, other, symbol.name, has_same_rules))
    return _in_order(snapshot, found)


def _outside_uses(snapshot: Snapshot, path: str, name: str, has_same_rules: bool) -> Iterator[Position]:
    """Yield where a file spells a name, other than as a definition or as a use that the resolver has judged."""
    judged = {(each.name_line, each.name_column) for each in outline_of(snapshot, path).symbols if each.name == name}
    if has_same_rules and (facts := graph_of(snapshot).steps.value(FACTS, path)):
        uses = facts.mentions().uses
        judged.update((use.line, use.column) for each in uses.by_name.get(name, ()) for use in uses.uses_of(name, each))
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    for line, text in enumerate(snapshot.lines(path), 1):
        for found in word.finditer(text) if name in text and not _COMMENT.match(text) else ():
            if (line, found.start()) not in judged:
                yield Position(line, found.start(), len(name))


def _in_order(snapshot: Snapshot, places: set[Mention]) -> list[Mention]:
    return sorted(places, key=lambda place: (snapshot.files[place[0]].role != "code", place))
