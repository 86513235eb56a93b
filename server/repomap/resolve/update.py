"""Bring the graph in line with a snapshot. This is the one way in which it stays fresh.

Each stage runs for the files that were edited, and for those that have looked up something which an earlier stage now
offers differently. So an edit inside a function resolves that file alone, and the result equals a fresh build's.
"""

import copy
import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import TypeVar

from repomap.base.cancellation import check_cancelled
from repomap.base.phases import phase
from repomap.index.outline import outline_of
from repomap.index.parse_pool import run_jobs
from repomap.index.snapshot import Snapshot
from repomap.index.write_lock import Report
from repomap.resolve.edges import Edge
from repomap.resolve.lookups import Key, hashed
from repomap.resolve.project import SnapshotProject
from repomap.resolve.stages.contracts import CLIENT_CALLS
from repomap.resolve.stages.entries import ENTRIES, ROUTES, WHOLE_WORKSPACE, NotedTargets, entries_in, routes_in
from repomap.resolve.stages.exposures import EXPOSURES
from repomap.resolve.stages.facts import FACTS, FactsJob, may_have_facts
from repomap.resolve.stages.imports import IMPORTS, ImportResolver
from repomap.resolve.stages.outlines import OUTLINES, names_in
from repomap.resolve.stages.overrides import OVERRIDES
from repomap.resolve.stages.summaries import SUMMARIES
from repomap.resolve.stages.versions import VERSIONS, versions_of
from repomap.resolve.steps import NO_STEP, NewerSteps, Stage, Step, Steps, decoded

V = TypeVar("V")

_JOBS_AT_ONCE = 2_000  # their texts are in memory


def edited_files(snapshot: Snapshot, steps: Steps) -> set[str]:
    """Return the files that have come, gone or changed since the steps were taken."""
    if snapshot.stored.is_resolved and not (snapshot.buffers or steps.newer):
        return set()
    before, now = steps.values(VERSIONS), versions_of(snapshot)
    return {path for path, _ in before.items() ^ now.items()}


