"""One open workspace: its index kept fresh, and answers checked against the disk."""

import os
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import TypeVar

from repomap.api.cache import remove_vanished
from repomap.api.edges import EdgeKeeper
from repomap.api.status import Activity
from repomap.base.checks import checked_text
from repomap.base.errors import RepoMapError, UnknownTargetError
from repomap.base.phases import phase
from repomap.base.settings import Settings
from repomap.index import database
from repomap.index.analysis import Analysis
from repomap.index.snapshot import Snapshot
from repomap.index.updater import IndexUpdater
from repomap.index.workspace_index import WorkspaceIndex

T = TypeVar("T")
PathArgument = str | os.PathLike[str]

_ATTEMPTS = 10
_ATTEMPTS_WITHOUT_WAITING = 6


class Session:
    def __init__(self, root: PathArgument, settings: Settings, on_progress: Callable[[Activity], None]) -> None:
        self.settings = settings
        self.index = WorkspaceIndex(root, settings)
        self.root: Path = self.index.root
        self.updater: IndexUpdater | None = None  # set by `watch`
        self.indexing = Activity("indexing", "Reading the files")  # the progress of the latest sync
        self.on_progress = on_progress
        self.edges = EdgeKeeper(self.index, settings.threads, self.report_progress)
        self._has_pruned_cache = False
        self._answering: list[int] = []  # the threads that are in `answer`

    def watch(self, on_change: Callable[[], None]) -> None:
        """Follow file events on a thread, which calls `on_change` whenever the index has changed."""

        def changed() -> None:
            on_change()
            self._prune_cache()

        self.updater = IndexUpdater(self.index, self.report_progress, changed, self.edges.catch_up, self.is_answering)
        self.updater.start()

    def close(self) -> None:
        self.index.close()
        if self.updater:
            self.updater.close()

    def answer(
        self,
        compute: Callable[[Snapshot], T],
        cited: Callable[[T], Iterable[str]] = lambda _: (),
        timeout: float | None = None,
        *,
        needs_edges: bool = False,
    ) -> T:
        """Return `compute` of a fresh snapshot; start over if a `cited` file has changed or the index is damaged.

        Under `watch`, after `timeout` seconds it uses an index that is still being written. Cited files that have
        changed are then read from the disk and laid over it. With `needs_edges`, a graph that is far behind is first
        stored, with progress.
        """
        self._answering.append(thread := threading.get_ident())
        try:
            return self._fresh_answer(compute, cited, timeout, needs_edges)
        finally:
            self._answering.remove(thread)

    def graph_answer(self, compute: Callable[[Snapshot], T], cited: Callable[[T], Iterable[str]] = lambda _: ()) -> T:
        return self.answer(compute, cited, needs_edges=True)

    def is_answering(self) -> bool:
        return bool(self._answering)

    def _fresh_answer(
        self,
        compute: Callable[[Snapshot], T],
        cited: Callable[[T], Iterable[str]],
        timeout: float | None,
        needs_edges: bool,
    ) -> T:
        self._refresh(timeout, None if self.updater is None else ())
        failures = 0
        reread: dict[str, Analysis | None] = {}
        for attempt in range(_ATTEMPTS):
            is_settled = self.updater is None or self.updater.is_settled
            try:
                if needs_edges or self.updater is None:
                    self.edges.prepare(waits=needs_edges, stores_little=self.updater is None)
                with self.index.snapshot().with_files({} if is_settled else reread) as snapshot:
                    if snapshot.stored.is_partial and is_settled:  # another process is rebuilding it
                        self._refresh(timeout, None)
                        continue
                    with phase("the answer"):
                        result = compute(snapshot)
                    outdated = self.index.outdated(snapshot, cited(result))
            except sqlite3.Error as error:
                failures += is_settled
                if failures > 1:  # a sync did not help
                    if not database.is_damage(error):
                        raise database.cache_error(self.index.file, error) from error
                    self.rebuild()
                self._refresh(timeout if is_settled else None, None)
                continue
            if not outdated:
                if self.updater is None and not needs_edges:
                    self.edges.catch_up()
                return result
            if not self._refresh(timeout if attempt < _ATTEMPTS_WITHOUT_WAITING else None, outdated):
                reread |= {path: self.index.read_now(path) for path in outdated}
        raise RepoMapError("The files or the index kept changing while this was answered. Ask again.")

    def rebuild(self) -> None:
        """Discard the index. The updater, or else the next answer, builds it anew."""
        if self.updater:
            self.updater.notice(None, rebuild=True)
        else:
            self.index.discard(self.report_progress)

    def report_progress(self, work: str, done: int, total: int) -> None:
        self.indexing = Activity("indexing", work, done, total)
        self.on_progress(self.indexing)

    def relative(self, path: PathArgument, name: str = "path") -> str:
        """Return the workspace path for one that is absolute, or relative to the root."""
        text = checked_path(name, path)
        absolute = Path(os.path.realpath(self.root / text))
        if not absolute.is_relative_to(self.root):
            raise UnknownTargetError(f"{text} is outside the workspace {self.root}.")
        return absolute.relative_to(self.root).as_posix()

    def _refresh(self, timeout: float | None, changed: Collection[str] | None) -> bool:
        """Index the `changed` paths, or all for None, and what the watcher has seen. Return False on a timeout."""
        if self.updater is None:
            self.index.sync(changed, self.report_progress)
            self._prune_cache()
            return True
        if changed is None or changed:
            self.updater.notice(changed)
        # Only the first question after a large checkout spends the time finding out that it is large.
        is_settled = self.updater.settle(timeout and timeout - self.updater.update_seconds)
        if is_settled and self.updater.failure:
            raise self.updater.failure
        return is_settled

    def _prune_cache(self) -> None:
        if not self._has_pruned_cache:
            self._has_pruned_cache = True
            remove_vanished(self.settings)


def checked_path(name: str, value: PathArgument) -> str:
    return checked_text(name, os.fspath(value) if isinstance(value, os.PathLike) else value)
