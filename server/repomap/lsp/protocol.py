"""pygls's protocol, changed so that every request gets a reply and our own params arrive as plain JSON."""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable
from typing import Any

from cattrs import transform_error
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, LanguageServerProtocol

RawHandler = Callable[[Any], Awaitable[Any]]


class Protocol(LanguageServerProtocol):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.raw_handlers: dict[str, RawHandler] = {}

    def structure_message(self, data: dict[str, Any]) -> Any:
        method = data.get("method")
        if "jsonrpc" not in data or "id" not in data or not isinstance(method, str):
            return super().structure_message(data)  # type: ignore[no-untyped-call,unused-ignore]
        if method in self.raw_handlers or self.get_message_type(method) is None:
            return JsonRPCRequestMessage(data["id"], method, data["jsonrpc"], data.get("params"))
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            cause = "; ".join(transform_error(error.__cause__ or error))
            self._send_response(data["id"], error=JsonRpcInvalidParams(cause).to_response_error())
            return JsonRPCNotification("$/answered", data["jsonrpc"], None)

    def handle_message(self, message: Any) -> None:
        if self._shutdown and isinstance(message, JsonRPCRequestMessage):
            error = types.ResponseError(code=types.ErrorCodes.InvalidRequest, message="The server is shutting down.")
            self._send_response(message.id, error=error)
        elif isinstance(message, JsonRPCRequestMessage) and message.method in self.raw_handlers:
            # Straight past pygls's dispatch, whose protocol checks and command wrapper cost time and cancellation.
            task = asyncio.ensure_future(self.raw_handlers[message.method](message.params))
            self._request_futures[message.id] = task  # type: ignore[assignment]
            task.add_done_callback(lambda done: self._reply(message.id, done), context=contextvars.Context())
        else:
            super().handle_message(message)

    def _reply(self, message_id: Any, task: "asyncio.Future[Any]") -> None:
        if task.cancelled() or task.exception():
            self._send_handler_result(task, msg_id=message_id)  # type: ignore[arg-type]
        else:
            self._request_futures.pop(message_id, None)
            self._send_data({"jsonrpc": "2.0", "id": message_id, "result": task.result()})
