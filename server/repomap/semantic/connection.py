"""A client's connection to the worker, with any number of requests in flight."""

import itertools
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from repomap.semantic.wire import Channel, Message


class WorkerConnection:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self._ids = itertools.count(1)
        self._lock = threading.Lock()
        self._waiting: dict[int, tuple[Future[Message], float]] = {}
        self._open = True

    def call(self, method: str, timeout: float, **params: Any) -> Future[Message]:
        """Send a request, and return its future reply: `result` or `error`, or {} if none comes."""
        reply: Future[Message] = Future()
        with self._lock:
            if not self._open:
                reply.set_result({})
                return reply
            number = next(self._ids)
            self._waiting[number] = reply, time.monotonic() + timeout
        self.channel.send({"id": number, "method": method, "params": params})
        return reply

    def listen(self, on_progress: Callable[[Message], None]) -> bool:
        """Deliver messages until the connection ends. True if the worker said that it was told to stop."""
        try:
            while (message := self._next()) is not None:
                if "stopped" in message:
                    return True
                if "progress" in message:
                    on_progress(message)
                elif "id" in message:
                    self._resolve(message["id"], message)
            return False
        finally:
            with self._lock:
                self._open = False
            for number in list(self._waiting):
                self._resolve(number, {})
            self.channel.close()

    def _next(self) -> Message | None:
        now = time.monotonic()
        with self._lock:
            overdue = [number for number, (_, deadline) in self._waiting.items() if deadline < now]
        for number in overdue:
            self._resolve(number, {})
        try:
            return self.channel.receive()
        except TimeoutError:
            return {}

    def _resolve(self, number: int, reply: Message) -> None:
        with self._lock:
            waiting = self._waiting.pop(number, None)
        if waiting:
            waiting[0].set_result(reply)
