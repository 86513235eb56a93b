"""The worker's side of one client: its requests, and the progress that it is sent."""

import logging
import threading
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from repomap.base.errors import RepoMapError
from repomap.base.settings import Endpoint
from repomap.semantic.order import Order
from repomap.semantic.wire import Channel, Message
from repomap.semantic.worker.collection import CollectionError
from repomap.semantic.worker.vectors import Vectors
from repomap.semantic.worker.workspace import Workspace
from repomap.semantic.worker.workspaces import Workspaces

_log = logging.getLogger(__name__)


class Connection:
    def __init__(self, channel: Channel, workspaces: Workspaces, stop: Callable[[], None]) -> None:
        self._channel = channel
        self._workspaces = workspaces
        self._joined: Workspace | None = None
        self._serial = 0
        self._open = True
        self._methods: dict[str, Callable[..., Any]] = {
            "sync": self._sync,
            "nearest": lambda **params: self._vectors().nearest(**params),
            "similarities": lambda **params: self._vectors().similarities(**params),
            "push": lambda team: self._vectors().push(Endpoint(**team)),
            "peek": lambda order: workspaces.peek(Order.from_json(order)),
            "release": lambda folder: workspaces.release(Path(folder)),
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
            with self._workspaces.changed:
                self._open = False
                if self._joined:
                    self._joined.leave(self)

    def _answer(self, request: Message) -> None:
        try:
            reply = {"result": self._methods[request["method"]](**request["params"])}
        except RepoMapError as error:
            reply = {"error": str(error)}
            if isinstance(error, CollectionError) and self._joined:
                self._joined.heal()
        except Exception as error:
            _log.exception("A request failed")
            reply = {"error": f"The worker failed: {error!r}"}
        if "id" in request:
            self._channel.send({"id": request["id"], **reply})

    def _sync(self, order: Message, serial: int = 0) -> None:
        with self._workspaces.changed:
            workspace = self._workspaces.sync(Order.from_json(order), client=self)
            self._serial = serial
            if self._joined is None:
                self._joined = workspace
                threading.Thread(target=self._send_progress, args=(workspace,), name="progress", daemon=True).start()

    def _vectors(self) -> Vectors:
        if self._joined is None:
            raise RepoMapError("No workspace was named: send sync first.")
        return self._joined.vectors

    def _send_progress(self, workspace: Workspace) -> None:
        """On a thread of its own, so that a client that has stopped reading holds up nobody."""
        sent = None
        while True:
            with self._workspaces.changed:
                while self._open and sent == (self._serial, workspace.progress()):
                    self._workspaces.changed.wait()
                if not self._open:
                    return
                sent = self._serial, workspace.progress()
            self._channel.send({"serial": sent[0], "progress": asdict(sent[1])})
