"""The parts of speed.py that time shell commands. CPU time includes that of the processes in the background."""

import argparse
import os
import shlex
import subprocess
import time
from pathlib import Path

import psutil

from lsp_client import REPOMAP, stop_worker
from measuring import medians, row

FILE = "django/db/models/query.py"
ORIENTATION_COMMANDS = ["map --output -", "outline", f"context --file {FILE} --tier deep"]
WHERE = "where where are passwords hashed"
_RUNS = 5


def run(root: Path, cache: Path, program: str, arguments: str, **variables: str) -> tuple[float, float]:
    """Return a command's seconds by the clock, and of CPU."""
    cache = cache.resolve()

    def cpu_seconds() -> float:
        everyone = psutil.process_iter(["cmdline", "cpu_times"])
        serving = [each.info for each in everyone if _serves(each.info["cmdline"] or [], cache)]
        return sum(os.times()[2:4]) + sum(sum(each["cpu_times"][:4]) for each in serving)

    environment = os.environ | {"REPOMAP_CACHE_DIR": str(cache), **variables}
    used, started = cpu_seconds(), time.perf_counter()
    command = [program, *shlex.split(arguments)]
    subprocess.run(command, cwd=root, env=environment, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    return time.perf_counter() - started, cpu_seconds() - used


def _serves(arguments: list[str], cache: Path) -> bool:
    return "repomap.semantic.worker" in arguments and str(cache) in arguments


def commands(arguments: argparse.Namespace, scratch: Path) -> None:
    root, cache = arguments.django, arguments.cache

    def compare(ours: str, peer: str, theirs: tuple[Path, Path, str, str], aim: float | str, runs: int = _RUNS) -> None:
        def measure() -> tuple[float, float]:
            return run(root, cache, REPOMAP, ours)[1], run(*theirs)[1]

        first, _ = measure()
        mine, others = medians(measure, runs)
        row(f"`{ours}` (the first: {first:.1f})", mine, peer, others, "CPU s", aim)

    def earlier(command: str) -> tuple[Path, Path, str, str]:
        return root, arguments.earlier_cache, arguments.earlier, command

    compare(WHERE, "the earlier release", earlier(WHERE), 0.5)
    compare(WHERE, "`rg -c password`", (root, cache, "rg", "-c password ."), "")
    for command in ORIENTATION_COMMANDS:
        stop_worker(cache)
        compare(command, "the earlier release", earlier(command), 0.33, runs=3)
    for each in (cache, arguments.earlier_cache):
        stop_worker(each)
