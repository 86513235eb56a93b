"""The tests to run for a change, as an impact."""

from collections.abc import Sequence

from repomap.base.limits import MAX_DEPTH
from repomap.frameworks.runners import commands_for
from repomap.graph.file_graph import import_coverage
from repomap.graph.impact import gaps
from repomap.graph.impact.chosen_tests import choose_tests, guess_tests, is_test_node
from repomap.graph.impact.results import Impact, RunCommand, shell_line, shell_script
from repomap.graph.impact.rows import dependent_row
from repomap.graph.impact.started_workflows import started_workflows
from repomap.graph.impact.starts import Start, changes_of, kinds_for, users_from
from repomap.graph.targets import Target
from repomap.graph.walk import Arrival, Walk
from repomap.graph.wording import counted
from repomap.index.snapshot import Snapshot
from repomap.resolve.current import project_of
from repomap.resolve.edges import Confidence
from repomap.resolve.nodes import file_node, path_of


def tests_to_run(
    snapshot: Snapshot, target: Target, starts: Sequence[Start], depth: int | None, also_changed: Sequence[str] = ()
) -> Impact:
    """Return the test files that can run the `starts`, nearest first. `also_changed` are files that are no nodes."""
    changes, users, kinds = changes_of(starts), users_from(snapshot, starts), kinds_for(snapshot)
    every_way, surer_ways = Walk(users, changes, kinds), Walk(users, changes, kinds, Confidence.LIKELY)
    for walk in (every_way, surer_ways):
        walk.finish()
    chosen = choose_tests(snapshot, every_way, starts)
    guesses = [(start, guess_tests(snapshot, users, kinds, start)) for start in chosen.untested]
    reached = (each for walk in (surer_ways, every_way) for each in walk.arrivals.values())
    arrivals = [each for each in reached if path_of(each.node) in chosen.files and is_test_node(snapshot, each.node)]
    arrivals += (each for _, found in guesses for each in found)
    nearest: dict[str, Arrival] = {}
    for arrival in sorted(arrivals, key=lambda each: (each.confidence == Confidence.POSSIBLE, *_in_order(each))):
        nearest.setdefault(path_of(arrival.node), arrival)
    within = [each for each in nearest.values() if depth is None or depth == MAX_DEPTH or each.distance <= depth]
    rows = tuple(dependent_row(snapshot, each, as_file=True) for each in sorted(within, key=_in_order))

    project = project_of(snapshot)
    commands = tuple(
        RunCommand(runner, folder, tuple(arguments), shell_line(folder, arguments), tuple(paths))
        for runner, folder, arguments, paths in commands_for(project, [row.path for row in rows])
    )
    covered = {path for command in commands for path in command.paths}
    left_out = [row.path for row in rows if row.path not in covered]
    found = (
        *gaps.of_untested(snapshot, guesses),
        *gaps.of_requests(snapshot, surer_ways, in_tests_only=True),
        *gaps.of_programs(snapshot, surer_ways),
        *gaps.of_starts(snapshot, surer_ways, starts),
        *gaps.of_dead_ends(snapshot, surer_ways),
        *gaps.gaps_at(snapshot, "runner", map(file_node, left_out), "No runner is known for {}."),
    )
    changed = list(dict.fromkeys([*(start.target.path for start in starts), *also_changed]))
    return Impact(
        target,
        dependents=(),
        dependencies=(),
        tests=rows,
        coverage=import_coverage(snapshot),
        notice=f"A greater depth adds {counted(len(nearest) - len(rows), 'test file')}." * (len(rows) < len(nearest)),
        complete=len(rows) == len(nearest) and not found,
        gaps=found,
        commands=commands,
        script=shell_script([each.command for each in commands], left_out),
        untested=tuple(start.target for start in chosen.untested),
        workflows=tuple(started_workflows(project, changed)),
    )


def _in_order(arrival: Arrival) -> tuple[int, int, str]:
    return arrival.distance, -arrival.confidence, arrival.node
