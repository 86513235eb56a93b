"""The lock that lets one process at a time write an index, and the note that tells the others what it is doing."""

import contextlib
import json
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from repomap.base.cancellation import check_cancelled
from repomap.base.processes import WAITING
from repomap.index import database, seal

Report = Callable[[str, int, int], None]  # what is being done, and to how many of how many files

_NOTE_SECONDS = 0.2


class Writer(NamedTuple):
    pid: int = 0
    work: str = "Writing the index"
    done: int = 0
    total: int = 0

    @property
    def is_suspended(self) -> bool:
        import psutil  # only a wait needs it

        with contextlib.suppress(psutil.Error):
            return bool(self.pid) and psutil.Process(self.pid).status() == psutil.STATUS_STOPPED
        return False


class BusyError(Exception):
    """Another process or thread holds the lock, and the caller has chosen to do without it."""


class WriteLock:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._note = Path(f"{file}.writer")
        self._noted_at = 0.0

    @contextlib.contextmanager
    def held(
        self, report: Report = lambda *_: None, gives_up: Callable[[Writer], bool] = lambda writer: False
    ) -> Iterator["WriteLock"]:
        """Hold the lock. While another has it, report that writer's progress, or raise BusyError if `gives_up`."""
        lock = FileLock(f"{self.file}.lock", mode=0o600)
        writer = Writer()
        while True:
            check_cancelled()
            with contextlib.suppress(Timeout):
                lock.acquire(timeout=0.05, poll_interval=0.01)
                break
            if gives_up(writer := self._writer() or writer):
                raise BusyError
            state = ", which is suspended; resume or end it" if writer.is_suspended else f": {writer.work}"
            report(f"{WAITING} {writer.pid or '?'}{state}", writer.done, writer.total)
        try:
            self._publish(Writer(os.getpid()))
            yield self
        finally:
            lock.release()

    def publishing(self, report: Report) -> Report:
        """Return a function that calls `report`, and also tells those who wait."""

        def publish(work: str, done: int, total: int) -> None:
            check_cancelled()
            report(work, done, total)
            if time.monotonic() > self._noted_at + _NOTE_SECONDS:
                self._publish(Writer(os.getpid(), work, done, total))

        return publish

    def is_usable(self) -> bool:
        """Return whether the index is of this version, and as the last writer left it."""
        return seal.is_intact(self.file) and database.is_current(self.file)

    @contextlib.contextmanager
    def sealed(self) -> Iterator[None]:
        try:
            yield
        finally:
            seal.write(self.file)

    def _publish(self, writer: Writer) -> None:
        self._noted_at = time.monotonic()
        self._note.write_text(json.dumps(writer), encoding="utf-8")

    def _writer(self) -> Writer | None:
        with contextlib.suppress(OSError, ValueError, TypeError):  # it may be half written
            return Writer(*json.loads(self._note.read_bytes()))
        return None
