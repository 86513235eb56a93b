"""The system's file events for the entries of a set of folders. Past a watch limit, OSError is raised."""

import contextlib
import os
import sys
from collections.abc import Callable, Set
from pathlib import Path
from typing import Protocol

ROOT = "."
_OVERFLOW = -1  # the watch descriptor of the event for a full queue
_MODIFIED = 2  # watchfiles.Change.modified


class Events(Protocol):
    def follow(self, folders: Set[str]) -> bool:
        """Report on `folders` from now on, and return whether some of their events may have been missed."""

    def drain(self) -> set[str]:
        """Return the workspace paths touched since the last call. `ROOT` is among them if events were lost."""

    def close(self) -> None: ...


class InotifyEvents:
    """One watch for each folder, so that node_modules costs none.

    Linux queues an event before the write returns, so reading that queue is exact and never waits.
    """

    def __init__(self, root: Path) -> None:
        from inotify_simple import INotify, flags

        entries = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO | flags.MODIFY | flags.ATTRIB
        self._mask = entries | flags.DELETE_SELF | flags.MOVE_SELF | flags.DONT_FOLLOW
        self._root = root
        self._queue = INotify(nonblocking=True)
        self._folders: dict[int, str] = {}
        self._may_have_lost_watch = False  # as a folder that was replaced has

    def follow(self, folders: Set[str]) -> bool:
        before = self._folders
        if not self._may_have_lost_watch and folders == set(before.values()):
            return False
        self._folders = {self._queue.add_watch(f"{self._root}/{folder}", self._mask): folder for folder in folders}
        self._may_have_lost_watch = False
        for descriptor in before.keys() - self._folders.keys():
            with contextlib.suppress(OSError):  # it went with its folder
                self._queue.rm_watch(descriptor)
        return not self._folders.items() <= before.items()

    def drain(self) -> set[str]:
        paths = set()
        for event in self._queue.read(timeout=0):
            folder = "" if event.wd == _OVERFLOW else self._folders.get(event.wd)
            if folder is not None:
                paths.add("/".join(filter(None, (folder, event.name))) or ROOT)
                self._may_have_lost_watch |= not event.name
        return paths

    def close(self) -> None:
        self._queue.close()


class RecursiveEvents:
    """One recursive watch on the root, filtered by folder.

    On macOS a watch for each folder makes FSEvents close descriptor 0; on Windows it stops folders being renamed.
    """

    def __init__(self, root: Path) -> None:
        from watchfiles import watch

        self._root = root
        self._folders: Set[str] = set()
        # Another thread collects the events. Each `next` gives it a millisecond, and returns those so far.
        self._batches = watch(
            root,
            watch_filter=None,
            debounce=0,
            step=1,
            rust_timeout=1,
            yield_on_timeout=True,
            force_polling=False,
            ignore_permission_denied=True,
        )
        next(self._batches)  # starts the watch

    def follow(self, folders: Set[str]) -> bool:
        has_grown, self._folders = not folders <= self._folders, folders
        return has_grown

    def drain(self) -> set[str]:
        paths = set()
        for change, file in next(self._batches):
            path = os.path.relpath(file, self._root).replace(os.sep, "/")
            is_echo = change == _MODIFIED and path in self._folders  # Windows repeats each event for its folder
            if path.rpartition("/")[0] in self._folders and not is_echo:
                paths.add(path)
        return paths

    def close(self) -> None:
        self._batches.close()


open_events: Callable[[Path], Events] = InotifyEvents if sys.platform == "linux" else RecursiveEvents
