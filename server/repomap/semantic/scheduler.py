"""Who gets the CPU in the worker: questions first, then background work, at low priority and within one limit."""

import ctypes
import os
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

_NICENESS = 10
_FOLLOW_UP_SECONDS = 0.02  # a search sends a second request soon after its first
_MAX_PAUSE_SECONDS = 0.1
_BUSY_SECONDS = 2.0
_BUSY_WRITE, _QUIET_WRITE = 64, 500  # a write costs about 10 ms, and 0.2 ms for each vector


class Scheduler:
    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.background = ThreadPoolExecutor(threads, "background", _lower_thread_priority)
        self.changed = threading.Condition()  # guards, and announces changes to, all that clients can see
        self._questions: set[object] = set()
        self._last_question = -_BUSY_SECONDS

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
