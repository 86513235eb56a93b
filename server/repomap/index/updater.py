"""A background thread that keeps an index equal to the files, for as long as a server runs."""

import logging
import math
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable

from repomap.base.cancellation import POLL_SECONDS, Cancellation, check_cancelled
from repomap.base.debounce import defers
from repomap.base.errors import RepoMapError
from repomap.files.events import ROOT
from repomap.files.watcher import Watcher
from repomap.index import seal
from repomap.index.busy_files import BusyFiles
from repomap.index.workspace_index import WorkspaceIndex
from repomap.index.write_lock import Report

_TICK_SECONDS = 0.1  # a question reads the events itself, so this delays only the background
_POLL_SECONDS = 1.0
_AUDIT_SECONDS = 60.0  # events can be lost: a full queue, a network drive, a changed global ignore file
_RETRY_SECONDS = 5.0
# Watching thousands of folders and walking them again takes a while, so in a large project the first answer goes first.
_MANY_FOLDERS = 500
_FIRST_ANSWER_SECONDS = 0.3
_LARGEST_SHARE_OF_TIME = 0.1  # that polling may take

log = logging.getLogger(__name__)


class IndexUpdater:
    def __init__(
        self,
        index: WorkspaceIndex,
        on_progress: Report,
        on_change: Callable[[], None],
        on_pause: Callable[[], None],
        is_asked: Callable[[], bool],
    ) -> None:
        """`on_change` is called before questions go on, and `on_pause` once changes and questions have paused."""
        self.failure: RepoMapError | None = None
        self.has_synced = False
        self.lacks_late_rows = False  # until the routine sync that follows a large first build
        self._index = index
        self._on_progress = on_progress
        self._on_change = on_change
        self._on_pause = on_pause
        self._is_asked = is_asked
        self._next_pause = math.inf
        self._watcher = Watcher(index.root)
        self._busy_files = BusyFiles()
        self._watcher_lock = threading.Lock()
        self._state = threading.Condition()
        self._changed: set[str] = set()
        self._wants_walk = True
        self._wants_rebuild = False
        self._watches_later = False
        self._is_busy = False
        self._is_closed = False
        self._next_walk = self._started = 0.0
        self._generation = ""
        self._thread = threading.Thread(target=self._run, name="repomap-updater", daemon=True)

    def start(self) -> None:
        self._thread.start()

    @property
    def problem(self) -> str:
        return self._watcher.problem

    @property
    def is_settled(self) -> bool:
        return self._is_closed or not (self._is_busy or self._has_work())

    def notice(self, paths: Iterable[str] | None, *, rebuild: bool = False) -> None:
        """Have these paths looked at again, or all for None."""
        with self._state:
            self._changed.update(paths or ())
            self._wants_walk |= paths is None
            self._wants_rebuild |= rebuild
            self.has_synced &= not rebuild
            self._state.notify_all()

    @property
    def update_seconds(self) -> float:
        """How long the running update of a whole index has taken; 0 if none runs."""
        return time.monotonic() - self._started if self._is_busy and self.has_synced else 0.0

    def settle(self, timeout: float | None, *, busy_files: bool = True) -> bool:
        """Wait until every change made so far is in the index, and return False if `timeout` came first.

        Without `busy_files`, those that are written all the time may stay as they were.
        """
        self._collect_events(flush=busy_files)
        if self.is_settled and not (self.failure or self.lacks_late_rows) and not seal.is_intact(self._index.file):
            self.notice([""])  # it is damaged, or being written: taking the lock tells which
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        with self._state:
            while not self.is_settled and (left := deadline - time.monotonic()) > 0:
                check_cancelled()
                self._state.wait(min(left, POLL_SECONDS))
            return self.is_settled

    def close(self) -> None:
        with self._state:
            self._is_closed = True
            self._state.notify_all()
        self._thread.join(2)

    def _has_work(self) -> bool:
        return bool(self._changed) or self._wants_walk

    def _collect_events(self, *, flush: bool = False) -> None:
        # Drained events exist nowhere else, so a cancelled request must not stop this halfway.
        Cancellation().run(lambda: self._queue_events(flush))

    def _queue_events(self, flush: bool) -> None:
        with self._watcher_lock:
            events = self._watcher.drain()
            # The index's list of skipped files is only to be trusted while no change waits to be stored.
            events = {path for path in events if not (self.is_settled and self._index.is_still_skipped(path))}
            paths = self._busy_files.due(events, time.monotonic()) | (self._busy_files.flush() if flush else set())
            if paths:
                self.notice(None if ROOT in paths else paths)

    def _run(self) -> None:
        while not self._is_closed:
            self._collect_events()
            if not self._has_work() and not defers(self._next_pause, self._is_asked):
                self._next_pause = math.inf
                self._on_pause()
            with self._state:
                is_routine = not self._has_work()
                if is_routine and defers(self._next_walk, self._is_asked):
                    self._state.wait(_TICK_SECONDS)
                    continue
                changed = None if self._wants_walk or is_routine else self._changed
                rebuild = self._wants_rebuild
                self._changed, self._wants_walk, self._wants_rebuild = set(), False, False
                self._started = time.monotonic()
                self._is_busy = not is_routine  # no question need wait for an audit
            self._work(changed, rebuild)
        with self._watcher_lock:
            self._watcher.close()

    def _work(self, changed: set[str] | None, rebuild: bool) -> None:
        try:
            self._sync(changed, rebuild)
            self.failure = None
        except Exception as error:
            if not isinstance(error, RepoMapError):
                log.exception("indexing %s failed", self._index.root)
            self.failure = error if isinstance(error, RepoMapError) else RepoMapError(f"Indexing failed: {error!r}")
        with self._state:
            self._is_busy = False
            self.has_synced = not self._wants_rebuild
            self._state.notify_all()

        if not (self.failure or self.lacks_late_rows):
            self._next_pause = time.monotonic() + _FIRST_ANSWER_SECONDS
        if (self._watches_later or self.lacks_late_rows or self._index.unstored) and not self.failure:
            self._next_walk = time.monotonic() + _FIRST_ANSWER_SECONDS
        elif changed is None or self.failure:
            pause = _RETRY_SECONDS if self.failure else _POLL_SECONDS if self.problem else _AUDIT_SECONDS
            cost = time.monotonic() - self._started
            self._next_walk = time.monotonic() + max(pause, min(cost / _LARGEST_SHARE_OF_TIME, _AUDIT_SECONDS))

    def _sync(self, changed: set[str] | None, rebuild: bool) -> None:
        if rebuild:
            self._index.discard()
        if self._watches_later:
            self._follow()  # before the walk, which then finds what changed meanwhile
            changed = None
        self._index.sync(None if self.failure else changed, self._on_progress, words_first=self._is_busy)
        is_first = not self.has_synced and not self._generation
        self._watches_later = is_first and len(self._index.tree.folders) > _MANY_FOLDERS
        if not self._watches_later and self._follow():
            self.notice(None)  # for what changed between the walk and the watch
        try:
            generation, self.lacks_late_rows = self._index.generation(), self._index.lacks_late_rows()
        except sqlite3.Error:
            self.notice(None)  # another process is rebuilding it
            return
        if generation != self._generation:
            self._generation = generation
            self._on_change()

    def _follow(self) -> bool:
        with self._watcher_lock:
            return self._watcher.follow(self._index.tree.folders)
