"""Follow changes in the folders that the walk entered, or say why that cannot be done."""

import errno
from pathlib import Path

from repomap.files.events import ROOT, Events, open_events
from repomap.files.skips import VERSION_CONTROL_FOLDERS


class Watcher:
    """A source of changed paths. Not thread-safe. While `problem` is set no events come, and the caller polls."""

    def __init__(self, root: Path) -> None:
        self.problem = ""
        self._root = root
        self._folders: set[str] = set()
        self._events: Events | None = None

    def follow(self, folders: set[str]) -> bool:
        """Watch `folders`, and return whether some of their events may have been missed."""
        if self.problem and folders == self._folders:
            return False
        self._folders = folders
        try:
            self._events = self._events or open_events(self._root)
            self.problem = ""
            return self._events.follow(folders)
        except (FileNotFoundError, NotADirectoryError):
            self.close()  # a folder went while this ran: try again after the next walk
        except (OSError, RuntimeError) as error:
            self._give_up(error)
        return True

    def drain(self) -> set[str]:
        """Return the workspace paths touched since the last call; `ROOT` means that anything may have changed."""
        try:
            paths = self._events.drain() if self._events else set()
        except (OSError, RuntimeError) as error:
            self._give_up(error)
            return set()
        if ROOT in paths:
            self.close()  # the root may have been replaced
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
