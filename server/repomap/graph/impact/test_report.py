"""The tests to run for a change, as an impact."""

from collections.abc import Sequence, Set

from repomap.base.limits import MAX_DEPTH
from repomap.frameworks.runners import commands_for
from repomap.graph.file_graph import file_graph
from repomap.graph.impact import gaps
from repomap.graph.impact.results import Gap, Impact, RunCommand, shell_line, shell_script
from repomap.graph.impact.started_workflows import started_workflows
from repomap.graph.impact.test_walk import ChosenTests, choose_tests
from repomap.graph.impact.triggers import Strength, triggers_of
from repomap.graph.impact.walks import row_of
from repomap.graph.targets import Place, Target, target_of
from repomap.graph.wording import counted
from repomap.index.project import SnapshotProject
from repomap.index.snapshot import Snapshot


def tests_to_run(
    snapshot: Snapshot,
    target: Target,
    starts: Sequence[Place],
    depth: int | None,
    gone: Set[Place] = frozenset(),
    also_changed: Sequence[str] = (),
) -> Impact:
    """Return the test files that can run the `starts`, and commands for them. `also_changed` are files not indexed."""
    chosen = choose_tests(snapshot, starts, keeps_remote=depth is not None)
    found = [row_of(snapshot, reach, at, path) for path, (at, reach) in chosen.files.items() if Place(path) not in gone]
    rows = tuple(row for row in found if depth is None or depth == MAX_DEPTH or row.distance <= depth)
    project = snapshot.memo(SnapshotProject)
    commands = tuple(
        RunCommand(runner, folder, tuple(arguments), shell_line(folder, arguments), tuple(paths))
        for runner, folder, arguments, paths in commands_for(project, [row.path for row in rows])
    )
    covered = {path for command in commands for path in command.paths}
    left_out = [row.path for row in rows if row.path not in covered]
    every_gap = [
        *_gaps(snapshot, chosen, gone),
        *gaps.gaps_at(snapshot, "runner", map(Place, left_out), "No runner is known for {}."),
    ]
    untested = [target_of(snapshot, place, is_gone=place in gone) for place in chosen.untested]
    changed = list(dict.fromkeys([*(place.path for place in starts), *also_changed]))
    return Impact(
        target,
        dependents=(),
        dependencies=(),
        tests=rows,
        coverage=file_graph(snapshot).coverage,
        notice=f"A greater depth adds {counted(len(found) - len(rows), 'test file')}." * (len(rows) < len(found)),
        complete=len(rows) == len(found) and not chosen.remote,
        gaps=tuple(gap for gap in every_gap if Place(gap.path) not in gone),
        commands=commands,
        script=shell_script([each.command for each in commands], left_out),
        untested=tuple(untested),
        workflows=tuple(each for each in started_workflows(project, changed) if Place(each.path) not in gone),
    )


def _gaps(snapshot: Snapshot, chosen: ChosenTests, gone: Set[Place]) -> list[Gap]:
    reached = [place for place in chosen.reached if place.path in snapshot.files and place not in gone]
    named = (
        each
        for each in reached
        if each.symbol and each.symbol.signature and each.symbol.kind not in ("variable", "constant")
    )
    ends = (each for each in named if all(trigger.strength < Strength.RUNS for trigger in triggers_of(snapshot, each)))
    templates = (each for each in reached if not each.symbol and not snapshot.files[each.path].language)
    unrendered = (
        each for each in templates if snapshot.files[each.path].role == "code" and not triggers_of(snapshot, each)
    )
    far = counted(len(chosen.remote), "test file")
    remote = f"Left out {far} that only far longer chains reach, such as {{}}. A depth of {MAX_DEPTH} adds them."
    settings = (each for each in chosen.untested if snapshot.files[each.path].role == "config")
    guessed = "The tests listed for {} are a guess: they use something that holds or registers it."
    return [
        *gaps.gaps_at(snapshot, "guess", chosen.guessed, guessed),
        *gaps.gaps_at(
            snapshot, "configuration", settings, "{} may configure the build or the tests, and so bear on all."
        ),
        *gaps.gaps_at(snapshot, "remote", map(Place, chosen.remote[:1]), remote),
        *gaps.unresolved_requests(snapshot, reached, in_tests_only=True),
        *gaps.started_from_outside(snapshot, reached),
        *gaps.unused(snapshot, [*ends, *unrendered]),
    ]
