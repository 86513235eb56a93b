"""One workspace's view of the worker. It starts the worker, and starts it again after a crash."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

from repomap.base.errors import CacheError, RepoMapError
from repomap.base.settings import Settings, user_settings_path
from repomap.semantic.connection import WorkerConnection
from repomap.semantic.job import EmbeddingJob
from repomap.semantic.launch import launch_worker, log_file
from repomap.semantic.progress import Progress, State, progress_from_json
from repomap.semantic.records import read_record, unwritable
from repomap.semantic.wire import CACHE_UNUSABLE, MESSAGE_VERSION, Message, address_file, connect

T = TypeVar("T")

_SOCKET_SECONDS = 2.0
_QUESTION_SECONDS = 10.0
_START_SECONDS = 60.0
_MOST_REFUSALS = 200  # about two seconds of them
_RESTART_DELAYS = (0.1, 0.5, 1.5)
_RETRY_DELAYS = (5.0, 30.0, 120.0, 300.0)


class SemanticClient:
    """A thread-safe client of the worker. With `finish`, work that was asked for goes on after `close`."""

    def __init__(self, settings: Settings, root: Path, *, finish: bool) -> None:
        self._settings = settings
        self._job = EmbeddingJob.of(settings, root, finish=finish)
        self._changed = threading.Condition()
        self._progress = Progress("starting", model=self._job.model_name)
        self._shown = threading.local()
        self._connection: WorkerConnection | None = None
        self._supervised = False
        self._closed = False
        self._failures = 0
        self._syncs = 0
        self._syncs_delivered = 0

    def sync(self) -> None:
        """Bring the collection in line with the index, in the background."""
        with self._changed:
            if self._closed:
                return
            self._syncs += 1
            if self._connection:
                if self._progress.state in ("ready", "degraded"):
                    state: State = "embedding" if self._progress.backend else "starting"
                    self._publish(replace(self._progress, state=state, message=""))
                self._send_sync(self._connection)
            elif not self._supervised:
                self._supervised = True
                self._report("starting", "Starting the worker")
                self._attach()  # here, so that a running worker answers a question that is asked right away
                threading.Thread(target=self._supervise, name="repomap-semantic", daemon=True).start()

    def progress(self) -> Progress:
        self._shown.progress = progress = self._progress
        return progress

    def wait(self, timeout: float) -> Progress:
        """Return once progress differs from what this thread last saw, or after `timeout` seconds."""
        with self._changed:
            shown = getattr(self._shown, "progress", self._progress)
            self._changed.wait_for(lambda: self._progress is not shown or self._closed, timeout)
            return self.progress()

    def hurry(self) -> None:
        """Say that a user is waiting for the vectors. It holds for two seconds."""
        if connection := self._connection:
            connection.channel.send({"method": "hurry", "params": {}})

    def nearest(
        self, text: str, limit: int, *, among: Sequence[str] | None = None, as_passage: bool = False
    ) -> Future[list[tuple[str, float]]]:
        """Return (key, cosine) pairs, best first: none while the model is loading, or after a failure."""
        if not self._supervised:
            self.sync()
        keys = None if among is None else list(among)
        return self._ask("nearest", _pairs, text=text, limit=limit, among=keys, as_passage=as_passage)

    def nearest_sentences(self, text: str, limit: int) -> Future[dict[str, float]]:
        """Return the cosines of the descriptions that are nearest to a question, best first. Empty on any failure."""
        return self._ask("nearest_sentences", dict, text=text, limit=limit)

    def similarities(
        self, text: str, keys: Sequence[str], unsaved: Mapping[str, str] | None = None, *, as_passage: bool = False
    ) -> Future[dict[str, float]]:
        """Return the cosine between a question and each key that has a vector. Empty on any failure.

        `unsaved` holds, by key, passages that the index may lack. They get their vectors now.
        """
        texts = dict(unsaved or {})
        return self._ask("similarities", dict, text=text, keys=list(keys), unsaved=texts, as_passage=as_passage)

    def push(self) -> int:
        """Embed what is missing, upload the vectors that the team store lacks, and return how many those were."""
        if self._job.team is None:
            raise RepoMapError(f'No team store is set. Add [team] with url = "http://…" to {user_settings_path()}.')
        self.sync()
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._progress.state in ("ready", "degraded"))
            if self._progress.state == "degraded":
                raise RepoMapError(self._progress.message)
        reply = self._call("push", math.inf, team=asdict(self._job.team)).result()
        if "result" not in reply:
            raise RepoMapError(reply.get("error", "The worker exited during the upload. Run it again."))
        return int(reply["result"])

    def close(self) -> None:
        with self._changed:
            if self._closed:
                return
            if self._job.finish and self._connection:
                self._changed.wait_for(lambda: self._syncs_delivered == self._syncs or not self._connection, 0.2)
            self._closed = True
            if self._job.finish and self._syncs_delivered < self._syncs:
                with suppress(CacheError):
                    launch_worker(self._settings, self._job)
            if self._connection:
                self._connection.channel.hang_up()
            self._changed.notify_all()

    def _ask(self, method: str, read: Callable[[Any], T], **params: Any) -> Future[T]:
        answer: Future[T] = Future()
        answer.set_running_or_notify_cancel()
        reply = self._call(method, _QUESTION_SECONDS, **params)
        reply.add_done_callback(lambda done: answer.set_result(read(done.result().get("result", ()))))
        return answer

    def _call(self, method: str, timeout: float, **params: Any) -> Future[Message]:
        if connection := self._connection:
            return connection.call(method, timeout, **params)
        nothing: Future[Message] = Future()
        nothing.set_result({})
        return nothing

    def _supervise(self) -> None:
        while True:
            problem = ""
            try:
                connection = self._connection or self._start()
                stopped = connection is not None and connection.listen(self._on_progress)
            except CacheError as error:
                stopped, problem = False, str(error)
            with self._changed:
                self._connection = None
                if self._closed:
                    return
                if stopped:
                    self._supervised = False
                    self._report("degraded", "The worker was stopped. The next question or change starts it again.")
                    return
                delay = self._report_failure(problem)
                if self._changed.wait_for(lambda: self._closed, delay):
                    return

    def _start(self) -> WorkerConnection | None:
        with self._changed:
            if self._closed or self._attach():
                return self._connection
            old_address = read_record(address_file(self._settings.cache_dir))
            process = launch_worker(self._settings, self._job)
            self._syncs_delivered = self._syncs
            deadline, refusals = time.monotonic() + _START_SECONDS, 0
            while not self._changed.wait_for(lambda: self._closed, 0.01):
                exited = process.returncode is not None
                is_serving = read_record(address_file(self._settings.cache_dir)) not in (None, old_address)
                if self._attach() or exited or time.monotonic() > deadline:
                    break
                refusals += is_serving
                if refusals > _MOST_REFUSALS:
                    log = log_file(self._settings.cache_dir)
                    raise CacheError(f"The worker runs, but cannot be reached. A firewall may block it. See {log}.")
            if not self._connection and process.returncode == CACHE_UNUSABLE:
                raise unwritable(self._settings.cache_dir, "the disk is full or read-only")
            return self._connection

    def _attach(self) -> bool:
        if channel := connect(self._settings.cache_dir, _SOCKET_SECONDS, min_version=MESSAGE_VERSION):
            connection = WorkerConnection(channel)
            self._send_sync(connection)
            self._connection = connection
        return channel is not None

    def _send_sync(self, connection: WorkerConnection) -> None:
        params = {"order": self._job.to_json(), "serial": self._syncs, "version": MESSAGE_VERSION}
        connection.channel.send({"method": "sync", "params": params})

    def _on_progress(self, message: Message) -> None:
        with self._changed:
            if message["serial"] == self._syncs:
                self._syncs_delivered = self._syncs
                self._publish(progress_from_json(message["progress"]))
                if self._progress.state == "ready":
                    self._failures = 0

    def _report_failure(self, problem: str) -> float:
        """Say what went wrong, and return how long to wait before the next attempt."""
        self._syncs_delivered = 0
        self._failures += 1
        if not problem and self._failures <= len(_RESTART_DELAYS):
            self._report("starting", "Restarting the worker")
            return _RESTART_DELAYS[self._failures - 1]
        log = log_file(self._settings.cache_dir)
        self._report("degraded", problem or f"The worker keeps failing, and will be tried again. See {log}.")
        retries = max(0, self._failures - len(_RESTART_DELAYS) - 1)
        return _RETRY_DELAYS[min(retries, len(_RETRY_DELAYS) - 1)]

    def _report(self, state: State, message: str) -> None:
        self._publish(replace(self._progress, state=state, embedded=0, message=message))

    def _publish(self, progress: Progress) -> None:
        if progress != self._progress:
            self._progress = progress
        self._changed.notify_all()


def _pairs(hits: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    return [(key, cosine) for key, cosine in hits]
