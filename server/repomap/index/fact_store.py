"""Facts about each saved file that only some questions need, in a folder beside the index.

Reading them takes longer than words and symbols do, so they are stored after those: when a question first needs them,
or in the background. Each is a file named by the content that it was read from, so any process may write one, and none
can be out of date.
"""

import contextlib
import os
import shutil
import threading
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Set
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from repomap.index.analysis import File
from repomap.index.parse_pool import Job, run_jobs
from repomap.index.sync import OnProgress

Facts = TypeVar("Facts")

_JOBS_AT_ONCE = 2_000  # their texts are in memory


class FactStore(ABC, Generic[Facts]):
    def __init__(self, folder: Path, root: Path, processes: int, on_progress: OnProgress) -> None:
        self._top, self._root, self._processes, self._on_progress = folder, root, processes, on_progress

    @abstractmethod
    def _version(self) -> str:
        """Return a text that changes whenever the same file would give other facts."""

    @abstractmethod
    def _variant(self, file: File) -> str:
        """Return what the facts rest on besides the content, as a part of a file name."""

    @abstractmethod
    def _job(self, file: File, text: str) -> Job[bytes]: ...

    @abstractmethod
    def _decoded(self, data: bytes) -> Facts:
        """Return the facts in a job's result. Raises zlib.error if it has been damaged."""

    def get(self, file: File, text_of: Callable[[str], str]) -> Facts:
        """Return the file's facts, which are read and stored now if they are missing or damaged."""
        try:
            with open(self._path_of(file), "rb", buffering=0) as stream:
                return self._decoded(stream.read())
        except (OSError, zlib.error):
            self._write(file, data := self._job(file, text_of(file.path)).run(self._root))
            return self._decoded(data)

    def fill(self, files: Iterable[File], text_of: Callable[[str], str], *, is_quiet: bool = False) -> None:
        """Read and store the facts of those of `files` that lack them, in child processes if they are many."""
        missing = [file for file in files if not os.path.exists(self._path_of(file))]
        for start in range(0, len(missing), _JOBS_AT_ONCE):
            jobs = [self._job(file, text_of(file.path)) for file in missing[start:][:_JOBS_AT_ONCE]]
            batches = run_jobs(self._root, jobs, cwd=self._top.parent, processes=1 if is_quiet else self._processes)
            done = start
            with contextlib.closing(batches):
                for batch in batches:
                    for done, data in enumerate(batch, done + 1):  # noqa: B020
                        self._write(missing[done - 1], data)
                    if not is_quiet and len(batch) < len(missing):
                        self._on_progress(done, len(missing))

    def keep_only(self, digests: Set[str]) -> None:
        """Delete what was read from other contents, or by other code. A file may have gone for holding a secret."""
        for folder in self._top.glob("*"):
            if folder != self._folder:
                shutil.rmtree(folder, ignore_errors=True)
        with contextlib.suppress(OSError):
            for name in os.listdir(self._folder):
                if name.partition(".")[0] not in digests:
                    (self._folder / name).unlink(missing_ok=True)

    def clear(self) -> None:
        shutil.rmtree(self._top, ignore_errors=True)

    @cached_property
    def _folder(self) -> Path:
        return self._top / self._version()

    def _path_of(self, file: File) -> str:
        return f"{self._folder}/{file.digest}.{self._variant(file)}"

    def _write(self, file: File, data: bytes) -> None:
        path = self._path_of(file)
        partial = f"{path}.{os.getpid()}.{threading.get_ident()}"
        with contextlib.suppress(OSError):  # on a full disk, they are read again next time
            for folder in () if self._folder.exists() else (self._top, self._folder):
                folder.mkdir(0o700, exist_ok=True)
            with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
                stream.write(data)
            os.replace(partial, path)
