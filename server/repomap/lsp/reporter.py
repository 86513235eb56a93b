"""Tell the editor how the work is going: progress, trouble, and for our own clients the whole status."""

import asyncio
import contextlib
import uuid
from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

_BUSY_SECONDS = 0.3
_IDLE_SECONDS = 1.0
_TITLES = {"indexing": "Indexing", "embedding": "Computing vectors"}
_WATCHED_FIELDS = ("state", "message", "done", "total", "files", "notices")


class Reporter:
    def __init__(self, server: LanguageServer, *, sends_status: bool) -> None:
        self._server = server
        self._sends_status = sends_status
        window = server.client_capabilities.window
        self._shows_progress = bool(window and window.work_done_progress)
        self._token = ""
        self._state = ""
        self._told: set[str] = set()

    async def run(self, read_status: Callable[[], Awaitable[dict[str, Any]]]) -> None:
        last = None
        while True:
            status = await read_status()
            current = [status.get(field) for field in _WATCHED_FIELDS]
            if current != last:
                last = current
                await self._report(status)
            await asyncio.sleep(_BUSY_SECONDS if status["state"] in _TITLES else _IDLE_SECONDS)

    async def _report(self, status: dict[str, Any]) -> None:
        if self._sends_status:
            self._server.protocol.notify("repomap/statusChanged", status)
        trouble = [status["message"]] if status["state"] in ("degraded", "failed") else []
        for message in (*trouble, *status["notices"]):
            if message not in self._told:
                self._told.add(message)
                self._server.window_show_message(
                    types.ShowMessageParams(types.MessageType.Warning, f"repomap: {message}")
                )
        if self._shows_progress:
            await self._show_progress(status)

    async def _show_progress(self, status: dict[str, Any]) -> None:
        progress = self._server.work_done_progress
        state = status["state"]
        if state != self._state:
            if self._token:
                progress.end(self._token, types.WorkDoneProgressEnd())
            self._token, self._state = "", state
            if state in _TITLES:
                token = uuid.uuid4().hex
                with contextlib.suppress(JsonRpcException, TimeoutError):
                    await asyncio.wait_for(progress.create_async(token), 5)
                    progress.begin(token, types.WorkDoneProgressBegin(_TITLES[state], percentage=0))
                    self._token = token
        if self._token:
            done, total = status["done"], status["total"]
            message = f"{done:,} of {total:,}" if done else status["message"]
            percentage = min(100, 100 * done // total) if total else 0
            progress.report(self._token, types.WorkDoneProgressReport(message=message, percentage=percentage))
