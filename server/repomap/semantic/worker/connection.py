"""The worker's side of one client: its requests, and the progress that it is sent."""

import logging
import threading
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from repomap.base.errors import RepoMapError
from repomap.base.settings import Endpoint
from repomap.semantic.job import EmbeddingJob
from repomap.semantic.progress import Progress
from repomap.semantic.wire import MESSAGE_VERSION, Channel, Message
from repomap.semantic.worker.collection import CollectionError
from repomap.semantic.worker.updater import Updater
from repomap.semantic.worker.updaters import Updaters
from repomap.semantic.worker.vectors import Vectors

_log = logging.getLogger(__name__)
_OTHER_VERSION = "A newer repomap runs the worker. Restart this program, or upgrade its repomap."


class ClientConnection:
    def __init__(self, channel: Channel, updaters: Updaters, stop: Callable[[], None]) -> None:
        self._channel = channel
        self._updaters = updaters
        self._updater: Updater | None = None
        self._serial = 0
        self._open = True
        self._methods: dict[str, Callable[..., Any]] = {
            "sync": self._sync,
            "nearest": lambda **params: self._vectors().nearest(**params),
            "nearest_sentences": lambda **params: self._vectors().nearest_sentences(**params),
            "similarities": lambda **params: self._vectors().similarities(**params),
            "hurry": updaters.hurry,
            "push": lambda team: self._vectors().push(Endpoint(**team)),
            "peek": lambda order: updaters.peek(EmbeddingJob.from_json(order)),
            "release": lambda folder: updaters.release(Path(folder)),
            "stop": stop,
        }

    def serve(self) -> None:
        try:
            while (request := self._channel.receive()) is not None:
                if request.get("method") == "push":  # takes long, and questions go on meanwhile
                    threading.Thread(target=self._answer, args=(request,), name="push", daemon=True).start()
                else:
                    self._answer(request)
        finally:
            with self._updaters.changed:
                self._open = False
                if self._updater:
                    self._updater.leave(self)

    def _answer(self, request: Message) -> None:
        try:
            reply = {"result": self._methods[request["method"]](**request["params"])}
        except RepoMapError as error:
            reply = {"error": str(error)}
            if isinstance(error, CollectionError) and self._updater:
                self._updater.request_repair()
        except Exception as error:
            _log.exception("A request failed")
            reply = {"error": f"The worker failed: {error!r}"}
        if "id" in request:
            self._channel.send({"id": request["id"], **reply})

    def _sync(self, order: Message, serial: int = 0, version: int = 0) -> None:
        """Start a job, which messages call `order`, and send its progress from now on."""
        if version != MESSAGE_VERSION:
            self._channel.send({"serial": serial, "progress": asdict(Progress("degraded", message=_OTHER_VERSION))})
            return
        with self._updaters.changed:
            updater = self._updaters.sync(EmbeddingJob.from_json(order), client=self)
            self._serial = serial
            if self._updater is None:
                self._updater = updater
                threading.Thread(target=self._send_progress, args=(updater,), name="progress", daemon=True).start()

    def _vectors(self) -> Vectors:
        if self._updater is None:
            raise RepoMapError("No workspace was named: send sync first.")
        return self._updater.vectors

    def _send_progress(self, updater: Updater) -> None:
        """Send each change of progress. It has its own thread, so that a client that stops reading blocks nobody."""
        sent = None
        while True:
            with self._updaters.changed:
                while self._open and sent == (self._serial, updater.progress()):
                    self._updaters.changed.wait()
                if not self._open:
                    return
                sent = self._serial, updater.progress()
            self._channel.send({"serial": sent[0], "progress": asdict(sent[1])})
