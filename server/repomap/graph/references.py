"""Every use of a symbol, as an answer."""

from dataclasses import dataclass

from repomap.base.usage import Usage
from repomap.graph.file_graph import ImportCoverage, import_coverage
from repomap.graph.inference import Inference
from repomap.graph.targets import Place, Target, target_of
from repomap.graph.unexplained import is_listed, unexplained_places, unresolved_uses
from repomap.graph.wording import counted, excerpt
from repomap.index.outline import outline_of, rules_for
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol
from repomap.languages.testing import is_test_code
from repomap.resolve.current import graph_of
from repomap.resolve.edges import Confidence, Position, confidence_name
from repomap.resolve.nodes import node_of

_MOST_UNEXPLAINED = 50


@dataclass(frozen=True, slots=True)
class References:
    target: Target
    references: tuple[Usage, ...]  # implementation first, then by path and line
    coverage: ImportCoverage
    notice: str
    unexplained: tuple[Usage, ...] = ()  # the first other places where its name stands, and may refer to it
    complete: bool = True  # there are none of those


def list_references(snapshot: Snapshot, path: str, symbol: Symbol, inference: Inference) -> References:
    node, found = node_of(path, symbol), dict[tuple[str, Position], int]()
    edges = [edge for _, edge in graph_of(snapshot).references([node]) if is_listed(edge.kind, edge.confidence)]
    for edge in inference.judged(node, edges):
        for place in ((edge.path, position) for position in edge.positions()):
            found[place] = max(edge.confidence, found.get(place, 0))
    usages = [usage_at(snapshot, *place, confidence) for place, confidence in sorted(found.items())]
    others = unresolved_uses(snapshot, path, symbol) if found else unexplained_places(snapshot, path, symbol)
    others = [place for place in others if place not in found and not inference.has_judged(*place)]
    notices = ["" if rules_for(snapshot, path).family else "Its uses are not followed.", inference.notice]
    if others:
        places = counted(len(others), "other place" if found else "place")
        notices.insert(0, f"Its name stands in {places} where it is not known what it refers to.")
    return References(
        target_of(snapshot, Place(path, symbol)),
        tuple(sorted(usages, key=lambda usage: usage.test)),
        import_coverage(snapshot),
        " ".join(filter(None, notices)),
        tuple(usage_at(snapshot, *place, Confidence.POSSIBLE) for place in others[:_MOST_UNEXPLAINED]),
        complete=not others,
    )


def usage_at(snapshot: Snapshot, path: str, position: Position, confidence: int) -> Usage:
    unit = outline_of(snapshot, path).unit_at(position.line)
    location = snapshot.location(path, *position)
    return Usage(
        path,
        position.line,
        location,
        symbol=unit.qualified_name if unit else "",
        text=excerpt(location.line_text),
        test=is_test_code(snapshot.files[path].role, unit),
        confidence=confidence_name(confidence),
    )
