"""The workspaces that the resident process keeps open."""

from collections.abc import Callable
from pathlib import Path

from repomap.api.facade import RepoMap
from repomap.api.resident.messages import Call
from repomap.api.status import Activity

_MOST_OPEN = 2  # each holds its derived data in memory


class OpenWorkspaces:
    """For one thread at a time."""

    def __init__(self) -> None:
        self._by_root: dict[Path, _KeptRepoMap] = {}  # the latest comes last

    def answer(self, call: Call, on_progress: Callable[[Activity], None]) -> object:
        repo = self._by_root.pop(call.root, None)
        if repo and repo.settings != call.settings:
            repo.close()
            repo = None
        self._by_root[call.root] = repo = repo or _KeptRepoMap(call.root, settings=call.settings)
        if len(self._by_root) > _MOST_OPEN:
            self._by_root.pop(next(iter(self._by_root))).close()
        return repo.answer(call, on_progress)

    def release_old_snapshots(self) -> None:
        for repo in self._by_root.values():
            repo.release_old_snapshot()


class _KeptRepoMap(RepoMap):
    def answer(self, call: Call, on_progress: Callable[[Activity], None]) -> object:
        self._session.on_progress = on_progress
        self._embeddings.disconnect_unless_ready()
        try:
            return getattr(self, call.method)(*call.arguments, **call.options)
        finally:
            self._embeddings.disconnect_unless_ready()

    def release_old_snapshot(self) -> None:
        self._session.index.release_old_snapshot()
