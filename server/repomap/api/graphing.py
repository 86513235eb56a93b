"""The dependency graph, its diagram, impact, paths and references."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Sequence

from repomap.api.session import PathArgument, Session
from repomap.base.checks import checked_count, checked_flag, checked_text
from repomap.base.errors import InvalidRequestError
from repomap.base.limits import MAX_DEPTH
from repomap.base.wire import Encoding, code_points
from repomap.graph.diagram import Diagram
from repomap.graph.file_graph import file_graph
from repomap.graph.impact import Impact
from repomap.graph.listing import Graph, list_graph
from repomap.graph.names.inference import DEFAULT_SECONDS, MAX_SECONDS, Inference
from repomap.graph.paths import Chain, shortest_chain
from repomap.graph.references import References, list_references
from repomap.graph.targets import Place, Target, place_under_cursor, places_named, target_of
from repomap.index.lookup import indexed_file
from repomap.index.snapshot import Snapshot

# Gives what an answer is about, and the places from which it starts.
Finder = Callable[[Snapshot, Inference], tuple[Target, Sequence[Place]]]


@dataclasses.dataclass(frozen=True, slots=True)
class Cursor:
    """A position in a file, as a target. `line` counts from 1, and `column` from 0 in units of `encoding`."""

    path: PathArgument
    line: int
    column: int = 0
    encoding: Encoding = "utf-32"


class Graphing(Session):
    def graph(self, *, unresolved: bool = False) -> Graph:
        """Every file-to-file edge, and with `unresolved` the imports that lead nowhere."""
        listed = checked_flag("unresolved", unresolved)
        return self._answer(
            lambda snapshot: list_graph(snapshot, unresolved=listed),
            lambda graph: [edge.from_ for edge in graph.edges] + [entry.path for entry in graph.unresolved or ()],
        )

    def diagram(
        self, *, depth: int | None = None, focus: PathArgument | None = None, tests: bool = True, type_only: bool = True
    ) -> Diagram:
        """How folders depend on each other, as Mermaid and as data. `focus` opens one folder or file."""
        from repomap.graph.diagram.drawing import draw

        levels = checked_depth(depth)
        subject = None if focus is None or focus == "" else self._relative(focus, "focus")
        tests, type_only = checked_flag("tests", tests), checked_flag("typeOnly", type_only)
        return self._answer(
            lambda snapshot: draw(snapshot, levels, subject, tests=tests, type_only=type_only), _cited_by_diagram
        )

    def impact_of_changes(self, since: str, *, depth: int | None = None, seconds: int = DEFAULT_SECONDS) -> Impact:
        """The impact of all that differs from a git revision: committed or not, tracked or not, saved or not."""
        from repomap.graph.impact.changes import changes_since
        from repomap.graph.impact.report import impact_of

        revision, levels = checked_text("diff", since), checked_depth(depth)

        def compute(snapshot: Snapshot) -> Impact:
            changes = changes_since(snapshot, self.root, revision)
            # With the deleted files put back, the imports that still name them resolve.
            both = Snapshot(snapshot.stored, {**snapshot.buffers, **changes.deleted_files})
            try:
                view = both if changes.deleted_files else snapshot
                with self._inference(view, seconds) as inference:
                    impact = impact_of(view, Target("", "", None), changes.places, levels, inference, changes.gone)
            finally:
                both.forget()
            targets = tuple(
                Target(place.path, place.symbol.qualified_name if place.symbol else "", None)
                if place in changes.gone
                else target_of(snapshot, place)
                for place in changes.places
            )
            notice = impact.notice if targets else f"No indexed file differs from {revision}."
            return dataclasses.replace(impact, changes=targets, notice=notice, coverage=file_graph(snapshot).coverage)

        return self._answer(compute, cited_by_impact)

    def path(self, from_: PathArgument, to: PathArgument) -> Chain:
        """The shortest chain of imports between two files, folders, or the files of two symbols."""
        names = _checked_name("from", from_), _checked_name("to", to)

        def compute(snapshot: Snapshot) -> Chain:
            starts, ends = ({place.path for place in places_named(snapshot, name, self._relative)} for name in names)
            return shortest_chain(snapshot, starts, ends, names)

        return self._answer(compute, lambda chain: [hop.from_ for hop in chain.hops])

    def references(self, target: str | Cursor, *, seconds: int = DEFAULT_SECONDS) -> References:
        """Every use of a symbol, each either confirmed or matched by name only."""
        find = self._finder(target)

        def compute(snapshot: Snapshot) -> References:
            with self._inference(snapshot, seconds) as inference:
                found, places = find(snapshot, inference)
                path, symbol = places[0]
                if symbol is None:
                    raise InvalidRequestError(f"That names no symbol, only {found.path}. `impact` takes files.")
                return list_references(snapshot, path, symbol, inference)

        return self._answer(compute, lambda found: [found.target.path, *(each.path for each in found.references)])

    def _finder(self, target: PathArgument | Cursor) -> Finder:
        def find(snapshot: Snapshot, inference: Inference) -> tuple[Target, Sequence[Place]]:
            if isinstance(target, Cursor):
                places = [self._under(target, snapshot, inference)]
                return target_of(snapshot, places[0]), places
            name = _checked_name("target", target)
            places = places_named(snapshot, name, self._relative)
            found = target_of(snapshot, places[0])
            is_folder = places[0].symbol is None and (self.root / name).is_dir()
            return dataclasses.replace(found, path=self._relative(name)) if is_folder else found, places

        return find

    def _under(self, cursor: Cursor, snapshot: Snapshot, inference: Inference) -> Place:
        file = indexed_file(snapshot, self._relative(cursor.path))
        line = checked_count("line", cursor.line, file.lines + 1)  # an editor shows a line after the last newline
        text = "".join(snapshot.lines(file.path)[line - 1 : line])
        column = code_points(text, checked_count("column", cursor.column, 2**31, 0), cursor.encoding)
        return place_under_cursor(snapshot, file.path, line, column, inference)

    def _inference(self, snapshot: Snapshot, seconds: int) -> Inference:
        return Inference(
            snapshot, self.root, self.settings.cache_dir, checked_count("seconds", seconds, MAX_SECONDS, 0)
        )


def checked_depth(depth: int | None) -> int | None:
    return None if depth is None else checked_count("depth", depth, MAX_DEPTH)


def _checked_name(name: str, value: PathArgument) -> str:
    return checked_text(name, os.fspath(value) if isinstance(value, os.PathLike) else value)


def _cited_by_diagram(diagram: Diagram) -> list[str]:
    imports = [*(edge.imports for edge in diagram.edges), *(cycle.imports for cycle in diagram.cycles)]
    return [each.from_ for group in imports for each in group] + [module.location.path for module in diagram.modules]


def cited_by_impact(impact: Impact) -> Iterable[str]:
    rows = (*impact.dependents, *impact.dependencies, *impact.tests, *impact.documents)
    locations = [*(row.location for row in rows), *(each.location for each in (impact.target, *impact.changes))]
    return (location.path for location in locations if location)
