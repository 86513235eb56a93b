"""End a child process that has stopped making progress."""

import contextlib
import time

import psutil

_LEAST_CPU_SHARE = 0.01  # even at low priority on a busy machine, work gets more


def kill_if_stalled(pid: int, seconds: float) -> bool:
    """Watch a process until it ends, and return whether it was killed for using next to no CPU during `seconds`."""
    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        used = _cpu_seconds(process)
        while has_outlived(process, seconds):
            before, used = used, _cpu_seconds(process)
            if abs(used - before) < _LEAST_CPU_SHARE * seconds:
                for member in _with_children(process):
                    member.kill()
                return True
    return False


def has_outlived(process: psutil.Process, seconds: float) -> bool:
    """Wait `seconds`, or until the process ends, and return whether it still runs. It is not reaped."""
    with contextlib.suppress(psutil.NoSuchProcess):
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            if seconds <= 0:
                return True
            time.sleep(step := min(seconds, 0.2))  # counted in steps, so that a suspended laptop's hours are not
            seconds -= step
    return False


def _with_children(process: psutil.Process) -> list[psutil.Process]:
    """Return the process and those below it. On Windows, a virtual environment's Python only launches the real one."""
    return [*process.children(recursive=True), process]


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(member.cpu_times()[:2]) for member in _with_children(process))