class Update:
    """Call `up_to_routes`, and then `edges`. It keeps no snapshot, so that one can keep it."""

    def __init__(self, snapshot: Snapshot, newer: NewerSteps) -> None:
        self.steps = Steps(snapshot.stored, newer)
        self.edited = edited_files(snapshot, self.steps)
        self._is_first = not (newer or snapshot.stored.rows("SELECT 1 FROM steps LIMIT 1"))
        self._due = set(self.edited)  # and the files of which a stage has made something else
        self._changed: set[int] = set()  # hashed keys

    def continued(self, snapshot: Snapshot) -> "Update":
        """Return a copy, which leaves this one valid if the work on it is cancelled."""
        other = copy.copy(self)
        other.steps = Steps(snapshot.stored, self.steps.newer)
        other._due, other._changed = set(self._due), set(self._changed)
        return other

    def up_to_routes(self, snapshot: Snapshot) -> None:
        """Run the stages that need only words and symbols, and so take little time even at the first build."""
        if not self.edited:
            return
        with phase("imports"):
            for path in self.edited:
                self._record(VERSIONS, path, Step.of(versions_of(snapshot).get(path)))
            self._run(snapshot, OUTLINES, lambda path: (names_in(snapshot, path), set()))
            self._run(snapshot, IMPORTS, ImportResolver(snapshot).links)
        with phase("entry points"):
            project = SnapshotProject(snapshot, self.steps)
            self._run(snapshot, ENTRIES, lambda path: (entries_in(project, path), project.lookups.take()))
            if self._is_first or self.steps.readers(ROUTES, self._changed):
                routes = routes_in(project, project.lookups, self.steps.values(ENTRIES))
                self._record(ROUTES, WHOLE_WORKSPACE, Step.of(routes, project.lookups.take()))

    def edges(self, snapshot: Snapshot, processes: int, report: Report) -> Iterator[tuple[str, list[Edge]]]:
        """Run the other stages, and yield each file whose edges are to be replaced, with the new ones."""
        if not self.edited:
            return
        from repomap.frameworks.contracts import client_calls
        from repomap.frameworks.markup.exposure import exposed_by
        from repomap.resolve.names.resolver import UseResolver
        from repomap.resolve.producers.file import edges_of

        with phase("uses"):
            self._read_facts(snapshot, processes, report)
        with phase("edges"):
            project = SnapshotProject(snapshot, self.steps, keeps_lines=False)
            resolver, lookups = UseResolver(project), project.lookups
            self._run(snapshot, OVERRIDES, lambda path: (resolver.inheritance_in(path), lookups.take()))
            self._run(snapshot, EXPOSURES, lambda path: (exposed_by(project, path), lookups.take()))
            self._run(snapshot, CLIENT_CALLS, lambda path: (client_calls(project, path), lookups.take()))
            routes = self.steps.value(ROUTES, WHOLE_WORKSPACE)
            targets = NotedTargets(lookups, self.steps.values(ENTRIES), routes.routes if routes else ())
            paths = self._due_in(SUMMARIES)
            for done, path in enumerate(paths):
                report("Resolving names", done, len(paths))
                edges, summary = edges_of(project, resolver, targets, path) if path in snapshot.files else ([], None)
                self.steps.put(SUMMARIES, path, _step(path, summary and tuple(summary), lookups.take()))
                yield path, edges

    def _read_facts(self, snapshot: Snapshot, processes: int, report: Report) -> None:
        files = [file for path in sorted(self.edited) if (file := snapshot.files.get(path)) and may_have_facts(file)]
        for path in self.edited.difference(file.path for file in files):
            self._record(FACTS, path, NO_STEP)
        folder = snapshot.stored.file.parent
        for start in range(0, len(files), _JOBS_AT_ONCE):
            jobs = [_facts_job(snapshot, file.path) for file in files[start : start + _JOBS_AT_ONCE]]
            with closing(run_jobs(folder, jobs, cwd=folder, processes=processes)) as batches:
                for done, step in enumerate(itertools.chain.from_iterable(batches), start):
                    report("Reading what the code uses", done, len(files))
                    self._record(FACTS, files[done].path, step)

    def _due_in(self, stage: Stage[V]) -> list[str]:
        return sorted((self._due | self.steps.readers(stage, self._changed)) - {WHOLE_WORKSPACE})

    def _run(self, snapshot: Snapshot, stage: Stage[V], resolve: Callable[[str], tuple[object, set[Key]]]) -> None:
        for path in self._due_in(stage):
            check_cancelled()
            self._record(stage, path, _step(path, *resolve(path)) if path in snapshot.files else NO_STEP)

    def _record(self, stage: Stage[V], path: str, step: Step) -> None:
        """Keep a result, and note the keys under which it offers something else than the last one did."""
        old = None if self._is_first else self.steps.encoded_value(stage, path)
        self.steps.put(stage, path, step)
        if not self._is_first and old != step.value and decoded(old) != decoded(step.value):
            before, after = (_by_key(stage, path, decoded(data)) for data in (old, step.value))
            self._changed.update(hashed(key) for key in before | after if before.get(key) != after.get(key))
            if stage is not ENTRIES:  # a file looks up its own too, without the lines of their handlers
                self._due.add(path)


def _step(path: str, value: object, looked_up: Iterable[Key]) -> Step:
    return Step.of(value, (key for key in looked_up if key[0] != path))  # a file's own change is never missed


def _facts_job(snapshot: Snapshot, path: str) -> FactsJob:
    text = snapshot.text(path)
    return FactsJob(snapshot.files[path], text, outline_of(snapshot, path).symbols if "fixture" in text else ())


def _by_key(stage: Stage[V], path: str, value: V | None) -> dict[Key, list[object]]:
    by_key: dict[Key, list[object]] = {}
    for key, summary in () if value is None else stage.offers(path, value):
        by_key.setdefault(key, []).append(summary)
    return by_key
