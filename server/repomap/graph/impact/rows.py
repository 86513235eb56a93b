"""From where a walk arrived to a row of an answer."""

from repomap.graph.impact.results import ImpactRow
from repomap.graph.walk import Arrival
from repomap.graph.wording import excerpt
from repomap.index.outline import is_test
from repomap.index.snapshot import Snapshot
from repomap.resolve.current import symbol_at
from repomap.resolve.edges import Position, confidence_name
from repomap.resolve.nodes import name_of_node, path_of


def is_in_tests(snapshot: Snapshot, path: str, name: str) -> bool:
    file = snapshot.files.get(path)
    return file is not None and (file.role == "test" or is_test(snapshot, path, name))


def dependent_row(snapshot: Snapshot, arrival: Arrival, *, as_file: bool = False) -> ImpactRow:
    """Return the row for the line that uses what came before; if another file states that, for the definition."""
    path, edge = path_of(arrival.node), arrival.edge
    if edge and edge.source == arrival.node and edge.path == path:
        return _row(snapshot, arrival, path, edge.first, as_file)
    symbol = symbol_at(snapshot, arrival.node)
    return _row(snapshot, arrival, path, Position(symbol.name_line if symbol else 1), as_file)


def dependency_row(snapshot: Snapshot, arrival: Arrival, *, as_file: bool = False) -> ImpactRow:
    assert arrival.edge
    return _row(snapshot, arrival._replace(via=arrival.edge.path), arrival.edge.path, arrival.edge.first, as_file)


def _row(snapshot: Snapshot, arrival: Arrival, shown_in: str, position: Position, as_file: bool) -> ImpactRow:
    path, name = path_of(arrival.node), name_of_node(arrival.node)
    location = snapshot.location(shown_in, *position)
    return ImpactRow(
        path,
        position.line,
        location,
        excerpt(location.line_text),
        "" if as_file else name,
        arrival.distance,
        arrival.via or path,
        is_in_tests(snapshot, path, name),
        confidence_name(arrival.confidence),
    )
