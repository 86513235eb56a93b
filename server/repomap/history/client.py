"""Keep a workspace's store of commits in step with `HEAD`, in the background, and search it."""

import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path

from repomap.base.cancellation import POLL_SECONDS, check_cancelled
from repomap.base.processes import start_python
from repomap.files.git import Git, GitError
from repomap.history import store


class CommitSearch:
    """Without git, outside a repository and in a shallow clone, it knows of no commits."""

    def __init__(self, root: Path, folder: Path) -> None:
        """Search the commits of `root`, which are stored in `folder`, the workspace's cache."""
        self._root = root
        self._file = folder / store.HISTORY_FILE
        self._lock = threading.Lock()
        self._attempted = ""  # the last HEAD that a child was started for, so that a failure is not repeated
        self._waiter: threading.Thread | None = None

    def refresh(self, *, wait: bool = False) -> None:
        """Start reading the commits that the store lacks. The reading outlives this process."""
        if wait:
            self._wait()  # a running child may have been started for another HEAD
        head = self._head()
        with self._lock:
            if head == store.stored_head(self._file):
                self._attempted = ""
            elif head and head != self._attempted and not self._is_reading():
                self._attempted = head
                quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
                child = start_python(
                    "repomap.history", str(self._file), str(self._root), cwd=self._file.parent, **quiet
                )
                self._waiter = threading.Thread(target=child.wait, name="repomap-history", daemon=True)
                self._waiter.start()
        if wait:
            self._wait()

    def files_changed_for(self, terms: Sequence[str]) -> dict[str, float]:
        """Return the files of the commits that best match `terms`, with scores. Only ancestors of `HEAD` count."""
        held, head = store.stored_head(self._file), self._head()
        if held != head:
            self.refresh()
        if not (held and head and (held == head or Git(self._root).is_ancestor(held, head))):
            return {}
        return store.files_of_similar_commits(self._file, held, terms)

    def _head(self) -> str:
        try:
            return Git(self._root).head()
        except GitError:
            return ""

    def _is_reading(self) -> bool:
        return self._waiter is not None and self._waiter.is_alive()

    def _wait(self) -> None:
        while (waiter := self._waiter) and waiter.is_alive():
            check_cancelled()
            waiter.join(POLL_SECONDS)
