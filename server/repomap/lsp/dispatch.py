"""Route each message: our own requests go to their handlers as plain JSON, edits to theirs, and the rest to pygls.

pygls would leave a malformed request without a reply, turn our params into named tuples, and not cancel a command.
It would also keep a future for every keystroke, for good.
"""

import asyncio
import contextlib
import json
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, BinaryIO

from cattrs import transform_error
from lsprotocol import types
from lsprotocol.types import ErrorCodes, LSPErrorCodes
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol

from repomap.base.errors import InvalidRequestError, RepoMapError, UnknownTargetError
from repomap.lsp.stdio import write_message

RequestHandler = Callable[[Any], Awaitable[Any]]

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, pygls: LanguageServerProtocol, handlers: Mapping[str, RequestHandler], output: BinaryIO) -> None:
        self.is_initialized = False
        self.is_shut_down = False
        self.document_handlers: dict[str, Callable[[Any], object]] = {}  # by the method of their notification
        self._pygls = pygls
        self._handlers = handlers
        self._output = output
        self._running: dict[int | str, asyncio.Future[Any]] = {}

    def shut_down(self) -> None:
        self.is_shut_down = True
        for task in self._running.values():
            task.cancel()

    def receive(self, body: bytes) -> None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError) as error:
            self._reply_error(None, ErrorCodes.ParseError, f"The message is not JSON: {error}")
            return
        if not isinstance(message, dict) or not isinstance(message.get("method", ""), str):
            self._reply_error(
                None, ErrorCodes.InvalidRequest, "A message must be an object whose `method` is a string."
            )
        elif "method" in message and "id" in message:
            self._request(message)
        elif message.get("method") == types.CANCEL_REQUEST:
            with contextlib.suppress(LookupError, TypeError):  # answered already, or malformed
                self._running[message["params"]["id"]].cancel()
        elif self.is_initialized or message.get("method") == types.EXIT:
            try:
                self._pass_on(message)
            except JsonRpcException as error:
                log.error("%s is ignored: %s", message.get("method", "A reply"), _cause(error))

    def _request(self, message: dict[str, Any]) -> None:
        request_id, method = message["id"], message["method"]
        if not isinstance(request_id, int | str):
            self._reply_error(None, ErrorCodes.InvalidRequest, "`id` must be a whole number or a string.")
        elif self.is_shut_down:
            self._reply_error(request_id, ErrorCodes.InvalidRequest, "The server is shutting down.")
        elif not self.is_initialized and method != types.INITIALIZE:
            self._reply_error(request_id, ErrorCodes.ServerNotInitialized, "Send `initialize` first.")
        elif self.is_initialized and method == types.INITIALIZE:
            self._reply_error(request_id, ErrorCodes.InvalidRequest, "`initialize` may be sent only once.")
        elif method in self._handlers:
            task = self._running[request_id] = asyncio.ensure_future(self._handlers[method](message.get("params")))
            task.add_done_callback(lambda done: self._reply(request_id, done))
        elif self._pygls.get_message_type(method) is None:
            self._reply_error(request_id, ErrorCodes.MethodNotFound, f"Method Not Found: {method}")
        else:
            try:
                self._pass_on(message)
            except JsonRpcException as error:
                self._reply_error(request_id, ErrorCodes.InvalidParams, _cause(error))

    def _pass_on(self, message: dict[str, Any]) -> None:
        typed = self._pygls.structure_message(message | {"jsonrpc": "2.0"})
        if "id" in message or (method := message.get("method")) not in self.document_handlers:
            self._pygls.handle_message(typed)
            return
        try:
            self.document_handlers[method](typed.params)
        except Exception:  # a notification has no reply to carry it, and the server must go on
            log.exception("%s failed", method)

    def _reply(self, request_id: int | str, task: asyncio.Future[Any]) -> None:
        self._running.pop(request_id, None)
        if task.cancelled():
            self._reply_error(request_id, LSPErrorCodes.RequestCancelled, "The request was cancelled.")
        elif (error := task.exception()) is None:
            write_message(self._output, {"id": request_id, "result": task.result()})
        elif isinstance(error, InvalidRequestError | UnknownTargetError):
            self._reply_error(request_id, ErrorCodes.InvalidParams, str(error))
        elif isinstance(error, RepoMapError):
            self._reply_error(request_id, LSPErrorCodes.RequestFailed, str(error))
        else:
            log.error("a request failed", exc_info=error)
            self._reply_error(request_id, ErrorCodes.InternalError, f"This is a fault in repomap: {error!r}")

    def _reply_error(self, request_id: int | str | None, code: int, text: str) -> None:
        write_message(self._output, {"id": request_id, "error": {"code": int(code), "message": text}})


def _cause(error: JsonRpcException) -> str:
    return "; ".join(transform_error(error.__cause__ or error))
