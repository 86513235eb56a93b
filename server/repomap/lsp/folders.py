"""The workspace folders of one editor window."""

import os
from pathlib import Path

from repomap.api.facade import RepoMap
from repomap.base.errors import RepoMapError, UnknownTargetError, WorkspaceError
from repomap.base.settings import Settings
from repomap.index.buffers import is_saved


class Folders:
    def __init__(self, settings: Settings) -> None:
        self.refused: dict[Path, str] = {}
        self._settings = settings
        self._open: dict[Path, RepoMap] = {}  # by the path that the editor knows, which may lead through a link
        self._buffers: dict[Path, str] = {}

    @property
    def opened(self) -> list[tuple[Path, RepoMap]]:
        return list(self._open.items())

    def add(self, folder: Path) -> None:
        if folder in self._open:
            return
        try:
            self._open[folder] = RepoMap(folder, settings=self._settings, watch=True)
        except RepoMapError as error:
            self.refused[folder] = str(error)
        for file, text in list(self._buffers.items()):
            self.set_buffer(file, text)

    def remove(self, folder: Path) -> RepoMap | None:
        """Forget a folder, and return its RepoMap for the caller to close."""
        self.refused.pop(folder, None)
        return self._open.pop(folder, None)

    def set_buffer(self, file: Path, text: str | None) -> None:
        """Answer from `text` in place of the file, unless it is None or what the file holds.

        Editors keep an unchanged document open after its file is changed or deleted, and it must not outrank the disk.
        """
        if text is not None and self._holding(file) and is_saved(file, text):
            text = None
        if text is None:
            self._buffers.pop(file, None)
        else:
            self._buffers[file] = text
        for _, repo in self._holding(file):
            repo.set_buffer(file, text)

    def chosen(self, file: Path | None) -> list[tuple[Path, RepoMap]]:
        """Return the innermost folder that holds `file` or, without a file, all folders. Never empty."""
        if not self._open:
            raise WorkspaceError(" ".join(self.refused.values()) or "No folder is open. Open a project's folder.")
        if file is None:
            return self.opened
        if holding := self._holding(file):
            return [max(holding, key=lambda entry: len(entry[1].root.parts))]
        raise UnknownTargetError(self.refused.get(file) or f"{file} is in none of the open folders.")

    def _holding(self, file: Path) -> list[tuple[Path, RepoMap]]:
        real = Path(os.path.realpath(file))
        return [(folder, repo) for folder, repo in self.opened if real.is_relative_to(repo.root)]
