"""Choose the workspace that an agent means: the one named with -C, a root of its client, or the working folder."""

import contextlib
import threading
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from repomap.api.facade import RepoMap
from repomap.base.errors import WorkspaceError
from repomap.base.settings import Settings
from repomap.files.root import checked_root


class WorkspaceChooser:
    def __init__(self, named: str | None, settings: Settings) -> None:
        self.is_named = named is not None
        self._folder = Path(named or Path.cwd())
        self._settings = settings
        self._lock = threading.Lock()
        self._open: dict[Path, RepoMap] = {}  # a root that the client has left may still be answering
        if self.is_named:
            self.open(())
        elif (self._folder / ".git").exists():  # surely a project, so it can be indexed before the first question
            with contextlib.suppress(WorkspaceError):
                self.open(())

    def open(self, root_uris: Sequence[str]) -> RepoMap:
        """Return the open workspace, given the client's roots."""
        root = checked_root(self._folder) if self.is_named else self._choose(root_uris)
        with self._lock:
            if root not in self._open:
                self._open[root] = RepoMap(root, settings=self._settings, watch=True)
            return self._open[root]

    def close(self) -> None:
        for repo in list(self._open.values()):
            repo.close()

    def _choose(self, root_uris: Sequence[str]) -> Path:
        """Return the working folder if it lies in a root or none can be used, and otherwise the first that can."""
        roots = [_path_of(uri).resolve() for uri in root_uris if uri.startswith("file:")]
        is_inside = not roots or any(self._folder.is_relative_to(root) for root in roots)
        refusals = []
        for folder in [self._folder, *roots] if is_inside else [*roots, self._folder]:
            try:
                return checked_root(folder)
            except WorkspaceError as error:
                refusals.append(str(error))
        raise WorkspaceError(f'{refusals[0]} Or add "-C", "/path/to/project" to the arguments of `repomap mcp`.')


def _path_of(uri: str) -> Path:
    parts = urlsplit(uri)
    return Path(url2pathname(parts.path if parts.netloc in ("", "localhost") else f"//{parts.netloc}{parts.path}"))
