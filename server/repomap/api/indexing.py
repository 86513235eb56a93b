"""Build the index on request, and report on it."""

import contextlib
import dataclasses
import sqlite3

from repomap import semantic
from repomap.api.session import Session
from repomap.api.status import Activity, Inventory, Status, folder_bytes, take_inventory
from repomap.base.checks import checked_flag
from repomap.base.errors import RepoMapError
from repomap.base.version import __version__
from repomap.index.database import SCHEMA_VERSION
from repomap.semantic import Progress

EMPTY = "The index is empty: this folder has no file that can be indexed."
_SAVE_SECONDS = 0.2  # a saved file is indexed within this, so the state need not flicker


class Indexing(Session):
    def index(self, *, force: bool = False, wait: bool = True) -> Status:
        """Bring the index up to date, or with `force` build it anew; `wait` also waits for the vectors."""
        if checked_flag("force", force):
            self._rebuild()
        if wait or self._keeper is None:
            self._answer(lambda snapshot: self._start_embedding(again=True), lambda _: ())
        if wait:
            self._wait_for_vectors()
        return self.status()

    def push(self) -> int:
        """Index, then upload the vectors that the team's store lacks. Returns how many that were."""
        if self.settings.team is None:
            raise RepoMapError('No team store is set. Add a [team] section with url = "…" to your settings.')
        status = self.index()
        if status.state != "ready":
            raise RepoMapError(f"There are no vectors to push. {status.message}")
        return self._meaning.push()

    def status(self) -> Status:
        """Under `watch` it returns at once, whatever the state. It never starts the worker."""
        if self._keeper is None:
            inventory = self._answer(lambda snapshot: snapshot.stored.memo(take_inventory), lambda _: ())
        activity = self._activity()
        if self._keeper is not None:
            inventory = self._inventory_so_far()
            activity = activity if self._keeper.is_settled or activity.state == "failed" else self._indexing
        if activity.state == "ready" and not inventory.files_by_extension:
            activity = Activity("ready", EMPTY)
        vectors = self._vectors()
        embedded = embedded_count(vectors, inventory.embeddable)
        watcher = (self._keeper.problem,) if self._keeper and self._keeper.problem else ()
        return Status(
            **dataclasses.asdict(activity),
            **{field.name: getattr(inventory, field.name) for field in dataclasses.fields(inventory)},
            root=str(self.root),
            version=__version__,
            schema_version=SCHEMA_VERSION,
            cache_dir=str(self._index.folder),
            cache_bytes=folder_bytes(self._index.folder),
            model=self.settings.embedding.model if self.settings.embedding else self.settings.model,
            backend=vectors.backend if vectors else "",
            files=sum(inventory.files_by_extension.values()),
            symbols=sum(inventory.symbols_by_kind.values()),
            embedded=embedded,
            embedded_share=round(embedded / inventory.embeddable, 4) if inventory.embeddable else 0.0,
            computed=vectors.computed if vectors else 0,
            notices=(*self._settings_problems(), *watcher, *(vectors.notices if vectors else ())),
        )

    def _settings_problems(self) -> tuple[str, ...]:
        return (*self.settings.problems, *self._index.tree.problems)

    def _activity(self, *, look: bool = True) -> Activity:
        """With `look`, file events up to this moment count."""
        if keeper := self._keeper:
            if not keeper.has_synced or not (keeper.settle(_SAVE_SECONDS) if look else keeper.is_settled):
                return self._indexing
            if keeper.failure:
                return Activity("failed", str(keeper.failure))
        vectors = self._vectors()
        if vectors is None:
            return Activity("embedding", "Searchable by words. `repomap index` computes the vectors.")
        if vectors.state in ("ready", "degraded"):
            return Activity(vectors.state, vectors.message, vectors.embedded, vectors.total)
        return Activity("embedding", vectors.message or "Computing vectors", vectors.embedded, vectors.total)

    def _vectors(self) -> Progress | None:
        if self._embedding_generation:
            return self._meaning.progress()
        return None if self._keeper else semantic.peek(self.settings, self.root)

    def _inventory_so_far(self) -> Inventory:
        """If the index is damaged, or another process is rebuilding it, this also has the keeper look."""
        inventory, is_whole = Inventory(), False
        with contextlib.suppress(sqlite3.Error):
            stored = self._index.snapshot().stored
            inventory, is_whole = stored.memo(take_inventory), not stored.is_partial
        if not is_whole and self._keeper and self._keeper.is_settled and not self._keeper.failure:
            self._keeper.notice(None)
        return inventory

    def _wait_for_vectors(self) -> None:
        while (activity := self._activity()).state in ("indexing", "embedding"):
            self._on_progress(activity)
            self._meaning.wait(0.25)


def embedded_count(vectors: Progress | None, embeddable: int) -> int:
    """In chunks. The worker counts distinct texts, which are fewer where chunks are alike."""
    if vectors is None or not vectors.total:
        return 0
    return min(embeddable, embeddable * vectors.embedded // vectors.total)
