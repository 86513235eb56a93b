"""Install repomap into a virtual environment, by uv or else pip, without CUDA unless there is an NVIDIA GPU.

Any Python 3.8 or later can run this; it finds a supported one for the environment. The editors' clients run it too:
each step is a line on standard output, and a failure's cause is the last line on standard error.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

OLDEST_MINOR, NEWEST_MINOR = 11, 14
TORCH = "torch>=2.6,<2.14"
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"

_IS_SUPPORTED = f"import sys; sys.exit(not (3, {OLDEST_MINOR}) <= sys.version_info[:2] <= (3, {NEWEST_MINOR}))"
_NEEDS_CUDA = (
    "import importlib.metadata, re, sys; needs = importlib.metadata.requires('torch') or (); "
    "sys.exit(not any(re.match('nvidia|cuda', each) for each in needs))"
)
_ENVIRONMENT_PARTS = "bin etc include lib lib64 share Include Lib Scripts pyvenv.cfg CACHEDIR.TAG .gitignore .lock"


class InstallError(Exception):
    """Its message names the step that failed, and the cause."""


def install(environment: Path, requirement: list[str]) -> None:
    """Install into `environment`. If a step fails, what this call made of a new one is removed again."""
    python, uv = program_in(environment, "python"), shutil.which("uv")
    existed = environment.exists()
    is_empty = not existed or not any(environment.iterdir())
    if not is_empty:
        check_reusable(environment)
    try:
        if not python.exists():  # also if the Python that it was made from is gone
            create(environment, uv)
        pip = [uv, "pip", "install", "--python", str(python)] if uv else [str(python), "-m", "pip", "install"]
        if sys.platform == "linux":  # elsewhere the usual build has no CUDA
            choose_torch(python, pip, has_uv=bool(uv))
        run("Installing repomap and its libraries", [*pip, *requirement])
        run("Checking the installation", [str(program_in(environment, "repomap")), "--version"])
    except BaseException:
        if is_empty:
            remove_environment(environment, keeps_folder=existed)
        raise


def check_reusable(environment: Path) -> None:
    python = program_in(environment, "python")
    if not (environment / "pyvenv.cfg").exists():
        raise InstallError(f"{environment} is not empty, and is not a virtual environment. Name another folder.")
    if not python.exists() and not program_in(environment, "repomap").exists():
        raise InstallError(f"{environment} has no working Python, and no repomap to repair. Name another folder.")
    if python.exists() and not is_supported([str(python)]):
        raise InstallError(f"{environment} has a Python that repomap does not support. Name another folder.")


def create(environment: Path, uv: str | None) -> None:
    """Make the environment, or give a Python to one that has lost its own. Other files stay."""
    versions = f">=3.{OLDEST_MINOR},<3.{NEWEST_MINOR + 1}"
    options = ["--seed", "--no-project", "--allow-existing", "--python", versions]
    command = [uv, "venv", *options] if uv else [*find_python(), "-m", "venv"]
    for link in program_in(environment, "python").parent.glob("python*"):
        if not link.exists():  # it leads nowhere, and `venv` would keep it
            link.unlink()
    run("Making a virtual environment", [*command, str(environment)])


def remove_environment(environment: Path, keeps_folder: bool) -> None:
    for part in (environment / name for name in _ENVIRONMENT_PARTS.split()):
        if part.is_dir() and not part.is_symlink():
            shutil.rmtree(part, ignore_errors=True)
        else:
            with contextlib.suppress(OSError):
                part.unlink()
    if not keeps_folder:
        with contextlib.suppress(OSError):  # someone has put a file there meanwhile
            environment.rmdir()


def find_python() -> list[str]:
    minors = range(NEWEST_MINOR, OLDEST_MINOR - 1, -1)
    named = [["py", f"-3.{minor}"] if sys.platform == "win32" else [f"python3.{minor}"] for minor in minors]
    for command in [[sys.executable], *named]:
        if is_supported(command):
            return command
    raise InstallError(f"repomap needs Python 3.{OLDEST_MINOR} to 3.{NEWEST_MINOR}. Install one of those, or uv.")


def is_supported(python: list[str]) -> bool:
    return succeeds([*python, "-c", _IS_SUPPORTED])


def succeeds(command: list[str]) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def choose_torch(python: Path, pip: list[str], has_uv: bool) -> None:
    """Install torch for the CPU, or else say that CUDA is coming."""
    if shutil.which("nvidia-smi"):
        print("There is an NVIDIA GPU, so torch comes with GBs of CUDA", flush=True)
        return
    index = os.environ.get("REPOMAP_TORCH_INDEX") or CPU_TORCH_INDEX
    # An extra index in the user's configuration would win over `--index-url` alone.
    only = ["--index", index, "--index-strategy", "first-index"] if has_uv else []
    command = [*pip, "--no-deps", "--index-url", index, *only, TORCH]
    try:
        run("Installing torch for the CPU", command, {"PIP_EXTRA_INDEX_URL": index})
    except InstallError:  # as behind a company's mirror of PyPI
        print(f"{index} cannot be used, so torch comes from your usual index, perhaps with GBs of CUDA", flush=True)
    else:
        if succeeds([str(python), "-c", _NEEDS_CUDA]):
            print(f"The torch that was found is not the CPU build of {index}, and comes with GBs of CUDA", flush=True)


def program_in(environment: Path, name: str) -> Path:
    return environment / "Scripts" / f"{name}.exe" if sys.platform == "win32" else environment / "bin" / name


def run(step: str, command: list[str], variables: dict[str, str] | None = None) -> None:
    """Announce a step and run it, passing its output on to standard error."""
    print(step, flush=True)
    lines = []
    streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(
        command, env={**os.environ, **(variables or {})}, text=True, errors="replace", **streams
    ) as process:
        try:
            for line in process.stdout or ():
                print(line, end="", file=sys.stderr, flush=True)
                lines.append(line.strip())
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        raise InstallError(f"{step} failed: {cause_in(lines) or f'exit status {process.returncode}'}")


def cause_in(lines: list[str]) -> str:
    """Return a tool's output from its first error on, or else its last lines, as one short line."""
    first = next((at for at, line in enumerate(lines) if line.lower().startswith(("error", "×"))), -8)
    text = " ".join(filter(None, lines[first:]))
    return text if len(text) <= 400 else f"{text[:200]} … {text[-200:]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path, help="the folder to make, or an environment to update")
    parser.add_argument("--wheel", type=Path, help="install this, not the checkout that holds this script")
    parser.add_argument("--dev", action="store_true", help="install the checkout as editable, with the test tools")
    arguments = parser.parse_args()
    source = str((arguments.wheel or Path(__file__).parent).resolve())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a cancelled installation is removed too
    environment = arguments.environment.resolve()
    try:
        install(environment, ["--editable", f"{source}[dev]"] if arguments.dev else [source])
    except (InstallError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("The installation was cancelled.", file=sys.stderr)
        return 130
    print(f"Installed {program_in(environment, 'repomap')}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
