"""Look at or stop a running worker. Nothing here starts one."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from repomap.base.settings import Settings
from repomap.semantic.job import EmbeddingJob
from repomap.semantic.launch import launched_worker_runs
from repomap.semantic.progress import Progress, progress_now, stored_progress
from repomap.semantic.records import read_record
from repomap.semantic.wire import MESSAGE_VERSION, address_file, ask, connect

_REPLY_SECONDS = 2.0
_CLOSE_SECONDS = 20.0


def peek(settings: Settings, root: Path) -> Progress | None:
    """Return the running worker's view of the workspace, or else what was last stored for it and this model."""
    job = EmbeddingJob.of(settings, root)
    reply = None
    with suppress(TimeoutError):
        reply = ask(settings.cache_dir, "peek", _REPLY_SECONDS, MESSAGE_VERSION, order=job.to_json())
    live = progress_now(job, reply["result"]) if reply and reply.get("result") else None
    if live and live.state != "starting":
        return live
    stored = progress_now(job, record) if (record := stored_progress(job)) else None
    if live and stored and stored.state == "degraded":
        return replace(stored, message=f"{stored.message} The worker is trying again.")
    return live or stored


def worker_pid(settings: Settings) -> int | None:
    address = read_record(address_file(settings.cache_dir))
    if address is None or (channel := connect(settings.cache_dir, _REPLY_SECONDS)) is None:
        return None
    channel.close()
    return int(address["pid"])


def release_workspace(settings: Settings, folder: Path) -> bool:
    """Have the worker close a workspace's folder in the cache, so that it can be deleted. False while it is in use."""
    try:
        reply = ask(settings.cache_dir, "release", _CLOSE_SECONDS, folder=str(folder.resolve()))
    except TimeoutError:
        return False
    return reply is None or bool(reply.get("result"))


def stop_worker(settings: Settings) -> bool:
    """Stop the worker cleanly, even one that is only starting, and wait for its exit. False if none ran."""
    stopped = False
    deadline = time.monotonic() + _CLOSE_SECONDS
    while time.monotonic() < deadline:
        if pid := worker_pid(settings):
            _stop(settings, pid)
            stopped = True
        if not launched_worker_runs(settings.cache_dir):
            break
        time.sleep(0.01)
    return stopped


def _stop(settings: Settings, pid: int) -> None:
    """Ask the worker to exit, and kill it if it hangs."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        with suppress(TimeoutError):
            ask(settings.cache_dir, "stop", _REPLY_SECONDS)
        deadline = time.monotonic() + _CLOSE_SECONDS
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.01)
