"""All that the worker has open: updaters, and the models and kept vectors that they share."""

import time
from pathlib import Path

from repomap.base.errors import RepoMapError
from repomap.semantic.job import EmbeddingJob
from repomap.semantic.kept import KeptVectors
from repomap.semantic.models.model import Model
from repomap.semantic.progress import progress_record
from repomap.semantic.scheduler import Scheduler
from repomap.semantic.wire import Message
from repomap.semantic.worker.updater import Updater
from repomap.semantic.worker.vectors import Vectors

_STEP_SECONDS = 1.0
_CLOSE_SECONDS = 15.0


class Updaters:
    def __init__(self, cache_dir: Path, threads: int) -> None:
        self._cache_dir = cache_dir
        self._scheduler = Scheduler(threads)
        self.changed = self._scheduler.changed
        self.hurry = self._scheduler.hurry
        self._kept = KeptVectors(cache_dir)
        self._texts = KeptVectors(cache_dir, "texts")
        self._models: dict[str, Model] = {}  # by tag
        self._open: dict[tuple[Path, str], Updater] = {}
        self._computed: dict[tuple[Path, str], int] = {}
        self._last_used = 0.0
        self._shut = False

    def sync(self, job: EmbeddingJob, client: object | None) -> Updater:
        key = job.folder, job.model_tag
        with self.changed:
            self.changed.wait_for(lambda: key not in self._open or not self._open[key].closing)
            if self._shut:
                raise RepoMapError("The worker is exiting.")
            if job.model_tag not in self._models:
                model = Model(job.model, self._cache_dir, self._scheduler, self._texts, by_table=job.by_table)
                self._models[job.model_tag] = model
            if key not in self._open:
                vectors = Vectors(job, self._models[job.model_tag], self._kept, self._scheduler)
                vectors.computed = self._computed.get(key, 0)
                self._open[key] = Updater(job, vectors, self.changed, on_closed=lambda: self._forget(key))
            self._open[key].sync(job, client)
            return self._open[key]

    def peek(self, job: EmbeddingJob) -> Message | None:
        with self.changed:
            updater = self._open.get((job.folder, job.model_tag))
            return progress_record(updater.progress(), updater.vectors.keys()) if updater else None

    def last_used(self) -> float:
        with self.changed:
            self._last_used = max([self._last_used, *(updater.last_used() for updater in self._open.values())])
            return self._last_used

    def close_unused(self, seconds: float) -> None:
        """Close the collections that were unused for `seconds`: one command is often followed by another."""
        with self.changed:
            for updater in self._open.values():
                if not updater.in_use() and time.monotonic() - updater.last_used() > seconds:
                    updater.close()

    def release(self, folder: Path) -> bool:
        with self.changed:
            inside = {key: updater for key, updater in self._open.items() if key[0] == folder}
            # A client that has just left may not have been noticed yet.
            if not self.changed.wait_for(lambda: not any(updater.clients for updater in inside.values()), 0.2):
                return False
            for updater in inside.values():
                updater.close()
            return self.changed.wait_for(lambda: not inside.keys() & self._open.keys(), _CLOSE_SECONDS)

    def shut_if_idle(self) -> bool:
        """Refuse further jobs unless one is running, and return whether they are refused."""
        with self.changed:
            self._shut = not any(updater.in_use() for updater in self._open.values())
            return self._shut

    def close(self) -> None:
        with self.changed:
            self._shut = True
            for updater in self._open.values():
                updater.close()
            self.changed.wait_for(lambda: not self._open, _STEP_SECONDS)
            busy = list(self._open.values())
        for updater in busy:  # such as with a server that does not reply
            updater.save_and_close()
        self._kept.close()
        self._texts.close()

    def _forget(self, key: tuple[Path, str]) -> None:
        with self.changed:
            self._computed[key] = self._open.pop(key).vectors.computed
            if all(model != key[1] for _, model in self._open):
                self._models.pop(key[1]).close()
            self.changed.notify_all()
