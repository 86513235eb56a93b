"""A command's side: have the resident process answer if it can, and else answer in this process."""

import os
import subprocess
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from repomap.api.resident.messages import Call, identity_of, packed, resident_folder, residents_folder, unpacked
from repomap.base.errors import CacheError
from repomap.base.folders import INDEX_FILE, make_private, workspace_folder
from repomap.base.processes import detached, start_python
from repomap.base.settings import Settings
from repomap.files.root import checked_root
from repomap.semantic import stop_worker
from repomap.semantic.wire import Channel, connect, worker_folder

if TYPE_CHECKING:
    from repomap.api.facade import RepoMap
    from repomap.api.status import Activity

_LARGE_INDEX_BYTES = 20_000_000  # some 700 files; fewer are answered in about a second without it
_REPLY_SECONDS = 5.0  # to start, or to accept a call
_LOCAL_METHODS = ("index", "push", "status")  # they are about the command's own link to the worker
_UNANSWERED = object()


class ResidentRepoMap:
    """Has the methods of a `RepoMap`. Calls with callbacks stay in this process."""

    def __init__(self, root: str, settings: Settings, on_progress: Callable[["Activity"], None]) -> None:
        self.root, self.settings, self._on_progress = checked_root(root), settings, on_progress

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._call, method)

    def close(self) -> None:
        if "_local" in vars(self):
            self._local.close()

    @cached_property
    def _local(self) -> "RepoMap":
        from repomap.api.facade import RepoMap

        return RepoMap(self.root, settings=self.settings, on_progress=self._on_progress)

    def _call(self, method: str, /, *arguments: Any, **options: Any) -> Any:
        can_be_sent = method not in _LOCAL_METHODS and not any(map(callable, options.values()))
        if can_be_sent and self._is_wanted() and (channel := _connect_or_start(self.settings.cache_dir)):
            call = Call(self.root, identity_of(self.root), self.settings, dict(os.environ), method, arguments, options)
            with closing(channel):  # which cancels the call after Ctrl-C
                if (result := self._ask(channel, call)) is not _UNANSWERED:
                    return result
        return getattr(self._local, method)(*arguments, **options)

    def _is_wanted(self) -> bool:
        if self.settings.resident is not None:
            return self.settings.resident
        index = workspace_folder(self.settings.cache_dir, self.root) / INDEX_FILE
        return os.path.isfile(index) and index.stat().st_size >= _LARGE_INDEX_BYTES

    def _ask(self, channel: Channel, call: Call) -> Any:
        channel.send({"call": packed(call)})
        is_accepted = False
        while True:
            try:
                message = channel.receive()
            except TimeoutError:
                if is_accepted:
                    continue
                message = None
            match message:
                case None:
                    return _UNANSWERED
                case {"result": result}:
                    return unpacked(result)
                case {"error": error}:
                    raise unpacked(error)
                case {"progress": activity}:
                    self._on_progress(unpacked(activity))
            is_accepted = True


def stop_residents(settings: Settings) -> bool:
    """Stop the resident processes of all installations that use this cache. Return False if none ran."""
    folders = residents_folder(settings.cache_dir).glob("*")
    return any([stop_worker(replace(settings, cache_dir=folder)) for folder in folders])  # noqa: C419


def _connect_or_start(cache_dir: Path) -> Channel | None:
    folder = resident_folder(cache_dir)
    if channel := connect(folder, _REPLY_SECONDS):
        return channel
    with suppress(OSError, CacheError):  # the command meets the same trouble, and reports it
        make_private(cache_dir)
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        cwd = make_private(worker_folder(folder))
        process = start_python("repomap.api.resident", str(folder), cwd=cwd, **quiet, **detached())
        deadline = time.monotonic() + _REPLY_SECONDS
        while not channel and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.005)
            channel = connect(folder, _REPLY_SECONDS)
    return channel
