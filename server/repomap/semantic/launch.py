"""Start a worker process that outlives its starter."""

import json
import os
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

from repomap.base.folders import make_private
from repomap.base.processes import detached, start_python
from repomap.base.settings import Settings
from repomap.semantic.job import EmbeddingJob
from repomap.semantic.records import read_record, unwritable, write_record
from repomap.semantic.wire import worker_folder

_MODULE = "repomap.semantic.worker"

# Libraries would otherwise start a thread for each core, print progress bars and report their use.
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "MALLOC_ARENA_MAX": "2",
}


def log_file(cache_dir: Path) -> Path:
    return worker_folder(cache_dir) / "worker.log"


def launch_worker(settings: Settings, job: EmbeddingJob) -> "subprocess.Popen[bytes]":
    """Start a worker without waiting for it. If another wins the race, this one hands over the job and exits."""
    cache_dir = make_private(settings.cache_dir.resolve())
    folder = make_private(worker_folder(cache_dir))
    try:
        with open(log_file(cache_dir), "ab", 0, opener=lambda name, flags: os.open(name, flags, 0o600)) as log:
            log.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} process {os.getpid()} starts a worker\n".encode())
            process = start_python(
                _MODULE,
                str(cache_dir),
                str(settings.threads),
                cwd=folder,
                env={**_ENVIRONMENT, "TOKIO_WORKER_THREADS": str(settings.threads)},
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                **detached(),
            )
    except OSError as error:
        raise unwritable(folder, error.strerror or error) from error
    assert process.stdin
    with suppress(OSError), process.stdin:  # not an argument, since other users can read those and it may hold tokens
        process.stdin.write(json.dumps(job.to_json()).encode())
    with suppress(OSError):
        write_record(folder / "launched", {"pid": process.pid})
    threading.Thread(target=process.wait, name="repomap-reaper", daemon=True).start()
    return process


def launched_worker_runs(cache_dir: Path) -> bool:
    """Return whether the worker that was launched last is alive, though it may not answer yet."""
    launched = read_record(worker_folder(cache_dir) / "launched")
    if launched is None:
        return False
    import psutil

    try:
        return {_MODULE, str(cache_dir.resolve())} <= set(psutil.Process(launched["pid"]).cmdline())
    except psutil.Error:
        return False
