"""A workspace's vectors: keeping the worker in step with the index, and how far it has come."""

import threading
import time

from repomap.api.session import Session
from repomap.base.cancellation import POLL_SECONDS, check_cancelled
from repomap.semantic import EMBEDDING_DESCRIPTIONS, Progress, SemanticClient, peek

_WORKER_START_SECONDS = 15.0


class Embeddings:
    """One workspace's link to the worker, which it never starts under the `words_only` setting."""

    def __init__(self, session: Session, *, finish: bool) -> None:
        """Start nothing yet. With `finish`, the worker goes on with what was asked of it after `close`."""
        self._session = session
        self._finish = finish
        self._client = SemanticClient(session.settings, session.root, finish=finish)
        self._lock = threading.Lock()
        self._generation = ""  # of the index, when the worker was last told to sync

    @property
    def client(self) -> SemanticClient | None:
        """The worker's client; None before the first `sync`, since embedding would slow a first index down."""
        return self._client if self._generation else None

    def sync(self, *, again: bool = False) -> None:
        """Have the worker embed what the index has gained, in the background. `again` asks even if nothing changed."""
        if self._session.settings.words_only:
            return
        with self._lock:
            generation = self._session.index.generation()
            if self._session.index.lacks_late_rows():  # the updater adds them, and then calls this again
                self._generation = ""
            elif again or generation != self._generation:
                self._client.sync()
                self._generation = generation

    def progress(self) -> Progress | None:
        """Return how far the vectors have come, or None if that is unknown. It never starts the worker."""
        if self._generation:
            return self._client.progress()
        session = self._session
        return None if session.updater or session.settings.words_only else peek(session.settings, session.root)

    def prepare_for_question(self) -> Progress | None:
        """Start the worker unless `watch` does, and return the progress that the answer should report.

        Vectors that exist are worth the second that the worker takes to start; those that don't are not.
        """
        before = self.progress()
        if self._session.updater or self._session.settings.words_only:
            return before
        self.sync()
        deadline = time.monotonic() + (_WORKER_START_SECONDS if before and before.embedded else 0)
        while _is_only_checking(now := self._client.progress()) and time.monotonic() < deadline:
            self.wait()
        # A command ends before a new attempt fails, so only the last failure can tell the cause.
        return before if before and before.state == "degraded" and now.state == "starting" else now

    def wait(self) -> None:
        """Wait a moment for the progress to change. Embedding has normal priority meanwhile."""
        check_cancelled()
        self._client.hurry()
        self._client.wait(POLL_SECONDS)

    def push(self) -> int:
        return self._client.push()

    def close(self) -> None:
        self._client.close()


def embedded_count(vectors: Progress | None, embeddable: int) -> int:
    """Return how many chunks have a vector. The worker counts distinct texts, of which there may be fewer."""
    if vectors is None or not vectors.total:
        return 0
    return min(embeddable, embeddable * vectors.embedded // vectors.total)


def _is_only_checking(vectors: Progress) -> bool:
    """Return whether the worker is starting, or comparing its collection with the index and missing nothing yet."""
    misses_nothing = vectors.embedded >= vectors.total and vectors.message != EMBEDDING_DESCRIPTIONS
    return vectors.state == "starting" or (vectors.state == "embedding" and misses_nothing)
