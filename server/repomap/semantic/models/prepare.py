"""Download and compile a model: python -m repomap.semantic.models.prepare NAME FOLDER THREADS WORKER_PID.

A process of its own, so that torch's memory is given back. It reports to the worker in lines of JSON.
"""

import gc
import json
import logging
import math
import os
import shutil
import sys
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import psutil
from filelock import FileLock

from repomap.base.errors import RepoMapError
from repomap.base.processes import lower_priority
from repomap.semantic.models import source
from repomap.semantic.models.manifest import Manifest, is_current, local_identity, read_manifest
from repomap.semantic.models.original import load_original
from repomap.semantic.models.watchdog import has_outlived
from repomap.semantic.records import unwritable


def main() -> None:
    name, folder, threads = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    reports = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what libraries print goes to the log

    def report(**fields: str) -> None:
        print(json.dumps(fields), file=reports, flush=True)

    gc.disable()  # it would spend a second on what torch imports
    threading.Thread(target=_exit_with_worker, args=(psutil.Process(int(sys.argv[4])),), daemon=True).start()
    lower_priority()
    try:
        folder.parent.mkdir(exist_ok=True)
        with FileLock(f"{folder}.lock"):  # several cache folders may link to one folder of models
            manifest = read_manifest(folder)
            if manifest is None or not is_current(manifest, name):
                _prepare(name, folder, threads, report)
    except RepoMapError as error:
        report(problem=str(error))
    except OSError as error:
        report(problem=str(unwritable(folder, error)))
    os._exit(0)  # unloading torch takes a second


def _prepare(name: str, folder: Path, threads: int, report: Callable[..., None]) -> None:
    origin = source.locate(name, lambda activity: report(activity=activity))
    manifest = Manifest(str(origin), source.stamp(origin), source.digest(origin))
    report(activity=f"Compiling {name}, once", identity=local_identity(manifest.digest, compiled=True))
    draft = folder.with_name(f"{folder.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        _compile(manifest, draft, threads).write(draft)
        if folder.is_symlink():
            folder.unlink()
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _compile(manifest: Manifest, folder: Path, threads: int) -> Manifest:
    model = load_original(Path(manifest.source), threads)
    if model.device.type != "cpu":
        return manifest
    from repomap.semantic.models.compiler import compile_model

    try:
        return compile_model(model, manifest, folder)
    except (OSError, MemoryError):
        raise  # a full disk is no reason to give up compiling for good
    except Exception as error:
        logging.exception("Cannot compile the model")
        for file in folder.iterdir():
            file.unlink()
        cause = str(error).strip().partition("\n")[0][:200]
        return replace(manifest, problem=f"compiling it failed ({cause or type(error).__name__})")


def _exit_with_worker(worker: psutil.Process) -> None:
    # Polled: on Windows, a thread that waits on standard input makes the loading of some DLLs hang.
    has_outlived(worker, math.inf)
    os._exit(1)


if __name__ == "__main__":
    main()
