"""Work out a workspace's state and its status report."""

import contextlib
import dataclasses
import sqlite3
import time

from repomap.api.embeddings import Embeddings, embedded_count
from repomap.api.session import Session
from repomap.api.status import Activity, Inventory, Status, folder_bytes, take_inventory
from repomap.base.debounce import Debouncer
from repomap.base.version import __version__
from repomap.index.database import SCHEMA_VERSION
from repomap.index.snapshot import Snapshot
from repomap.index.updater import IndexUpdater
from repomap.semantic import Progress

EMPTY = "The index is empty: this folder has no file that can be indexed."
_UNFINISHED = ("indexing", "embedding")
_SAVE_SECONDS = 0.2  # a saved file is indexed within this, so the state need not flicker
_SIZE_SECONDS = 10
_COUNT_DELAY_SECONDS = 0.5  # lets a server's first answer, or a burst of saves, go first

_IdCount = tuple[dict[str, int], tuple[str, ...]]


class StatusMonitor:
    def __init__(self, session: Session, embeddings: Embeddings) -> None:
        self._session = session
        self._embeddings = embeddings
        self._id_count: _IdCount = ({}, ())
        self._counted_generation = ""
        self._size: tuple[object, int] = (None, 0)
        self._opened = time.monotonic()
        self._id_counter = Debouncer(_COUNT_DELAY_SECONDS, self._count_ids, session.is_answering)

    def close(self) -> None:
        self._id_counter.cancel()

    def status(self) -> Status:
        """Return the status. Under `watch` it waits for no indexing, and the count of IDs may lag."""
        session, updater = self._session, self._session.updater
        if updater is None:
            inventory, self._id_count = session.answer(
                lambda snapshot: (snapshot.stored.memo(take_inventory), snapshot.memo(_id_count))
            )
        else:
            if updater.has_synced:
                updater.settle(_SAVE_SECONDS - updater.update_seconds, busy_files=False)
            inventory = self._inventory_so_far(updater)
        vectors = self._embeddings.progress()
        activity = self.activity(vectors)
        if activity.state == "ready" and not inventory.files_by_extension:
            activity = Activity("ready", EMPTY)
        settings, embedded = session.settings, embedded_count(vectors, inventory.embeddable)
        watcher = (updater.problem,) if updater and updater.problem else ()
        ids, untested_ids = self._id_count
        return Status(
            **dataclasses.asdict(activity),
            **{field.name: getattr(inventory, field.name) for field in dataclasses.fields(inventory)},
            root=str(session.root),
            version=__version__,
            schema_version=SCHEMA_VERSION,
            cache_dir=str(session.index.folder),
            cache_bytes=self._cache_bytes(activity),
            model=settings.embedding.model if settings.embedding else settings.model,
            backend=vectors.backend if vectors else "",
            files=sum(inventory.files_by_extension.values()),
            symbols=sum(inventory.symbols_by_kind.values()),
            embedded=embedded,
            embedded_share=round(embedded / inventory.embeddable, 4) if inventory.embeddable else 0.0,
            computed=vectors.computed if vectors else 0,
            notices=(*settings.problems, *session.index.tree.problems, *watcher, *(vectors.notices if vectors else ())),
            ids=ids,
            untested_ids=untested_ids,
        )

    def activity(self, vectors: Progress | None, *, words_only: bool = False) -> Activity:
        """Return the state, given the progress of the vectors. With `words_only`, they are not waited for."""
        if updater := self._session.updater:
            if not updater.has_synced or not updater.is_settled:
                return self._session.indexing
            if updater.failure:
                return Activity("failed", str(updater.failure))
            if updater.lacks_late_rows:
                return Activity("embedding", "Reading translations, and preparing the texts to embed")
            if self._session.edges.is_in_background and (words_only or vectors is None or vectors.state != "embedding"):
                return Activity("embedding", "Working out who uses what")
        if words_only or self._session.settings.words_only:
            return Activity("ready", "Searching by words only, as `words_only` asks.")
        if vectors is None:
            return Activity("embedding", "Searchable by words. `repomap index` computes the vectors.")
        if vectors.state in ("ready", "degraded"):
            return Activity(vectors.state, vectors.message, vectors.embedded, vectors.total)
        return Activity("embedding", vectors.message or "Computing vectors", vectors.embedded, vectors.total)

    def wait_until_ready(self, *, words_only: bool = False) -> None:
        """Wait for the index and its vectors, or for their failure, and report the progress meanwhile."""
        while (activity := self.activity(self._embeddings.progress(), words_only=words_only)).state in _UNFINISHED:
            self._session.on_progress(activity)
            self._embeddings.wait()

    def _cache_bytes(self, activity: Activity) -> int:
        """Return the size of the workspace's cache. It may hold thousands of files, so a server seldom measures it."""
        is_starting = activity.state in _UNFINISHED and time.monotonic() < self._opened + _SIZE_SECONDS
        if self._session.updater and is_starting:
            return folder_bytes(self._session.index.folder, with_subfolders=False)
        key = activity.state == "ready", time.monotonic() // _SIZE_SECONDS
        if self._session.updater is None or self._size[0] != key:
            self._size = key, folder_bytes(self._session.index.folder)
        return self._size[1]

    def _inventory_so_far(self, updater: IndexUpdater) -> Inventory:
        """Return what is indexed now, and wake the updater if the index is damaged or being rebuilt elsewhere."""
        inventory, is_whole = Inventory(), False
        with contextlib.suppress(sqlite3.Error):
            stored = self._session.index.stored()
            inventory, is_whole = stored.memo(take_inventory), not stored.is_partial
            if is_whole and stored.generation != self._counted_generation and not self._id_counter.is_pending:
                self._id_counter.schedule()
        if not is_whole and updater.is_settled and not updater.failure:
            updater.notice(None)
        return inventory

    def _count_ids(self) -> None:
        with contextlib.suppress(sqlite3.Error):  # the next question repairs a damaged index
            snapshot = self._session.index.snapshot()
            self._id_count = snapshot.memo(_id_count)
            self._counted_generation = snapshot.stored.generation


def _id_count(snapshot: Snapshot) -> _IdCount:
    from repomap.context.related_tests import untested_ids
    from repomap.context.requirements import requirements

    declared, untested = len(requirements(snapshot)), untested_ids(snapshot)
    return {"declared": declared, "tested": declared - len(untested), "untested": len(untested)}, untested
