"""The index of one workspace: who may write it, how it heals, and the snapshots that readers get."""

import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from repomap.base.cancellation import check_cancelled, holding
from repomap.base.errors import RepoMapError
from repomap.base.folders import INDEX_FILE, ROOT_FILE, make_private, workspace_folder
from repomap.base.phases import phase
from repomap.base.settings import Settings
from repomap.files import reading, skips
from repomap.files.root import checked_root
from repomap.files.tree import Tree, shapes_rules
from repomap.index import database
from repomap.index.analysis import Analysis, analyse
from repomap.index.buffers import Buffers
from repomap.index.file_cache import FileCache
from repomap.index.late_rows import add_late_rows
from repomap.index.snapshot import Snapshot
from repomap.index.stored import Stored
from repomap.index.sync import OnProgress, apply_listing
from repomap.index.write_lock import BusyError, Report, WriteLock, Writer

_SHARED_INDEX_FILE = "shared-rules.sqlite"
_MOST_UNSTORED_BYTES = 2_000_000  # of changed files that a reader parses itself, rather than wait for a writer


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
        self.unstored: Mapping[str, Analysis | None] = {}  # saved changes that wait for another writer to end
        self._standby: Path | None = None
        self._file_cache = FileCache()
        self._overlays: tuple[object, object] = None, None  # the buffers and the unstored files of `_snapshot`
        self._snapshot: Snapshot | None = None
        self._stored: Stored | None = None
        self._snapshot_lock = threading.RLock()
        self._buffers_lock = threading.RLock()  # held while buffers are parsed, which status must not wait for
        self._monitor: tuple[sqlite3.Connection, int] | None = None
        self._verified: dict[str, tuple[str, str]] = {}  # the stamp and digest of cited files
        self._closed = False

    def sync(
        self, changed: Iterable[str] | None = None, report: Report = lambda *_: None, *, words_first: bool = False
    ) -> None:
        """Bring the index in line with the disk: everywhere, or around the `changed` paths.

        With `words_first` it may leave out passages and translations. Any other sync adds them. It waits for another
        writer only if that one has not yet stored enough to answer from.
        """
        tried: set[str] = set()

        def does_without(writer: Writer) -> bool:
            self._check_open()
            with suppress(sqlite3.Error):
                if (generation := self.generation()) not in tried:
                    tried.add(generation)
                    if self._lay_changes_over(needs_late_rows=not words_first):
                        return True
            if writer.is_suspended and not self._standby:
                self._disconnect()
                self.file = self._standby = self.folder / f"standby-{os.getpid()}-{id(self)}.sqlite"
                self.sync(None, report, words_first=words_first)
                return True
            return False

        with suppress(BusyError), self.writing(report, does_without) as lock:
            publish = lock.publishing(report)

            def on_progress(done: int, total: int) -> None:
                self._check_open()
                publish("Reading the files", done, total)

            try:
                self._sync(lock, None if self.unstored else changed, on_progress, words_first)
            except sqlite3.Error as error:
                if not database.is_damage(error):
                    raise
                self._delete()
                self._sync(lock, None, on_progress, words_first)
            self.unstored = self.unstored and {}

    def discard(self, report: Report = lambda *_: None) -> None:
        """Delete the index, so that the next sync builds it anew."""
        with self.writing(report, lambda writer: False):
            self._delete()

    @contextmanager
    def writing(self, report: Report, gives_up: Callable[[Writer], bool]) -> Iterator[WriteLock]:
        """Hold the write lock, as `WriteLock.held` does, and name the remedy for a cache that cannot be written."""
        make_private(self._settings.cache_dir)
        make_private(self.folder)
        try:
            with WriteLock(self.file).held(report, gives_up) as lock:
                marker = self.folder / ROOT_FILE
                if not marker.exists() or marker.read_bytes() != os.fsencode(self.root):
                    marker.write_bytes(os.fsencode(self.root))
                marker.touch()  # when it was last used
                yield lock
        except (OSError, sqlite3.Error) as error:
            raise database.cache_error(self.file, error) from error

    def snapshot(self) -> Snapshot:
        """Return `stored()` with the unsaved buffers laid over it. It parses those that have changed."""
        with holding(self._buffers_lock):
            stored, unstored = self.stored(), self.unstored
            buffers = self.buffers.differing_from(stored)
            with self._snapshot_lock:
                last, (last_buffers, last_unstored) = self._snapshot, self._overlays
                if not (last and stored is last.stored and buffers is last_buffers and unstored is last_unstored):
                    self._forget_snapshot()
                    last = self._snapshot = Snapshot(stored, {**unstored, **buffers}, self._file_cache)
                    self._overlays = buffers, unstored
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

    def close(self) -> None:
        self._closed = True
        self._disconnect()
        for file in self.folder.glob(f"{self._standby.name}*") if self._standby else ():
            file.unlink(missing_ok=True)

    def _lay_changes_over(self, *, needs_late_rows: bool) -> bool:
        """Keep what differs from the stored index in `unstored`. Return False if that index is not enough."""
        stored = self.stored()
        if stored.is_partial or (needs_late_rows and stored.lacks_late_rows) or not database.is_current(self.file):
            return False
        candidates, stamps = self.tree.walk().candidates, stored.stamps()
        touched = [each for each in candidates if stamps.get(each.path) != each.stamp]
        known = {path: file.digest for path, file in stored.files.items()}
        changed = [each for each in touched if reading.read(self.root, each).digest != known.get(each.path, "")]
        if sum(each.size for each in changed) > _MOST_UNSTORED_BYTES:
            return False
        gone = dict.fromkeys(known.keys() - {each.path for each in candidates})
        self.unstored = gone | {each.path: self.read_now(each.path) for each in changed}
        return True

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

    def release_snapshot(self) -> None:
        """End our read transaction, which keeps SQLite from recycling its log."""
        with self._snapshot_lock:
            self._forget_snapshot()
            self._stored = None

    def _forget_snapshot(self) -> None:
        if self._snapshot:
            self._snapshot.forget()
        self._snapshot = None

    def _sync(self, lock: WriteLock, changed: Iterable[str] | None, on_progress: OnProgress, words_first: bool) -> None:
        for file in self.folder.glob("standby-*"):  # of processes that were killed
            import psutil

            if not psutil.pid_exists(int(file.name.split("-")[1])):
                file.unlink(missing_ok=True)
        if not lock.is_usable():
            self._delete()
            database.create(self.file)
        with lock.sealed(), closing(database.connect(self.file, to_write=True)) as connection:
            walks_all = changed is None or database.read_meta(connection, "partial")
            with phase("listing the files"):
                listing = self.tree.walk() if walks_all else self.tree.walk_around(changed or ())
            processes = self._settings.threads
            with phase("words and symbols"):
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
            self._release_unless_at(database.read_meta(connection, "generation"))
            if database.has_long_log(self.file) and not database.lacks_late_rows(connection):
                self._shrink_log(connection)

    def _release_unless_at(self, generation: str) -> None:
        with self._snapshot_lock:
            if self._stored and self._stored.generation != generation:
                self.release_snapshot()

    def _shrink_log(self, connection: sqlite3.Connection) -> None:
        """Truncate the log. A snapshot from before a checkpoint pins it, so each process renews its own in turn."""
        database.checkpoint(connection, "PASSIVE")  # the slow part, while questions go on
        with self._snapshot_lock:
            self.release_snapshot()
            database.checkpoint(connection, "TRUNCATE")

    def _delete(self) -> None:
        self._disconnect()
        database.delete(self.file)
        for folder in (*self.folder.glob("*.uses"), *self.folder.glob("*.strings")):  # of schema 10, with no masking
            shutil.rmtree(folder, ignore_errors=True)

    def _disconnect(self) -> None:
        with self._snapshot_lock:
            self.release_snapshot()
            if self._monitor:
                self._monitor[0].close()
            self._monitor = None

    def _check_open(self) -> None:
        check_cancelled()
        if self._closed:
            raise ClosedError("This workspace has been closed.")
