"""One workspace and model: who wants it, and the thread that serves their syncs and retries after a failure."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing

from repomap.base.errors import RepoMapError
from repomap.semantic.job import EmbeddingJob
from repomap.semantic.models.embedder import ModelError
from repomap.semantic.progress import Progress, State, store_progress
from repomap.semantic.remote import RateLimitError
from repomap.semantic.scheduler import return_freed_memory
from repomap.semantic.worker.vectors import Vectors

_log = logging.getLogger(__name__)

# An index that is being rebuilt, or a damaged file that has just been dropped, is not worth reporting.
_QUIET_RETRY_DELAYS = (0.1, 0.4, 1.0)
_RETRY_DELAYS = (5.0, 30.0, 120.0, 300.0)


class Updater:
    """The thread that keeps one collection up to date.

    Callers hold `changed`, except for `request_repair` and `save_and_close`.
    """

    def __init__(
        self, job: EmbeddingJob, vectors: Vectors, changed: threading.Condition, on_closed: Callable[[], None]
    ) -> None:
        self.vectors = vectors
        self.clients: set[object] = set()
        self.closing = False
        self._job = job
        self._changed = changed
        self._on_closed = on_closed
        self._asked = self._served = self._must_finish = 0
        self._problem = ""
        self._failures = 0
        self._retry_at: float | None = None
        self._last_used = time.monotonic()
        threading.Thread(target=self._run, name="updater", daemon=True).start()

    def sync(self, job: EmbeddingJob, client: object | None) -> None:
        if client not in self.clients:  # a new command: the user may have mended what failed
            self._failures = 0
            self.vectors.reset_backoff()
        if client is not None:
            self.clients.add(client)
        self._job = job
        self._asked += 1
        self._retry_at = None
        if job.finish:
            self._must_finish = self._asked
        self._changed.notify_all()

    def request_repair(self) -> None:
        with self._changed:
            if self._served == self._asked:
                self._asked += 1
                self._changed.notify_all()

    def leave(self, client: object) -> None:
        self.clients.discard(client)
        self._last_used = time.monotonic()
        self._changed.notify_all()

    def close(self) -> None:
        self.closing = True
        self._changed.notify_all()

    def in_use(self) -> bool:
        return bool(self.clients) or self._served < self._must_finish

    def last_used(self) -> float:
        return time.monotonic() if self.in_use() else self._last_used

    def progress(self) -> Progress:
        vectors, model = self.vectors, self.vectors.model
        embedder = model.embedder
        state: State
        if self._served == self._asked:
            state, message = "degraded" if self._problem else "ready", self._problem
        elif embedder and vectors.total is not None:
            state, message = "embedding", vectors.activity
        else:
            state, message = "starting", model.activity or "Opening the collection"
        embedded = vectors.embedded if embedder else 0
        backend, notices = embedder.backend if embedder else "", (*model.notices, *vectors.notices.values())
        total, name = vectors.total or 0, self._job.model_name
        return Progress(state, embedded, total, vectors.computed, name, backend, message, notices)

    def save_and_close(self) -> None:
        """Store the progress and close the collection, from any thread."""
        if self.progress().state == "embedding":
            self._store()
        self.vectors.close()

    def _store(self) -> None:
        with self._changed:
            progress, keys = self.progress(), self.vectors.keys()
        if keys or not progress.total or progress.state == "degraded":  # else it was closed already
            store_progress(self._job, progress, keys)

    def _run(self) -> None:
        try:
            while (serial := self._next_sync()) is not None:
                self._serve(serial)
            self.save_and_close()
        finally:
            self._on_closed()
            return_freed_memory()

    def _next_sync(self) -> int | None:
        with self._changed:
            while not self.closing:
                delay = None if self._retry_at is None else self._retry_at - time.monotonic()
                if self.in_use() and (self._served < self._asked if delay is None else delay <= 0):
                    return self._asked
                self._changed.wait(delay if self.in_use() else None)
            return None

    def _serve(self, serial: int) -> None:
        computed = self.vectors.computed
        try:
            with closing(self.vectors.update(self._job.team)) as steps:
                for _ in steps:
                    with self._changed:
                        if self._served == serial and self.vectors.activity:  # a retry that is getting somewhere
                            self._served -= 1
                        self._changed.notify_all()
                        if self.closing or self._asked != serial or not self.in_use():
                            return
        except Exception as error:
            if isinstance(error, ModelError) and self.vectors.computed > computed:  # a server that fails now and then
                self._failures = 0
            self._fail(serial, error)
        else:
            self._failures = 0
            self._conclude(serial, "", retry_in=None)
            return_freed_memory()

    def _fail(self, serial: int, error: Exception) -> None:
        expected = isinstance(error, RepoMapError)
        _log.warning("%s: %s", self._job.folder.name, error, exc_info=not expected)
        has_waited = isinstance(error.__cause__, RateLimitError)
        if has_waited or (isinstance(error, ModelError) and not self.vectors.model.embedder):
            self._failures = max(self._failures, len(_QUIET_RETRY_DELAYS))
        delays = _QUIET_RETRY_DELAYS + _RETRY_DELAYS
        delay = delays[min(self._failures, len(delays) - 1)]
        self._failures += 1
        if self._failures <= len(_QUIET_RETRY_DELAYS):
            self._retry_at = time.monotonic() + delay
        else:
            self._conclude(serial, str(error) if expected else f"Embedding failed: {error!r}", retry_in=delay)

    def _conclude(self, serial: int, problem: str, retry_in: float | None) -> None:
        with self._changed:
            self._served, self._problem = serial, problem
            self._last_used = time.monotonic()
            self._retry_at = None if retry_in is None or serial < self._asked else time.monotonic() + retry_in
            self._changed.notify_all()
        if serial == self._asked:
            self._store()
