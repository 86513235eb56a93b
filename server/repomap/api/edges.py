"""Decide when the graph's edges are stored, and by which process. Words never wait for a large share of them."""

import sqlite3
import subprocess
from contextlib import suppress

from repomap.base.errors import RepoMapError
from repomap.index.workspace_index import WorkspaceIndex
from repomap.index.write_lock import BusyError, Report
from repomap.resolve.current import is_quick_to_resolve
from repomap.resolve.store import store_graph, store_graph_in_background


class EdgeKeeper:
    def __init__(self, index: WorkspaceIndex, processes: int, report: Report) -> None:
        self._index, self._processes, self._report = index, processes, report
        self._background: subprocess.Popen[bytes] | None = None

    @property
    def is_in_background(self) -> bool:
        return self._background is not None and self._background.poll() is None

    def prepare(self, *, waits: bool, stores_little: bool) -> None:
        """Store a large change if the question `waits` for it, and with `stores_little` a small one."""
        if self._index.stored().is_resolved:
            return
        if is_quick_to_resolve(self._index.snapshot()):
            if stores_little:
                self._store(lambda *_: None, waits=False)
        elif waits:
            self._store(self._report, waits=True)

    def catch_up(self) -> None:
        """Store a small change now, and have a large one stored in the background."""
        with suppress(sqlite3.Error, RepoMapError, BusyError):  # the next question meets and reports the same
            if self.is_in_background or self._index.stored().is_resolved:
                return
            if is_quick_to_resolve(self._index.snapshot()):
                self._store(lambda *_: None, waits=False)
                return
            with self._index.writing(lambda *_: None, lambda writer: True):  # else another is at it
                self._background = store_graph_in_background(self._index.file, self._processes)

    def _store(self, report: Report, *, waits: bool) -> None:
        """A reader that does without the lock resolves the rest in memory."""
        with suppress(BusyError), self._index.writing(report, lambda writer: not waits or writer.is_suspended) as lock:
            if lock.is_usable():
                self._index.release_snapshot()
                store_graph(lock, self._processes, report)
