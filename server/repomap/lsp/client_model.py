"""The editor's own language model as a chat model: the prompts go out as `repomap/chat`, and the text comes back."""

import asyncio
import contextlib
import queue
import time
import uuid
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from typing import Any

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol

from repomap.base.cancellation import POLL_SECONDS, check_cancelled
from repomap.context.results import ChatError

_TIMEOUT_SECONDS = 120  # of silence. The editor may first ask its user for consent


class ClientModel:
    def __init__(self, protocol: LanguageServerProtocol) -> None:
        self._protocol = protocol
        self._replies: dict[str, queue.SimpleQueue[str | Future[Any]]] = {}  # pieces of text, then the outcome

    def receive(self, params: Any) -> None:
        """Take a `repomap/chatText` notification. One for a reply that nobody reads any more is dropped."""
        if (reply := self._replies.get(params.token)) and isinstance(params.text, str):
            reply.put(params.text.encode(errors="replace").decode())

    def stream(self, loop: asyncio.AbstractEventLoop, messages: Sequence[dict[str, str]]) -> Generator[str, None, None]:
        """Yield the model's answer in pieces, on any thread but that of `loop`. Raises ChatError."""
        token = uuid.uuid4().hex
        reply = self._replies[token] = queue.SimpleQueue()

        def send() -> None:
            params = {"token": token, "messages": messages}
            self._protocol.send_request("repomap/chat", params, msg_id=token).add_done_callback(reply.put)

        loop.call_soon_threadsafe(send)
        item = None
        try:
            while isinstance(item := _next_of(reply), str):
                yield item
            if error := item.exception():
                raise ChatError(f"The editor's language model did not answer: {str(error).rstrip('.')}.")
        finally:
            del self._replies[token]
            if not isinstance(item, Future):
                loop.call_soon_threadsafe(self._protocol.notify, types.CANCEL_REQUEST, types.CancelParams(token))


def _next_of(reply: queue.SimpleQueue[str | Future[Any]]) -> str | Future[Any]:
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        check_cancelled()
        with contextlib.suppress(queue.Empty):
            return reply.get(timeout=POLL_SECONDS)
    raise ChatError(f"The editor's language model was silent for {_TIMEOUT_SECONDS} s.")
