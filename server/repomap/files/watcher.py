"""File events for exactly the folders that the walk entered, so that node_modules costs no watches."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from repomap.files.skips import VERSION_CONTROL_FOLDERS

if TYPE_CHECKING:
    from watchfiles._rust_notify import RustNotify


class Watcher:
    """Not thread-safe. While `problem` is set no events come, and the caller polls."""

    def __init__(self, root: Path) -> None:
        self.problem = ""
        self._root = root
        self._folders: set[str] = set()
        self._notify: RustNotify | None = None

    def follow(self, folders: set[str]) -> bool:
        """Watch `folders`. True if they differ from before, in which case events may have been missed."""
        if folders == self._folders:
            return False
        # The documented low-level class: `watchfiles.watch` cannot be asked for the events so far.
        from watchfiles._rust_notify import RustNotify

        self.close()
        self._folders = folders
        try:
            paths = [os.path.join(self._root, folder) for folder in folders]
            self._notify = RustNotify(paths, False, False, 0, False, False)
            self.problem = ""
        except FileNotFoundError:
            self._folders = set()  # a folder went while this ran: try again after the next walk
        except (OSError, RuntimeError) as error:
            self._give_up(error)
        return True

    def drain(self) -> set[str]:
        """The workspace paths touched since the last call."""
        if self._notify is None:
            return set()
        try:
            events = self._notify.watch(0, 1, 1, None)
        except (OSError, RuntimeError) as error:
            self._give_up(error)
            return set()
        if isinstance(events, str):
            return set()
        paths = {os.path.relpath(path, self._root).replace(os.sep, "/") for _, path in events}
        if paths & self._folders or "." in paths:
            self._folders = set()  # a folder that was replaced has lost its watch
        return {path for path in paths if path.rpartition("/")[2] not in VERSION_CONTROL_FOLDERS}

    def close(self) -> None:
        if self._notify is not None:
            self._notify.close()
        self._notify = None

    def _give_up(self, error: Exception) -> None:
        self.close()
        self.problem = (
            f"Files are polled, not watched ({str(error).partition(' about ')[0]}). "
            "On Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances."
        )
