"""Let install.py run for real in seconds: pip finds each library installed already, and uses no index."""

import os
import sys
from pathlib import Path

import numpy

from support import REPOMAP


def offline_variables(folder):
    """Return variables under which there is a Python, but neither repomap nor uv."""
    programs, libraries = folder / "programs", folder / "libraries"
    programs.mkdir(parents=True)
    libraries.mkdir()
    (programs / "python3").symlink_to(os.path.realpath(sys.executable))
    for entry in Path(numpy.__file__).parents[1].iterdir():
        if "repomap" not in entry.name and not entry.name.startswith("pip"):
            (libraries / entry.name).symlink_to(entry)
    others = [
        each for each in os.get_exec_path() if not any(Path(each, n).exists() for n in ("uv", Path(REPOMAP).name))
    ]
    return {
        "PATH": os.pathsep.join([str(programs), *others]),
        "PYTHONPATH": str(libraries),
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_FIND_LINKS": "",
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this as: do not isolate
    }
