"""The index of one workspace: who may write it, how it heals, and the snapshots that readers get."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

from filelock import FileLock, Timeout

from repomap.base.cancellation import check_cancelled, holding
from repomap.base.errors import RepoMapError
from repomap.base.folders import INDEX_FILE, ROOT_FILE, make_private, workspace_folder
from repomap.base.settings import Settings
from repomap.files import reading, skips
from repomap.files.root import checked_root
from repomap.files.tree import Tree, shapes_rules
from repomap.index import database, seal
from repomap.index.analysis import Analysis, analyse
from repomap.index.buffers import Buffers
from repomap.index.derived import DerivedData
from repomap.index.late_rows import add_late_rows
from repomap.index.snapshot import Snapshot
from repomap.index.stored import Stored
from repomap.index.strings_store import StringsStore
from repomap.index.sync import OnProgress, apply_listing
from repomap.index.uses_store import UsesStore

_SHARED_INDEX_FILE = "shared-rules.sqlite"


class ClosedError(RepoMapError):
    """The index was closed while it was being written."""


class WorkspaceIndex:
    def __init__(self, root: str | os.PathLike[str], settings: Settings, *, personal: bool = True) -> None:
        """Open the index. With `personal=False` it is a second one, which the user's own git ignores do not shape."""
        self.root = checked_root(root)
        self.folder = workspace_folder(settings.cache_dir, self.root)
        self.file = self.folder / (INDEX_FILE if personal else _SHARED_INDEX_FILE)
        self.tree = Tree(self.root, settings, personal=personal)
        self.buffers = Buffers(self.tree)
        self._settings = settings
        self.on_uses_progress: OnProgress = lambda done, total: None
        filling = self.root, settings.threads, lambda *done: self.on_uses_progress(*done)
        uses, strings = self.file.with_suffix(".uses"), self.file.with_suffix(".strings")
        self._fact_stores = UsesStore(uses, *filling), StringsStore(strings, *filling)
        self._derived = DerivedData(*self._fact_stores)
        self._snapshot: Snapshot | None = None
        self._stored: Stored | None = None
        self._snapshot_lock = threading.RLock()
        self._buffers_lock = threading.RLock()  # held while buffers are parsed, which status must not wait for
        self._monitor: tuple[sqlite3.Connection, int] | None = None
        self._verified: dict[str, tuple[str, str]] = {}  # the stamp and digest of cited files
        self._closed = False

    def sync(
        self, changed: Iterable[str] | None = None, on_progress: OnProgress | None = None, *, words_first: bool = False
    ) -> None:
        """Bring the index in line with the disk: everywhere, or around the `changed` paths.

        With `words_first` it may leave out passages and translations. Any other sync adds them.
        """

        def report(done: int, total: int) -> None:
            self._check_open()
            if on_progress:
                on_progress(done, total)

        with self._writing():
            try:
                self._sync(changed, report, words_first)
            except sqlite3.Error as error:
                if not database.is_damage(error):
                    raise
                self._delete()
                self._sync(None, report, words_first)

    def discard(self) -> None:
        """Delete the index, so that the next sync builds it anew."""
        with self._writing():
            self._delete()

    def snapshot(self) -> Snapshot:
        """Return `stored()` with the unsaved buffers laid over it. It parses those that have changed."""
        with holding(self._buffers_lock):
            stored = self.stored()
            buffers = self.buffers.differing_from(stored)
            with self._snapshot_lock:
                last = self._snapshot
                if last is None or stored is not last.stored or buffers is not last.buffers:
                    self._forget_snapshot()
                    last = self._snapshot = Snapshot(stored, buffers, self._derived)
                return last

    def stored(self) -> Stored:
        """Return the latest committed state. Raises sqlite3.Error if there is no usable index."""
        with self._snapshot_lock:
            generation = self.generation()
            if self._stored is None or self._stored.generation != generation:
                self._forget_snapshot()
                self._stored = Stored(self.file)
            return self._stored

    def generation(self) -> str:
        """Return a token that changes with every commit of any process."""
        with self._snapshot_lock:
            return database.read_meta(self._monitoring(), "generation")

    def lacks_late_rows(self) -> bool:
        """Return whether a sync with `words_first` has left some out. Until they are added, nothing may be embedded."""
        with self._snapshot_lock:
            return database.lacks_late_rows(self._monitoring())

    def outdated(self, snapshot: Snapshot, paths: Iterable[str]) -> set[str]:
        """Return those of `paths` whose content on disk is no longer what `snapshot` holds."""
        files = snapshot.files
        saved = [path for path in set(paths) if path in files and path not in self.buffers]
        return {path for path in saved if self._digest_on_disk(snapshot.stored, path) != files[path].digest}

    def read_now(self, path: str) -> Analysis | None:
        """Return a file as it is on disk, without storing it; None if it is gone or would be skipped."""
        candidate = self.tree.admit(path)
        content = reading.read(self.root, candidate) if candidate else None
        return analyse(path, content) if content and not content.skip else None

    def is_still_skipped(self, path: str) -> bool:
        """Return whether the index lists `path` as skipped, and no change to its content can alter that."""
        try:
            skipped = self.stored().skipped
        except sqlite3.Error:
            return False
        if f"{path}/" in skipped:
            return skipped[f"{path}/"] != skips.UNREADABLE and os.path.isdir(self.root / path)
        is_ruled_out = path in skipped and not shapes_rules(path) and self.tree.admit(path) is None
        return is_ruled_out and os.path.isfile(self.root / path)

    def release_old_snapshot(self) -> None:
        """End our read transaction if another process has written since, so that it can recycle the log."""
        try:
            self._release_unless_at(self.generation())
        except sqlite3.Error:
            self._disconnect()

    def close(self) -> None:
        self._closed = True
        self._disconnect()

    def _monitoring(self) -> sqlite3.Connection:
        """Return a connection that always sees the latest commit. Hold `_snapshot_lock` while using it."""
        try:
            identity = self.file.stat().st_ino
        except OSError as error:
            raise sqlite3.DatabaseError(f"the index is gone: {error.strerror}") from error
        if self._monitor is None or self._monitor[1] != identity:
            self._disconnect()
            self._monitor = (database.connect(self.file), identity)
        return self._monitor[0]

    def _digest_on_disk(self, stored: Stored, path: str) -> str:
        try:
            stamp = reading.stamp_of(os.lstat(f"{self.root}/{path}"))
        except OSError:
            return ""
        if self._verified.get(path, ("",))[0] != stamp:
            digest = stored.digest_at(path, stamp)
            candidate = stored.candidate(path)
            self._verified[path] = (stamp, digest) if digest else reading.read(self.root, candidate)[:2]
        return self._verified[path][1]

    def _release_snapshot(self) -> None:
        """End our read transaction, which keeps SQLite from recycling its log."""
        with self._snapshot_lock:
            self._forget_snapshot()
            self._stored = None

    def _forget_snapshot(self) -> None:
        if self._snapshot:
            self._snapshot.forget()
        self._snapshot = None

    def _sync(self, changed: Iterable[str] | None, on_progress: OnProgress, words_first: bool) -> None:
        is_usable = seal.is_intact(self.file) and database.is_current(self.file)
        if not is_usable:
            self._delete()
            database.create(self.file)
        try:
            with closing(database.connect(self.file, to_write=True)) as connection:
                walks_all = changed is None or database.read_meta(connection, "partial")
                listing = self.tree.walk() if walks_all else self.tree.walk_around(changed or ())
                processes, before = self._settings.threads, database.read_meta(connection, "generation")
                apply_listing(
                    connection,
                    self.root,
                    listing,
                    cwd=self.folder,
                    processes=processes,
                    on_progress=on_progress,
                    words_first=words_first,
                )
                if not words_first and database.lacks_late_rows(connection):
                    add_late_rows(connection, self.file, processes, self._check_open)
                self._release_unless_at(generation := database.read_meta(connection, "generation"))
                if walks_all or generation != before:
                    digests = database.digests(connection)
                    for store in self._fact_stores:
                        store.keep_only(digests)
                if database.has_long_log(self.file) and not database.lacks_late_rows(connection):
                    self._shrink_log(connection)
        finally:
            seal.write(self.file)

    def _release_unless_at(self, generation: str) -> None:
        with self._snapshot_lock:
            if self._stored and self._stored.generation != generation:
                self._release_snapshot()

    def _shrink_log(self, connection: sqlite3.Connection) -> None:
        """Truncate the log. A snapshot from before a checkpoint pins it, so each process renews its own in turn."""
        database.checkpoint(connection, "PASSIVE")  # the slow part, while questions go on
        with self._snapshot_lock:
            self._release_snapshot()
            database.checkpoint(connection, "TRUNCATE")

    def _delete(self) -> None:
        self._disconnect()
        database.delete(self.file)
        for store in self._fact_stores:
            store.clear()

    def _disconnect(self) -> None:
        with self._snapshot_lock:
            self._release_snapshot()
            if self._monitor:
                self._monitor[0].close()
            self._monitor = None

    def _check_open(self) -> None:
        check_cancelled()
        if self._closed:
            raise ClosedError("This workspace has been closed.")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        make_private(self._settings.cache_dir)
        make_private(self.folder)
        try:
            with _acquired(FileLock(f"{self.file}.lock", mode=0o600), self._check_open):
                marker = self.folder / ROOT_FILE
                if not marker.exists() or marker.read_bytes() != os.fsencode(self.root):
                    marker.write_bytes(os.fsencode(self.root))
                marker.touch()  # when it was last used
                yield
        except (OSError, sqlite3.Error) as error:
            raise database.cache_error(self.file, error) from error


@contextmanager
def _acquired(lock: FileLock, check: Callable[[], None]) -> Iterator[None]:
    while True:
        check()
        try:
            lock.acquire(timeout=0.5, poll_interval=0.01)
            break
        except Timeout:
            continue
    try:
        yield
    finally:
        lock.release()
