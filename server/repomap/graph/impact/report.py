"""What a change reaches and what it rests on, as far as was asked or as stays readable."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from repomap.base.limits import MAX_DEPTH
from repomap.graph.file_graph import import_coverage
from repomap.graph.impact import gaps
from repomap.graph.impact.chosen_tests import choose_tests, is_test_node
from repomap.graph.impact.results import Impact
from repomap.graph.impact.rows import dependency_row, dependent_row, is_in_tests
from repomap.graph.impact.starts import Start, changes_of, kinds_for, users_from
from repomap.graph.inference import Inference
from repomap.graph.targets import Target
from repomap.graph.walk import Arrival, Neighbours, Walk
from repomap.graph.wording import counted, listed
from repomap.index.outline import is_declaration_file, outline_of
from repomap.index.snapshot import Snapshot
from repomap.index.test_cases import test_names
from repomap.resolve.current import graph_of, symbol_at
from repomap.resolve.edges import DECLARATION, KINDS, WHOLE_FILE, Confidence, Kind
from repomap.resolve.nodes import Node, dispatched_name, name_of_node, node_of, path_of


class _Limits(NamedTuple):
    """How much is shown when no depth is given, in rows."""

    enough: int  # with this many it takes no further distance
    most: int  # nor one that would end above this


_DEPENDENTS, _DEPENDENCIES = _Limits(40, 150), _Limits(15, 40)
_WEIGHT_OF_A_TEST = 0.2
_MOST_TESTS_OF_A_FILE = 3  # beyond the first distance, more are shown as their file
_MOST_POSSIBLE = 10
_BINDINGS = ("binding", "reexport")
# Forwards, a walk stops at a type: only those of its members that are called matter.
_NEEDS = {
    **dict.fromkeys(("call", "use", "injection", "annotation", "registration", "fixture"), Kind()),
    **dict.fromkeys(("name", "file", "runs", "request", "link", "test request"), Kind()),
    **dict.fromkeys(("rpc", "test rpc", "contract"), Kind()),
    **dict.fromkeys(("import", "load", "binding", "local binding"), Kind(WHOLE_FILE)),
    **dict.fromkeys(("reexport", "mod", "document"), Kind(DECLARATION)),
    "part": Kind(DECLARATION | WHOLE_FILE),
    "handler": KINDS["handler"],
}


def impact_of(
    snapshot: Snapshot, target: Target, starts: Sequence[Start], depth: int | None, inference: Inference
) -> Impact:
    changes, users, kinds = changes_of(starts), users_from(snapshot, starts, inference), kinds_for(snapshot)
    whole_files = {path_of(node) for node, change in changes.items() if change & WHOLE_FILE}
    limit = None if depth == MAX_DEPTH else depth

    def by_file(walk: Walk, arrival: Arrival) -> bool:
        return bool(walk.change_at(arrival.node) & WHOLE_FILE) or (
            bool(whole_files) and len(whole_files) == len(starts)
        )

    upward = Walk(users, changes, kinds, Confidence.LIKELY)
    nearest = list(upward.ahead)
    dependents = _Listing(snapshot, upward, whole_files, by_file)
    dependents.fill(depth, _DEPENDENTS)
    every_way = Walk(users, changes, kinds)
    every_way.finish(limit if depth else dependents.distance if dependents.has_more else None)
    chosen = choose_tests(snapshot, every_way, starts).files - whole_files
    rows = [
        dependent_row(snapshot, each, as_file=as_file) for each, as_file in dependents.with_tests(chosen, every_way)
    ]

    downward = Walk(
        Neighbours(graph_of(snapshot), backwards=False), _with_members(snapshot, changes), _NEEDS, Confidence.LIKELY
    )
    dependencies = _Listing(snapshot, downward, whole_files, by_file)
    dependencies.fill(depth, _DEPENDENCIES)

    has_more = dependents.has_more or any(is_test_node(snapshot, each.node) for each in every_way.ahead)
    found = [*gaps.of_starts(snapshot, upward, starts), *gaps.of_requests(snapshot, every_way, in_tests_only=False)]
    notices = [_limit_notice(dependents, dependencies, has_more), *_remarks(upward), inference.notice]
    if dependents.left_out:
        notices.append(f"Left out {counted(dependents.left_out, 'possible use')}; `references` lists them.")
    documents = (edge for node in changes for edge in users[node] if edge.kind == "document")
    cases = (
        test_names(snapshot, path).get(name_of_node(e.node))
        for e in nearest
        if (path := path_of(e.node)) in chosen | whole_files
    )
    return Impact(
        target,
        dependents=tuple(row for row in rows if not row.test),
        dependencies=tuple(dependency_row(snapshot, each, as_file=as_file) for each, as_file in dependencies.shown),
        tests=tuple(row for row in rows if row.test),
        coverage=import_coverage(snapshot),
        notice=" ".join(filter(None, notices)),
        complete=not (has_more or dependents.left_out or found),
        documents=tuple(
            dependent_row(snapshot, Arrival(edge.source, 1, edge.confidence, path_of(edge.target), edge))
            for edge in sorted(documents)
        ),
        test_cases=tuple(sorted(filter(None, cases))),
        gaps=tuple(found),
    )


class _Listing:
    """The part of a walk that is shown: each arrival, with whether it stands for its whole file."""

    def __init__(
        self, snapshot: Snapshot, walk: Walk, whole_files: set[str], by_file: Callable[[Walk, Arrival], bool]
    ) -> None:
        self._snapshot, self._walk, self._by_file = snapshot, walk, by_file
        self.shown: list[tuple[Arrival, bool]] = []
        self.distance, self.has_more, self.left_out = 0, False, 0
        self._files, self._paths = set(whole_files), {path_of(node) for node in walk.starts}

    def fill(self, depth: int | None, limits: _Limits) -> None:
        walk, weight = self._walk, 0.0
        while not walk.is_done:
            is_full = weight >= limits.enough if depth is None else depth == self.distance != MAX_DEPTH
            if is_full and self._rows_of(walk.ahead):
                self.has_more = True
                return
            level = self._rows_of(walk.advance())
            weight += sum(_WEIGHT_OF_A_TEST if self._is_test(each) else 1 for each, _ in level)
            if level and (is_full or (depth is None and self.shown and weight > limits.most)):
                self.has_more = True
                return
            self._show(level)
            self.distance += not is_full

    def with_tests(self, chosen: Set[str], every_way: Walk) -> list[tuple[Arrival, bool]]:
        """Return the rows, in which the files of tests are exactly those that were chosen."""
        snapshot = self._snapshot
        rows = [row for row in self.shown if path_of(row[0].node) in chosen or not is_test_node(snapshot, row[0].node)]
        self.left_out += sum(each.distance == 1 for each, _ in self.shown) - sum(each.distance == 1 for each, _ in rows)
        missing = set(chosen) - {path_of(each.node) for each, _ in rows if is_test_node(snapshot, each.node)}
        for node, arrival in every_way.arrivals.items():
            if path_of(node) in missing and node not in every_way.starts and is_test_node(snapshot, node):
                missing.remove(path_of(node))
                rows.append((arrival._replace(distance=max(1, arrival.distance)), True))
        return sorted(rows, key=lambda row: _in_order(row[0]))

    def _show(self, level: list[tuple[Arrival, bool]]) -> None:
        possible = [row for row in level if row[0].confidence == Confidence.POSSIBLE and not self._is_test(row[0])]
        if len(possible) > _MOST_POSSIBLE:
            self.left_out += len(possible)
            level = [row for row in level if row[0].confidence > Confidence.POSSIBLE or self._is_test(row[0])]
        self.shown += level
        self._paths.update(path_of(each.node) for each, _ in level)
        self._files.update(path_of(each.node) for each, as_file in level if as_file)

    def _rows_of(self, level: Iterable[Arrival]) -> list[tuple[Arrival, bool]]:
        arrivals = sorted(filter(self._is_worth_a_row, level), key=_in_order)
        used_in = Counter(path_of(each.node) for each in arrivals if not _is_binding(each))
        rows, files = [], set()
        for each in arrivals:
            path = path_of(each.node)
            is_crowded = each.distance > 1 and used_in[path] > _MOST_TESTS_OF_A_FILE and self._role(path) == "test"
            as_file = is_crowded or self._by_file(self._walk, each)
            if path not in files and (as_file or not (_is_binding(each) and (used_in[path] or path in self._paths))):
                rows.append((each, as_file))
                files.update([path] * as_file)
        return rows

    def _is_worth_a_row(self, arrival: Arrival) -> bool:
        path, edge = path_of(arrival.node), arrival.edge
        if not path or path in self._files or edge is None:
            return False
        if self._walk.neighbours.backwards:
            return edge.target.rpartition(".")[0] != edge.source  # a type's body names its own member
        is_prototype = name_of_node(arrival.node) and is_declaration_file(self._snapshot, path)
        is_local = arrival.node.startswith(f"{edge.source}.")
        return (
            arrival.confidence > Confidence.POSSIBLE
            and not is_local
            and not (is_prototype and self._is_defined(arrival))
        )

    def _is_defined(self, prototype: Arrival) -> bool:
        """Return whether the same use also leads to a definition, which says more than its prototype."""
        assert prototype.edge
        others = (each for each in self._walk.neighbours[prototype.edge.source] if each.target != prototype.node)
        return any(each.packed_positions == prototype.edge.packed_positions and path_of(each.target) for each in others)

    def _is_test(self, arrival: Arrival) -> bool:
        return is_in_tests(self._snapshot, path_of(arrival.node), name_of_node(arrival.node))

    def _role(self, path: str) -> str:
        return file.role if (file := self._snapshot.files.get(path)) else ""


def _is_binding(arrival: Arrival) -> bool:
    return arrival.edge is not None and arrival.edge.kind in _BINDINGS


def _in_order(arrival: Arrival) -> tuple[object, ...]:
    edge = arrival.edge
    return (
        arrival.distance,
        -arrival.confidence,
        path_of(arrival.node),
        edge.packed_positions if edge else b"",
        arrival.node,
    )


def _with_members(snapshot: Snapshot, changes: dict[Node, int]) -> dict[Node, int]:
    """Return the starts that are still there, and all that is defined inside them."""
    found = {node: change for node, change in changes.items() if path_of(node) in snapshot.files}
    for node, change in changes.items():
        if not change & WHOLE_FILE and (symbol := symbol_at(snapshot, node)):
            symbols = outline_of(snapshot, path_of(node)).symbols
            inside = (each for each in symbols if each.qualified_name.startswith(f"{symbol.qualified_name}."))
            found |= {node_of(path_of(node), each): change for each in inside}
    return found


def _remarks(walk: Walk) -> Iterator[str]:
    """Yield why some dependents do not name a start."""
    from_starts = [
        edge for edge, _ in walk.followed if edge.target in walk.starts and not walk.starts[edge.target] & WHOLE_FILE
    ]
    if uncalled := sorted({name_of_node(e.target) for e in from_starts if e.kind in ("member", "library member")}):
        yield f"No sure call of {listed(uncalled)} is known, so the uses of its type are listed."
    if hubs := sorted(
        {edge.source for edge in from_starts if edge.kind == "override" and walk.neighbours[edge.source]}
    ):
        yield f"Calls of {listed(list(map(dispatched_name, hubs)))} count, as they may run the override."


def _limit_notice(dependents: _Listing, dependencies: _Listing, has_more_dependents: bool) -> str:
    sides = (
        ("dependents and tests", dependents, has_more_dependents),
        ("dependencies", dependencies, dependencies.has_more),
    )
    cut = [f"{noun} beyond {counted(listing.distance, 'step')}" for noun, listing, has_more in sides if has_more]
    return f"A greater depth may show {', and '.join(cut)}." if cut else ""
