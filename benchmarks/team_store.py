"""How much sooner a second machine is ready with a team store: python benchmarks/team_store.py WORKSPACE

A machine is an empty cache folder. All share the hub's cache, so no download of the model is timed.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil

from repomap.base.settings import Settings
from repomap.semantic import stop_worker, worker_pid

SCRIPTS = Path(sysconfig.get_path("scripts"))


@contextmanager
def chroma_server(folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [SCRIPTS / "chroma", "run", "--path", folder / "store", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            while not is_up(url := f"http://127.0.0.1:{port}"):
                if server.poll() is not None:
                    raise SystemExit("chroma run exited")
                time.sleep(0.1)
            yield url
        finally:
            server.kill()


def is_up(url: str) -> bool:
    try:
        return httpx.get(f"{url}/api/v2/heartbeat", trust_env=False).is_success
    except httpx.TransportError:
        return False


def index(workspace: Path, cache: Path, config: Path, *flags: str) -> dict:
    environment = {**os.environ, "REPOMAP_CACHE_DIR": str(cache), "REPOMAP_CONFIG": str(config)}
    command = [SCRIPTS / "repomap", "-C", workspace, "index", "--json", *flags]
    return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def cold_start(name: str, workspace: Path, cache: Path, config: Path, push: bool = False) -> tuple[float, float]:
    """Seconds to `ready`, and the CPU seconds of the command, the worker and their children."""
    settings = Settings(cache_dir=cache)
    try:
        began, before = time.perf_counter(), sum(os.times()[2:4])
        status = index(workspace, cache, config)
        seconds = time.perf_counter() - began
        cpu = sum(os.times()[2:4]) - before + sum(psutil.Process(worker_pid(settings)).cpu_times()[:4])
        if status["state"] != "ready" or status["notices"]:
            raise SystemExit(f"{name}: {status['state']} {status['message']} {status['notices']}")
        print(f"| {name} | {seconds:.1f} | {cpu:.1f} | {status['computed']} |", flush=True)
        if push:
            index(workspace, cache, config, "--push")
    finally:
        stop_worker(settings)
    return seconds, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    workspace = parser.parse_args().workspace.resolve()
    with tempfile.TemporaryDirectory() as name, chroma_server(folder := Path(name)) as url:
        config = folder / "config.toml"
        config.write_text(f'[team]\nurl = "{url}"\n')
        print("| Machine | Seconds to `ready` | CPU seconds | Vectors computed |\n|---|---|---|---|")
        first = cold_start("First: empty cache, empty store", workspace, folder / "first", config, push=True)
        second = cold_start("Second: empty cache", workspace, folder / "second", config)
        shutil.copytree(folder / "second" / "models", folder / "third" / "models")
        cold_start("Second, with the model already compiled", workspace, folder / "third", config)
        config.write_text("")
        cold_start("Without a store: empty cache", workspace, folder / "alone", config)
    print(f"\nWith an empty cache: {first[0] / second[0]:.1f} times sooner, {first[1] / second[1]:.1f} times less CPU.")


if __name__ == "__main__":
    main()
