"""What is derived from single files, kept from one snapshot to the next until the file changes."""

from collections.abc import Callable
from typing import Any

from repomap.index.analysis import File

_FILES_WITH_LINES = 256


class FileCache:
    def __init__(self) -> None:
        self._values: dict[str, tuple[File, dict[object, Any]]] = {}
        self._lines: dict[str, list[str]] = {}  # by digest

    def values_of(self, file: File) -> dict[object, Any]:
        entry = self._values.get(file.path)
        if entry is None or (entry[0] is not file and entry[0] != file):
            entry = self._values[file.path] = (file, {})
        return entry[1]

    def lines_of(self, file: File, read: Callable[[], list[str]]) -> list[str]:
        """Return the lines. Only those of a few files are kept, since all would double the project in memory."""
        if (lines := self._lines.get(file.digest)) is None:
            if len(self._lines) >= _FILES_WITH_LINES:
                self._lines.clear()
            lines = self._lines[file.digest] = read()
        return lines
