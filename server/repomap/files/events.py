"""The system's file events for a set of folders, without their subfolders. Past a watch limit, OSError is raised."""

import os
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Protocol

ROOT = "."


class Events(Protocol):
    def drain(self) -> set[str]:
        """The workspace paths touched since the last call. `ROOT` is among them if events were lost."""

    def close(self) -> None: ...


class InotifyEvents:
    """Linux queues an event before the write returns, so reading that queue is exact and never waits."""

    def __init__(self, root: Path, folders: Collection[str]) -> None:
        from inotify_simple import INotify, flags

        entries = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO | flags.MODIFY | flags.ATTRIB
        mask = entries | flags.DELETE_SELF | flags.MOVE_SELF | flags.DONT_FOLLOW
        self._queue = INotify(nonblocking=True)
        try:
            self._folders = {self._queue.add_watch(f"{root}/{folder}", mask): folder for folder in folders}
        except OSError:
            self._queue.close()
            raise

    def drain(self) -> set[str]:
        # The event for a full queue belongs to no folder.
        places = {(self._folders.get(event.wd), event.name) for event in self._queue.read(timeout=0)}
        return {"/".join(filter(None, place)) or ROOT for place in places}

    def close(self) -> None:
        self._queue.close()


class PortableEvents:
    """Another thread collects them, and is given a millisecond to catch up."""

    def __init__(self, root: Path, folders: Collection[str]) -> None:
        # The documented low-level class: `watchfiles.watch` cannot be asked for the events so far.
        from watchfiles._rust_notify import RustNotify

        self._root = root
        self._notify = RustNotify([os.path.join(root, folder) for folder in folders], False, False, 0, False, False)

    def drain(self) -> set[str]:
        events = self._notify.watch(0, 1, 1, None)
        if isinstance(events, str):
            return set()
        return {os.path.relpath(path, self._root).replace(os.sep, "/") for _, path in events}

    def close(self) -> None:
        self._notify.close()


open_events: Callable[[Path, Collection[str]], Events] = InotifyEvents if sys.platform == "linux" else PortableEvents
