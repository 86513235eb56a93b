"""Bulk parsing in child processes, so that a parser that hangs or crashes costs one file's symbols."""

import contextlib
import pickle
import queue
import subprocess
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Protocol, TypeVar

from repomap.base.cancellation import POLL_SECONDS, check_cancelled
from repomap.base.errors import RepoMapError
from repomap.base.limits import MAX_PARSE_SECONDS
from repomap.base.processes import start_python

_IN_PROCESS_BYTES = 150_000  # a saved file or two: less work than starting a child
_BATCH_BYTES = 200_000
_BYTES_PER_CHILD = 400_000
_FILE_OVERHEAD_BYTES = 500
_TIMEOUT_SECONDS = 4 * MAX_PARSE_SECONDS

T = TypeVar("T")
Result = TypeVar("Result", covariant=True)


class Job(Protocol[Result]):
    """The work on one file; see `parse_worker.py`."""

    @property
    def path(self) -> str: ...

    @property
    def size(self) -> int: ...

    def run(self, root: Path) -> Result: ...

    def without_parsing(self) -> "Job[Result]": ...


def run_jobs(root: Path, jobs: Sequence[Job[T]], *, cwd: Path, processes: int) -> Generator[list[T], None, None]:
    """Yield outcomes in batches, in the order of `jobs`."""
    total = sum(map(_weight, jobs))
    if total <= _IN_PROCESS_BYTES:
        yield [job.run(root) for job in jobs]
        return
    children = [_Child(root, cwd) for _ in range(min(processes, 1 + total // _BYTES_PER_CHILD))]
    idle: queue.SimpleQueue[_Child] = queue.SimpleQueue()
    for child in children:
        idle.put(child)

    def run(batch: list[Job[T]]) -> list[T]:
        child = idle.get()
        try:
            return child.run(batch)
        finally:
            idle.put(child)

    threads = ThreadPoolExecutor(len(children), thread_name_prefix="repomap-parse")
    try:
        ahead: deque[Future[list[T]]] = deque()
        for batch in _batches(jobs):
            ahead.append(threads.submit(run, batch))
            if len(ahead) > 8 * len(children):  # bounds memory when writing is the slower side
                yield _result_of(ahead.popleft())
        while ahead:
            yield _result_of(ahead.popleft())
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for child in children:
            child.close()


def _result_of(future: Future[T]) -> T:
    while not wait([future], POLL_SECONDS).done:
        check_cancelled()
    return future.result()


def _weight(job: Job[T]) -> int:
    return job.size + _FILE_OVERHEAD_BYTES


def _batches(jobs: Sequence[Job[T]]) -> Iterator[list[Job[T]]]:
    batch: list[Job[T]] = []
    size = 0
    for job in jobs:
        batch.append(job)
        size += _weight(job)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _Child:
    def __init__(self, root: Path, cwd: Path) -> None:
        self._root = root
        self._cwd = cwd
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False

    def run(self, batch: list[Job[T]]) -> list[T]:
        outcomes = self._attempt(batch)
        return outcomes if outcomes is not None else [self._run_alone(job) for job in batch]

    def close(self) -> None:
        self._closed = True
        self._end_process()

    def _run_alone(self, job: Job[T]) -> T:
        outcomes = self._attempt([job]) or self._attempt([job.without_parsing()])
        if outcomes is None:
            raise RepoMapError(f"The process that reads {job.path} keeps dying. Is memory running out?")
        return outcomes[0]

    def _attempt(self, batch: list[Job[T]]) -> list[T] | None:
        if self._closed:
            return None
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = self._process or start_python("repomap.index.parse_worker", str(self._root), cwd=self._cwd, **pipes)
        self._process = process
        assert process.stdin and process.stdout
        watchdog = threading.Timer(_TIMEOUT_SECONDS, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            pickle.dump(batch, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            outcomes: list[T] = pickle.load(process.stdout)
            return outcomes
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._end_process()
            return None
        finally:
            watchdog.cancel()

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with contextlib.suppress(OSError), process:
                process.kill()
