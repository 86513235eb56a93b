"""Watch exactly the folders that the walk entered, so that node_modules costs no watches."""

import errno
from pathlib import Path

from repomap.files.events import ROOT, Events, open_events
from repomap.files.skips import VERSION_CONTROL_FOLDERS


class Watcher:
    """Not thread-safe. While `problem` is set no events come, and the caller polls."""

    def __init__(self, root: Path) -> None:
        self.problem = ""
        self._root = root
        self._folders: set[str] = set()
        self._events: Events | None = None

    def follow(self, folders: set[str]) -> bool:
        """Watch `folders`. True if they differ from before, in which case events may have been missed."""
        if folders == self._folders:
            return False
        self.close()
        self._folders = folders
        try:
            self._events = open_events(self._root, folders)
            self.problem = ""
        except (FileNotFoundError, NotADirectoryError):
            self._folders = set()  # a folder went while this ran: try again after the next walk
        except (OSError, RuntimeError) as error:
            self._give_up(error)
        return True

    def drain(self) -> set[str]:
        """The workspace paths touched since the last call."""
        try:
            paths = self._events.drain() if self._events else set()
        except (OSError, RuntimeError) as error:
            self._give_up(error)
            return set()
        if paths & self._folders or ROOT in paths:
            self._folders = set()  # a folder that was replaced has lost its watch
        return {path for path in paths if path.rpartition("/")[2] not in VERSION_CONTROL_FOLDERS}

    def close(self) -> None:
        if self._events:
            self._events.close()
        self._events = None

    def _give_up(self, error: Exception) -> None:
        self.close()
        is_at_limit = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EMFILE)
        cause = "the limit on watches is reached" if is_at_limit else str(error).partition(" about ")[0]
        self.problem = (
            f"Files are polled, not watched ({cause}). "
            "On Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances."
        )
