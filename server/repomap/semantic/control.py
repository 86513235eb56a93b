"""Look at or stop a running worker. Nothing here starts one."""

import time
from contextlib import suppress
from pathlib import Path

from repomap.base.settings import Settings
from repomap.semantic.order import Order
from repomap.semantic.progress import Progress, progress_from_json, stored_progress
from repomap.semantic.records import read_record
from repomap.semantic.wire import address_file, ask, connect

_REPLY_SECONDS = 2.0
_CLOSE_SECONDS = 20.0


def peek(settings: Settings, root: Path) -> Progress | None:
    """The running worker's view of the workspace, or else what was last stored for it and this model."""
    order = Order.of(settings, root)
    with suppress(TimeoutError):
        reply = ask(settings.cache_dir, "peek", _REPLY_SECONDS, order=order.to_json())
        if reply and reply.get("result"):
            return progress_from_json(reply["result"])
    return stored_progress(order)


def worker_pid(settings: Settings) -> int | None:
    address = read_record(address_file(settings.cache_dir))
    if address is None or (channel := connect(settings.cache_dir, _REPLY_SECONDS)) is None:
        return None
    channel.close()
    return int(address["pid"])


def release_workspace(settings: Settings, folder: Path) -> bool:
    """Have the worker close a workspace's folder in the cache, so that it can be deleted. False while it is in use."""
    try:
        reply = ask(settings.cache_dir, "release", _CLOSE_SECONDS, folder=str(folder.absolute()))
    except TimeoutError:
        return False
    return reply is None or bool(reply.get("result"))


def stop_worker(settings: Settings) -> bool:
    """Stop the worker cleanly and wait for its exit; one that hangs is killed. False if none ran."""
    import psutil

    pid = worker_pid(settings)
    if pid is None:
        return False
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        with suppress(TimeoutError):
            ask(settings.cache_dir, "stop", _REPLY_SECONDS)
        deadline = time.monotonic() + _CLOSE_SECONDS
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.01)
    return True
