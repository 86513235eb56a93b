"""A model on its way into the worker: prepared by a child process if need be, then loaded."""

import json
import logging
import os
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from repomap.base.errors import RepoMapError
from repomap.base.processes import start_python
from repomap.base.settings import Endpoint
from repomap.semantic.kept import KeptVectors
from repomap.semantic.models.compiled import BatchedEmbedder, CompiledEmbedder
from repomap.semantic.models.embedder import Embedder, ModelError
from repomap.semantic.models.endpoint import EndpointEmbedder
from repomap.semantic.models.folders import model_folder, table_folder
from repomap.semantic.models.kept_texts import KeptTexts
from repomap.semantic.models.manifest import Manifest, is_current, read_manifest
from repomap.semantic.models.original import OriginalEmbedder
from repomap.semantic.models.table_files import open_table
from repomap.semantic.models.watchdog import kill_if_stalled
from repomap.semantic.scheduler import Scheduler

_log = logging.getLogger(__name__)
_RETRY_SECONDS = 30.0
_STEP_SECONDS = 0.2
_STALL_SECONDS = 120


class Model:
    """A model that loads in the background. Without a table, a team's vectors are fetched while it compiles."""

    def __init__(
        self, setting: str | Endpoint, cache_dir: Path, scheduler: Scheduler, texts: KeptVectors, *, by_table: bool
    ) -> None:
        """`texts` keeps the vectors of words and sentences. `by_table` asks for a table of words on a CPU."""
        self.embedder: Embedder | None = None
        self.texts: KeptTexts | None = None  # the model itself, even where passages go through a table
        self._store = texts
        self._by_table = by_table
        self.activity = ""
        self.notices: tuple[str, ...] = ()
        self._setting = setting
        self._cache_dir = cache_dir
        self._scheduler = scheduler
        self._changed = scheduler.changed
        self._identity: str | None = None
        self._manifest: Manifest | None = None
        self._problem = ""
        self._loading = False
        self._retry_at = 0.0
        self._preparer: subprocess.Popen[bytes] | None = None

    def load(self) -> None:
        """Start loading, unless that is done or under way, or has only just failed."""
        with self._changed:
            if self.embedder and self._manifest and not is_current(self._manifest, str(self._setting)):
                self.embedder, self._retry_at = None, 0.0
            if not self.embedder and not self._loading and time.monotonic() >= self._retry_at:
                self._loading, self._problem, self._identity = True, "", None
                threading.Thread(target=self._load, name="model", daemon=True).start()

    def reset_backoff(self) -> None:
        self._retry_at = 0.0

    def await_identity(self) -> str | None:
        """Return the identity, or None if it is not known within a moment. Raises ModelError."""
        with self._changed:
            self._changed.wait_for(lambda: self._identity or self._problem, _STEP_SECONDS)
            self._raise_problem()
            return self._identity

    def await_embedder(self) -> Embedder | None:
        """Return the embedder, or None if it is not loaded within a moment. Raises ModelError."""
        with self._changed:
            self._changed.wait_for(lambda: self.embedder or self._problem, _STEP_SECONDS)
            self._raise_problem()
            return self.embedder

    def close(self) -> None:
        if preparer := self._preparer:
            preparer.kill()

    def _raise_problem(self) -> None:
        if self._problem:
            raise ModelError(self._problem)

    def _load(self) -> None:
        embedder, problem = None, ""
        try:
            embedder = self._open()
        except RepoMapError as error:
            problem = str(error)
        except Exception as error:
            _log.exception("Cannot load the model")
            problem = f"Cannot load the model: {error!r}. Delete {self._cache_dir / 'models'}, or choose another."
        with self._changed:
            self.embedder, self._problem, self._loading = embedder, problem, False
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            self._announce("", embedder.identity if embedder else None)

    def _open(self) -> Embedder:
        if isinstance(self._setting, Endpoint):
            self._announce("Reaching the embedding server")
            return self._keeping(EndpointEmbedder(self._setting)).model
        name, folder = self._setting, model_folder(self._cache_dir, self._setting)
        self._announce(f"Loading {name}")
        manifest = read_manifest(folder)
        self.notices = ()
        if manifest is None or not is_current(manifest, name):
            damaged = manifest is None and folder.exists()
            manifest = self._prepare(name, folder)
            if damaged:
                self.notices += ("The compiled model was damaged, and was compiled again.",)
        self._manifest = manifest
        if manifest.problem:
            self.notices += (f"The original model runs, which is slower: {manifest.problem}.",)
        self._announce(f"Loading {name}", None if self._by_table else manifest.identity)
        original = None if manifest.files else OriginalEmbedder(manifest, self._scheduler)
        if not self._by_table or (original and original.backend == "cuda"):
            return self._keeping(original or CompiledEmbedder(folder, manifest, self._scheduler)).model
        table = table_folder(self._cache_dir, name)
        return open_table(
            table,
            folder,
            manifest,
            load=lambda: self._keeping(original or BatchedEmbedder(folder, manifest, self._scheduler, table)),
            on_fit=lambda: self._announce("Embedding the commonest words, once"),
        )

    def _keeping(self, model: Embedder) -> KeptTexts:
        self.texts = KeptTexts(model, self._store)
        return self.texts

    def _prepare(self, name: str, folder: Path) -> Manifest:
        arguments = "repomap.semantic.models.prepare", name, str(folder), str(self._scheduler.threads), str(os.getpid())
        problem, stalled = "", None
        with (
            ThreadPoolExecutor(1, "watchdog") as watchdog,
            start_python(*arguments, cwd=Path.cwd(), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process,
        ):
            self._preparer = process
            assert process.stdout
            for line in process.stdout:
                report = json.loads(line)
                problem = report.get("problem", "")
                self._announce(report.get("activity", ""), None if self._by_table else report.get("identity"))
                if "identity" in report:  # the download, which has its own timeouts, is over
                    stalled = watchdog.submit(kill_if_stalled, process.pid, _STALL_SECONDS)
            status = process.wait()
        if stalled and stalled.result():
            raise ModelError(f"Compiling {name} made no progress for {_STALL_SECONDS} seconds, and was stopped.")
        if problem or (manifest := read_manifest(folder)) is None or status:
            raise ModelError(problem or f"Preparing {name} ended with status {status}. It may need more memory.")
        return manifest

    def _announce(self, activity: str, identity: str | None = None) -> None:
        with self._changed:
            self.activity, self._identity = activity, identity
            self._changed.notify_all()
