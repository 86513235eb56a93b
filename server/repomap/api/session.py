"""One open workspace: its index kept fresh, its link to the semantic worker, and answers checked against the disk."""

import os
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Self, TypeVar

from repomap.api.cache import remove_vanished
from repomap.api.status import Activity
from repomap.base.checks import checked_text
from repomap.base.errors import InvalidRequestError, RepoMapError, UnknownTargetError
from repomap.base.settings import Settings
from repomap.index import database
from repomap.index.keeper import Keeper
from repomap.index.snapshot import Snapshot
from repomap.index.workspace_index import WorkspaceIndex
from repomap.semantic import SemanticClient

T = TypeVar("T")
PathArgument = str | os.PathLike[str]

_ATTEMPTS = 5


class Session:
    def __init__(
        self,
        root: PathArgument = ".",
        *,
        settings: Settings | None = None,
        watch: bool = False,
        on_progress: Callable[[Activity], None] | None = None,
    ) -> None:
        """Open the workspace at `root`.

        Each call first looks at every file. With `watch`, as a server wants it, a thread follows file events instead,
        and vectors are computed from the start. `on_progress` hears of work that a call has to wait for.
        """
        self.settings = settings or Settings.load()
        self._index = WorkspaceIndex(root, self.settings)
        self.root: Path = self._index.root
        self._on_progress = on_progress or (lambda activity: None)
        self._indexing = Activity("indexing", "Reading the files")
        self._meaning = SemanticClient(self.settings, self.root, finish=not watch)
        self._embedding_generation = ""
        self._embedding_lock = threading.Lock()
        self._has_tidied = False
        self._keeper = Keeper(self._index, self._note_progress, self._on_change) if watch else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._index.close()
        if self._keeper:
            self._keeper.close()
        self._meaning.close()

    def set_buffer(self, path: PathArgument, text: str | None) -> None:
        """Answer from `text`, which is never stored, in place of the file. None returns to the file."""
        if text is None:
            self._index.buffers.drop(self._relative(path))
        elif isinstance(text, str):
            self._index.buffers.put(self._relative(path), text)
        else:
            raise InvalidRequestError("`text` must be a string or None.")

    def _answer(
        self, compute: Callable[[Snapshot], T], cited: Callable[[T], Iterable[str]], patience: float | None = None
    ) -> T:
        """Compute from a fresh snapshot, and again if a cited file has changed since or the index proves damaged.

        Under `watch`, after `patience` seconds it makes do with an index that is still being built.
        """
        self._refresh(patience, None if self._keeper is None else ())
        failures = 0
        for _ in range(_ATTEMPTS):
            is_settled = self._keeper is None or self._keeper.is_settled
            try:
                snapshot = self._index.snapshot()
                if snapshot.stored.is_partial and is_settled:  # another process is rebuilding it
                    self._refresh(patience, None)
                    continue
                result = compute(snapshot)
                outdated = self._index.outdated(snapshot, cited(result))
            except sqlite3.Error as error:
                failures += is_settled
                if failures > 1:  # a sync did not help
                    if not database.is_damage(error):
                        raise database.cache_error(self._index.file, error) from error
                    self._rebuild()
                self._refresh(patience if is_settled else None, None)
                continue
            if not outdated:
                return result
            self._refresh(None, outdated)
        raise RepoMapError("The files or the index kept changing while this was answered. Ask again.")

    def _refresh(self, patience: float | None, changed: Collection[str] | None) -> None:
        """Look again at the `changed` paths, or at all for None, besides those that the watcher has seen."""
        if self._keeper is None:
            self._index.sync(changed, self._note_progress)
            self._tidy_cache()
            return
        if changed is None or changed:
            self._keeper.notice(changed)
        if self._keeper.settle(patience) and self._keeper.failure:
            raise self._keeper.failure

    def _on_change(self) -> None:
        self._start_embedding()
        self._tidy_cache()

    def _tidy_cache(self) -> None:
        if not self._has_tidied:
            self._has_tidied = True
            remove_vanished(self.settings)

    def _rebuild(self) -> None:
        if self._keeper:
            self._keeper.notice(None, rebuild=True)
        else:
            self._index.discard()

    def _note_progress(self, done: int, total: int) -> None:
        self._indexing = Activity("indexing", "Reading the files", done, total)
        self._on_progress(self._indexing)

    def _start_embedding(self, *, again: bool = False) -> None:
        with self._embedding_lock:
            generation = self._index.generation()
            if again or generation != self._embedding_generation:
                self._meaning.sync()
                self._embedding_generation = generation

    def _relative(self, path: PathArgument, name: str = "path") -> str:
        """The workspace path for one that is absolute, or relative to the root."""
        text = checked_text(name, os.fspath(path) if isinstance(path, os.PathLike) else path)
        absolute = Path(os.path.realpath(self.root / text))
        if not absolute.is_relative_to(self.root):
            raise UnknownTargetError(f"{text} is outside the workspace {self.root}.")
        return absolute.relative_to(self.root).as_posix()
