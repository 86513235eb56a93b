"""Who gets the CPU in the worker: questions first, then embedding, at low priority unless a user waits for it."""

import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_NICENESS = 10
_FOLLOW_UP_SECONDS = 0.02  # a search sends a second request soon after its first
_MAX_PAUSE_SECONDS = 0.1
_BUSY_SECONDS = 2.0
_HURRY_SECONDS = 2.0  # a client that waits says so again before these are over
_BUSY_WRITE, _QUIET_WRITE = 64, 500  # a write costs about 10 ms, and 0.2 ms for each vector


class Scheduler:
    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._background = ThreadPoolExecutor(threads, "background", _lower_thread_priority)
        self._foreground = ThreadPoolExecutor(threads, "foreground")  # a thread may not raise its priority again
        self._slots = threading.Semaphore(threads)
        self._hurry_until = 0.0
        self.changed = threading.Condition()  # guards, and announces changes to, all that clients can see
        self._questions: set[object] = set()
        self._last_question = -_BUSY_SECONDS

    def hurry(self) -> None:
        """Give embedding a fair share of the CPU for the next moments."""
        self._hurry_until = time.monotonic() + _HURRY_SECONDS

    def run_each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Return `work` of each item. No more than `threads` run at once, whoever asks."""
        runs: list[Future[Result]] = []
        for item in items:
            self._slots.acquire()
            pool = self._foreground if time.monotonic() < self._hurry_until else self._background
            runs.append(pool.submit(work, item))
            runs[-1].add_done_callback(lambda _: self._slots.release())
        return [run.result() for run in runs]

    @contextmanager
    def question(self) -> Iterator[None]:
        self._questions.add(ticket := object())
        try:
            yield
        finally:
            self._last_question = time.monotonic()
            self._questions.discard(ticket)

    def between_questions(self, keys: list[str]) -> Iterator[list[str]]:
        """Yield `keys` in batches for a write that holds the GIL: small ones while questions are coming."""
        start = 0
        while start < len(keys):
            deadline = time.monotonic() + _MAX_PAUSE_SECONDS
            while self._asked_within(_FOLLOW_UP_SECONDS) and time.monotonic() < deadline:
                time.sleep(0.005)
            size = _BUSY_WRITE if self._asked_within(_BUSY_SECONDS) else _QUIET_WRITE
            yield keys[start : start + size]
            start += size

    def _asked_within(self, seconds: float) -> bool:
        return bool(self._questions) or time.monotonic() - self._last_question < seconds


def return_freed_memory() -> None:
    """Give freed memory back to the system: glibc keeps tens of megabytes after a model is loaded."""
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)


def _lower_thread_priority() -> None:
    with suppress(OSError, AttributeError):
        if sys.platform == "linux":
            thread = threading.get_native_id()
            os.setpriority(os.PRIO_PROCESS, thread, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, thread)))
        elif sys.platform == "darwin":
            ctypes.CDLL(None).pthread_set_qos_class_self_np(0x11, 0)  # QOS_CLASS_UTILITY
        elif sys.platform == "win32":
            ctypes.windll.kernel32.SetThreadPriority(ctypes.c_void_p(-2), -2)  # this thread, lowest
