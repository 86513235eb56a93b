"""What the speed and scale benchmarks both measure."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median
from typing import Any, Self

import psutil

from repomap import Settings
from repomap.semantic import worker_pid


def median_ms(call: Callable[[Any], object], arguments: Iterable[Any]) -> float:
    times = []
    for argument in arguments:
        started = time.perf_counter()
        call(argument)
        times.append(time.perf_counter() - started)
    return median(times) * 1000


def resident_mb(pids: Iterable[int | None]) -> float:
    total = 0
    for pid in filter(None, pids):
        with contextlib.suppress(psutil.Error):
            total += psutil.Process(pid).memory_info().rss
    return total / 1e6


def worker_of(cache: Path) -> int | None:
    return worker_pid(Settings(cache_dir=cache.resolve()))


class PeakMemory:
    """Samples a process, with or without its children, while the block runs."""

    def __init__(self, pid: int, *, children: bool) -> None:
        self.mb = 0.0
        self._process = psutil.Process(pid)
        self._children = children
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._sample)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _sample(self) -> None:
        while not self._done.wait(0.2):
            children = self._process.children(recursive=True) if self._children else []
            self.mb = max(self.mb, resident_mb(process.pid for process in (self._process, *children)))
