"""Become the resident process, unless there is one: python -m repomap.api.resident FOLDER."""

import gc
import os
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from repomap.api.resident.messages import Call, identity_of, packed, unpacked
from repomap.api.resident.workspaces import OpenWorkspaces
from repomap.base.cancellation import Cancellation, Cancelled
from repomap.base.errors import RepoMapError
from repomap.base.processes import idle_seconds
from repomap.semantic.wire import Channel, worker_folder
from repomap.semantic.worker.listener import Listener

_IDLE_SECONDS = 600.0
_TICK_SECONDS = 0.5


class ResidentServer:
    """Answers one call at a time. To refuse one it hangs up, and the command answers for itself."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._workspaces = OpenWorkspaces()
        self._busy = threading.Lock()
        self._exit = threading.Event()
        self._cancellation = Cancellation()  # of the latest call
        self._last_used = time.monotonic()
        self._code_stamps = _code_stamps()

    def run(self) -> None:
        threading.Thread(target=self._accept, name="accept", daemon=True).start()
        most_idle = idle_seconds(_IDLE_SECONDS)
        while not self._exit.wait(_TICK_SECONDS) and self._listener.keep_reachable():
            if self._busy.acquire(blocking=False):
                if time.monotonic() - self._last_used > most_idle:
                    break
                self._workspaces.release_old_snapshots()
                self._busy.release()
        self._listener.close()
        self._cancellation.cancel()
        self._busy.acquire(timeout=10)  # an index that is being written is left whole

    def _accept(self) -> None:
        try:
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept(),), daemon=True).start()
        finally:
            self._exit.set()

    def _serve(self, channel: Channel) -> None:
        with closing(channel):
            request = channel.receive() if self._listener.authenticate(channel) else None
            if request is None:
                return
            if request.get("method") == "stop" or _code_stamps() != self._code_stamps:
                self._exit.set()
            elif self._busy.acquire(timeout=0.05):
                try:
                    self._answer(channel, unpacked(request["call"]))
                finally:
                    self._last_used = time.monotonic()
                    self._busy.release()

    def _answer(self, channel: Channel, call: Call) -> None:
        if identity_of(call.root) != call.root_identity:
            return
        channel.send({"accepted": True})
        os.environ.clear()
        os.environ.update(call.environment)
        self._cancellation = cancellation = Cancellation()

        def cancel_when_gone() -> None:
            channel.receive()
            cancellation.cancel()

        def report(activity: object) -> None:
            channel.send({"progress": packed(activity)})

        threading.Thread(target=cancel_when_gone, daemon=True).start()
        try:
            channel.send({"result": packed(cancellation.run(lambda: self._workspaces.answer(call, report)))})
        except RepoMapError as error:
            channel.send({"error": packed(error)})
        except Cancelled:
            pass


def _code_stamps() -> list[int]:
    """Return when each of repomap's own files last changed: an upgrade need not bring a new version."""
    stamps = []
    for folder, subfolders, names in os.walk(Path(__file__).parents[2]):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        stamps += [os.stat(os.path.join(folder, name)).st_mtime_ns for name in names]
    return stamps


if __name__ == "__main__":
    gc.set_threshold(50_000, 50)  # as the command does
    home = Path(sys.argv[1])
    with suppress(Timeout), FileLock(worker_folder(home) / "lock", timeout=0, mode=0o600) as lock:
        ResidentServer(Listener(home, Path(lock.lock_file))).run()
    os._exit(0)
