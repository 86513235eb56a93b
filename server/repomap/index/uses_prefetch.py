"""Store the uses and strings of a watched workspace ahead of the first question that needs them all."""

import contextlib
import sqlite3
import threading

from repomap.base.cancellation import Cancellation, Cancelled
from repomap.base.errors import RepoMapError
from repomap.index.workspace_index import WorkspaceIndex

_DELAY_SECONDS = 5.0  # the first questions come first
_FILES_PER_SNAPSHOT = 400  # a snapshot that is held for long keeps the index's log from being recycled


class UsesPrefetch:
    """Runs once, on one core. Files that change later are few, and are read when they are asked about."""

    def __init__(self, index: WorkspaceIndex) -> None:
        self._index, self._cancellation = index, Cancellation()
        self._timer = threading.Timer(_DELAY_SECONDS, self._run)
        self._timer.name, self._timer.daemon = "repomap-uses", True

    def start(self) -> None:
        """Start after a delay, unless that has happened before. Only one thread may call this."""
        if self._timer.ident is None:
            self._timer.start()

    def close(self) -> None:
        self._timer.cancel()
        self._cancellation.cancel()
        if self._timer.is_alive():
            self._timer.join()

    def _run(self) -> None:
        with contextlib.suppress(Cancelled, sqlite3.Error, RepoMapError):  # a question would meet and report the same
            self._cancellation.run(self._prefetch)

    def _prefetch(self) -> None:
        paths = list(self._index.stored().files)
        for start in range(0, len(paths), _FILES_PER_SNAPSHOT):
            snapshot = self._index.snapshot()
            batch = [path for path in paths[start : start + _FILES_PER_SNAPSHOT] if path in snapshot.files]
            snapshot.prepare_uses(batch, is_quiet=True)
            snapshot.prepare_strings(batch, is_quiet=True)
