"""Stop work whose request was cancelled.

A front end runs each request under a `Cancellation`. A long loop calls `check_cancelled()`, and code that blocks on a
child process or a socket wraps the wait in `on_cancel(...)`. Outside a request both do nothing.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

POLL_SECONDS = 0.05  # how often a wait that cannot be interrupted should check


class Cancelled(BaseException):
    """The request was cancelled. Like KeyboardInterrupt, it passes through `except Exception`."""


class Cancellation:
    """The cancellation state of one request. Thread-safe."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self._lock = threading.Lock()
        self._callbacks: list[Callable[[], object]] = []

    def run(self, work: Callable[[], T]) -> T:
        """Return `work()`, which `cancel` stops by making it raise Cancelled."""
        token = _current.set(self)
        try:
            check_cancelled()
            return work()
        finally:
            _current.reset(token)

    def cancel(self) -> None:
        with self._lock:
            self.is_cancelled = True
            while self._callbacks:
                self._callbacks.pop()()

    @contextmanager
    def _calling(self, callback: Callable[[], object]) -> Iterator[None]:
        with self._lock:
            check_cancelled()
            self._callbacks.append(callback)
        try:
            yield
        finally:
            with self._lock:
                check_cancelled()  # replaces whatever error the interruption caused
                self._callbacks.remove(callback)


_current: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)


def is_cancelled() -> bool:
    """Return whether the request that this thread works on was cancelled."""
    cancellation = _current.get()
    return cancellation is not None and cancellation.is_cancelled


def check_cancelled() -> None:
    """Raise Cancelled if the request that this thread works on was cancelled."""
    if is_cancelled():
        raise Cancelled


class holding:  # not a generator, which every memo would pay for
    """Hold a lock during the block. The wait for it can be cancelled."""

    def __init__(self, lock: "threading.RLock") -> None:
        self._lock = lock

    def __enter__(self) -> None:
        check_cancelled()
        while not self._lock.acquire(True, POLL_SECONDS):
            check_cancelled()

    def __exit__(self, *_: object) -> None:
        self._lock.release()


async def run_cancellable(work: Callable[[], T], threads: Executor | None = None) -> T:
    """Return `work()`, run on a thread. Cancelling the awaiting task cancels the work."""
    import asyncio  # commands do without it

    cancellation = Cancellation()
    try:
        return await asyncio.get_running_loop().run_in_executor(threads, cancellation.run, work)
    except asyncio.CancelledError:
        cancellation.cancel()
        raise


@contextmanager
def on_cancel(interrupt: Callable[[], object]) -> Iterator[None]:
    """Call `interrupt` if the request is cancelled during the block, which then ends by raising Cancelled.

    It runs on the cancelling thread, so it must neither block nor raise: `process.kill` is typical.
    """
    with (_current.get() or Cancellation())._calling(interrupt):
        yield
