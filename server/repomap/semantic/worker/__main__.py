"""Become the worker, unless there is one: python -m repomap.semantic.worker CACHE_DIR THREADS < JOB."""

import faulthandler
import json
import logging
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from repomap.base.processes import idle_seconds
from repomap.semantic.job import EmbeddingJob
from repomap.semantic.wire import CACHE_UNUSABLE, MESSAGE_VERSION, ask, is_outdated, worker_folder
from repomap.semantic.worker.listener import Listener
from repomap.semantic.worker.server import WorkerServer

_IDLE_SECONDS = 120.0
_REPLY_SECONDS = 5.0
_WAIT_FOR_LOCK_SECONDS = 45.0


def main() -> int:
    cache_dir, threads = Path(sys.argv[1]), int(sys.argv[2])
    job = EmbeddingJob.from_json(json.load(sys.stdin))
    _prepare_process()
    lock = FileLock(worker_folder(cache_dir) / "lock")
    deadline = time.monotonic() + _WAIT_FOR_LOCK_SECONDS
    # The lock's holder may be starting, and soon answer, or exiting, and soon let go.
    while not _acquire(lock):
        if _hand_over(cache_dir, job):
            return 0
        if time.monotonic() > deadline:
            logging.error("Another worker holds %s and does not answer", lock.lock_file)
            return 1
        time.sleep(0.05)
    server = WorkerServer(cache_dir, threads, Listener(cache_dir, Path(lock.lock_file)), idle_seconds(_IDLE_SECONDS))
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: server.exit_soon())
    server.run(job if job.finish else None)
    os._exit(0)  # all is on disk, and a thread may be stuck on the network; the system frees the lock


def _prepare_process() -> None:
    os.umask(0o077)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    faulthandler.enable()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("repomap").setLevel(logging.INFO)
    sys.setswitchinterval(0.001)  # a question takes the interpreter from background work this soon


def _acquire(lock: FileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True


def _hand_over(cache_dir: Path, job: EmbeddingJob) -> bool:
    """Return whether the running worker accepted the job. An older one is told to stop instead."""
    with suppress(TimeoutError):
        if is_outdated(cache_dir):
            ask(cache_dir, "stop", _REPLY_SECONDS)
            return False
        if job.finish:
            reply = ask(cache_dir, "sync", _REPLY_SECONDS, order=job.to_json(), version=MESSAGE_VERSION)
        else:
            reply = ask(cache_dir, "peek", _REPLY_SECONDS, order=job.to_json())
        return reply is not None and "result" in reply
    return False


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError:
        logging.exception("The worker cannot start")
        os._exit(CACHE_UNUSABLE)
