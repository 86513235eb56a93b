"""All that the worker has open: workspaces, and the models and kept vectors that they share."""

import time
from pathlib import Path

from repomap.base.errors import RepoMapError
from repomap.base.settings import Endpoint
from repomap.semantic.models.model import Model
from repomap.semantic.order import Order
from repomap.semantic.progress import snapshot
from repomap.semantic.scheduler import Scheduler
from repomap.semantic.wire import Message
from repomap.semantic.worker.kept import KeptVectors
from repomap.semantic.worker.vectors import Vectors
from repomap.semantic.worker.workspace import Workspace

_STEP_SECONDS = 1.0
_CLOSE_SECONDS = 15.0


class Workspaces:
    def __init__(self, cache_dir: Path, threads: int) -> None:
        self._cache_dir = cache_dir
        self._scheduler = Scheduler(threads)
        self.changed = self._scheduler.changed
        self._kept = KeptVectors(cache_dir)
        self._models: dict[str | Endpoint, Model] = {}
        self._open: dict[tuple[Path, str | Endpoint], Workspace] = {}
        self._computed: dict[tuple[Path, str | Endpoint], int] = {}
        self._last_used = 0.0
        self._retired = False

    def sync(self, order: Order, client: object | None) -> Workspace:
        key = order.folder, order.model
        with self.changed:
            self.changed.wait_for(lambda: key not in self._open or not self._open[key].closing)
            if self._retired:
                raise RepoMapError("The worker is exiting.")
            if order.model not in self._models:
                self._models[order.model] = Model(order.model, self._cache_dir, self._scheduler)
            if key not in self._open:
                vectors = Vectors(order, self._models[order.model], self._kept, self._scheduler)
                vectors.computed = self._computed.get(key, 0)
                self._open[key] = Workspace(order, vectors, self.changed, on_closed=lambda: self._forget(key))
            self._open[key].sync(order, client)
            return self._open[key]

    def peek(self, order: Order) -> Message | None:
        with self.changed:
            workspace = self._open.get((order.folder, order.model))
            return snapshot(workspace.progress(), workspace.vectors.keys()) if workspace else None

    def last_used(self) -> float:
        with self.changed:
            self._last_used = max([self._last_used, *(workspace.last_used() for workspace in self._open.values())])
            return self._last_used

    def close_unused(self, seconds: float) -> None:
        """They stay open for a while, since one command is often followed by another."""
        with self.changed:
            for workspace in self._open.values():
                if not workspace.in_use() and time.monotonic() - workspace.last_used() > seconds:
                    workspace.close()

    def release(self, folder: Path) -> bool:
        with self.changed:
            inside = {key: workspace for key, workspace in self._open.items() if key[0] == folder}
            # A client that has just left may not have been noticed yet.
            if not self.changed.wait_for(lambda: not any(workspace.clients for workspace in inside.values()), 0.2):
                return False
            for workspace in inside.values():
                workspace.close()
            return self.changed.wait_for(lambda: not inside.keys() & self._open.keys(), _CLOSE_SECONDS)

    def retire(self) -> bool:
        """Refuse further orders, unless one has just come."""
        with self.changed:
            self._retired = not any(workspace.in_use() for workspace in self._open.values())
            return self._retired

    def close(self) -> None:
        with self.changed:
            self._retired = True
            for workspace in self._open.values():
                workspace.close()
            self.changed.wait_for(lambda: not self._open, _STEP_SECONDS)
            busy = list(self._open.values())
        for workspace in busy:  # such as with a server that does not reply
            workspace.put_away()
        self._kept.close()

    def _forget(self, key: tuple[Path, str | Endpoint]) -> None:
        with self.changed:
            self._computed[key] = self._open.pop(key).vectors.computed
            if all(model != key[1] for _, model in self._open):
                self._models.pop(key[1]).close()
            self.changed.notify_all()
