"""Child Pythons that a workspace cannot influence."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

WAITING = "Waiting for process"  # how a message of progress starts, if the work is another process's

_PACKAGE_PARENT = str(Path(__file__).resolve().parents[2])
_NICENESS = 5
_UNSAFE_VARIABLES = ("PYTHONPATH", "PYTHONSTARTUP", "PYTHONINSPECT", "VIRTUAL_ENV", "CONDA_PREFIX")

# -I ignores the working folder and PYTHON* variables; repomap may be installed where only this process finds it.
_BOOTSTRAP = (
    "import runpy, site, sys; parent, user_site, module = sys.argv[1:4]; del sys.argv[1:4]; "
    "user_site and site.addsitedir(user_site); parent in sys.path or sys.path.append(parent); "
    "runpy.run_module(module, run_name='__main__')"
)


def lower_priority() -> None:
    """Let this process, which nobody is waiting for, give way to others."""
    import psutil

    with contextlib.suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", _NICENESS))


def start_python(module: str, *args: str, cwd: Path, **options: Any) -> "subprocess.Popen[bytes]":
    """Run `module` as `python -m` would, in `cwd`, which must lie outside the workspace.

    A plain subprocess, unlike multiprocessing, never imports the caller's script, so that needs no `__main__` guard.
    """
    import site

    user_site = site.getusersitepackages() if site.ENABLE_USER_SITE else ""
    environment = {name: value for name, value in os.environ.items() if name not in _UNSAFE_VARIABLES}
    environment.update(options.pop("env", {}))
    command = [sys.executable, "-I", "-X", "utf8", "-c", _BOOTSTRAP, _PACKAGE_PARENT, user_site, module, *args]
    return subprocess.Popen(command, cwd=cwd, env=environment, **options)


def detached() -> dict[str, int]:
    """Return the options of `start_python` for a process that outlives its starter."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    # Not a new session: Linux shares the CPU between sessions first, which would cancel our low priority.
    return {"process_group": 0}


def idle_seconds(default: float) -> float:
    """Return how long a background process waits for more work before it exits."""
    try:
        return float(os.environ.get("REPOMAP_IDLE_SECONDS") or default)
    except ValueError:
        import logging

        logging.warning("REPOMAP_IDLE_SECONDS must be a number. It is ignored.")
        return default
