"""The worker's life: accept clients, close what nobody uses, exit when idle."""

import logging
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from repomap.semantic.job import EmbeddingJob
from repomap.semantic.wire import Channel
from repomap.semantic.worker.connection import ClientConnection
from repomap.semantic.worker.listener import Listener
from repomap.semantic.worker.updaters import Updaters

_log = logging.getLogger(__name__)
_TICK_SECONDS = 0.25
_MAX_LOG_BYTES = 1_000_000


class WorkerServer:
    def __init__(self, cache_dir: Path, threads: int, listener: Listener, idle_seconds: float) -> None:
        self._cache_dir = cache_dir
        self._listener = listener
        self._idle_seconds = idle_seconds
        self._updaters = Updaters(cache_dir, threads)
        self._channels: set[Channel] = set()
        self._exit = threading.Event()
        self._signalled = False
        self._told_to_stop = False

    def run(self, first: EmbeddingJob | None) -> None:
        _log.info("Worker %d serves %s", os.getpid(), self._cache_dir)
        if first:
            self._updaters.sync(first, client=None)
        threading.Thread(target=self._accept, name="accept", daemon=True).start()
        reason = self._watch()
        self._listener.close()
        if self._told_to_stop:
            self._say_stopped()
        self._updaters.close()
        _log.info("Worker %d exits: %s", os.getpid(), reason)

    def exit_soon(self) -> None:
        """Ask the server to exit. It takes no lock, so a signal handler may call it."""
        self._signalled = True

    def _stop(self) -> None:
        self._told_to_stop = True
        self._exit.set()

    def _say_stopped(self) -> None:
        """Tell clients not to start another worker at once. One that has stopped reading is not waited for."""
        for channel in self._channels.copy():
            sender = threading.Thread(target=channel.send, args=({"stopped": True},), daemon=True)
            sender.start()
            sender.join(_TICK_SECONDS)

    def _watch(self) -> str:
        """Return the reason to exit, once there is one."""
        last_used = time.monotonic()
        while not self._exit.wait(_TICK_SECONDS) and not self._signalled:
            _bound_log()
            if not self._listener.keep_reachable():
                self._told_to_stop = not self._cache_dir.exists()
                return "its files were deleted"
            self._updaters.close_unused(self._idle_seconds / 2)
            last_used = max(last_used, self._updaters.last_used())
            if time.monotonic() - last_used > self._idle_seconds and self._updaters.shut_if_idle():
                return "idle"
        return "told to"

    def _accept(self) -> None:
        while True:
            try:
                channel = self._listener.accept()
            except OSError as error:
                _log.warning("Cannot accept a client: %s", error)
                time.sleep(_TICK_SECONDS)
            else:
                threading.Thread(target=self._serve, args=(channel,), name="client", daemon=True).start()

    def _serve(self, channel: Channel) -> None:
        try:
            if self._listener.authenticate(channel):
                self._channels.add(channel)
                ClientConnection(channel, self._updaters, self._stop).serve()
        finally:
            self._channels.discard(channel)
            channel.close()


def _bound_log() -> None:
    """Empty the log if it is too large. It is our standard error, so that it holds what native code prints."""
    with suppress(OSError):
        if os.fstat(sys.stderr.fileno()).st_size > _MAX_LOG_BYTES:
            os.ftruncate(sys.stderr.fileno(), 0)
