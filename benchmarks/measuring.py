"""What the speed and scale benchmarks both measure."""

import contextlib
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any, Self

import psutil

from repomap import Settings
from repomap.semantic import worker_pid

_TURNS = 3
_PAUSE_SECONDS = 0.3  # a numerical library's threads spin for a while after their work

Call = Callable[[Any], object]


def median_ms(call: Call, arguments: Iterable[Any]) -> float:
    return median(_times_ms(call, arguments))


def in_turn_ms(*sides: tuple[Call, Sequence[Any]]) -> list[float]:
    """Return the median time of each side. They take turns, so that all meet the same load on the machine."""
    times: list[list[float]] = [[] for _ in sides]
    for turn in range(_TURNS):
        for taken, (call, arguments) in zip(times, sides, strict=True):
            time.sleep(_PAUSE_SECONDS)
            taken += _times_ms(call, arguments[turn::_TURNS])
    return [median(taken) for taken in times]


def _times_ms(call: Call, arguments: Iterable[Any]) -> Iterator[float]:
    for argument in arguments:
        started = time.perf_counter()
        call(argument)
        yield (time.perf_counter() - started) * 1000


def fresh_cache(scratch: Path, compiled: Path) -> Path:
    """Return a new cache folder that holds only the compiled model."""
    cache = Path(tempfile.mkdtemp(dir=scratch))
    shutil.copytree(compiled / "models", cache / "models")
    return cache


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


def medians(measure: Callable[[], Sequence[float]], runs: int) -> list[float]:
    """Return the median of each of the figures that `measure` returns."""
    return [median(figures) for figures in zip(*(measure() for _ in range(runs)), strict=True)]


def row(name: str, ours: float, peer: str, theirs: float, unit: str, aim: float | str = "") -> None:
    print(f"| {name} | {ours:.3g} {unit} | {peer}, {theirs:.3g} {unit} | {ours / theirs:.2g} | {aim} |", flush=True)
