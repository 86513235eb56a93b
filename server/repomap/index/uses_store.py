"""The uses of each saved file, in a folder beside the index.

Reading them takes a full parse, several times what words and symbols take, so they are stored after those: when a
question first needs them, or in the background. Each is a file named by the content that it was read from, so any
process may write one, and none can be out of date.
"""

import contextlib
import os
import shutil
import threading
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

from repomap import languages
from repomap.index.analysis import File
from repomap.index.parse_pool import run_jobs
from repomap.index.parse_worker import UsesJob
from repomap.index.sync import OnProgress
from repomap.languages.uses.facts import FileUses, from_bytes

_JOBS_AT_ONCE = 2_000  # their texts are in memory


class UsesStore:
    def __init__(self, folder: Path, root: Path, processes: int, on_progress: OnProgress) -> None:
        self._top, self._root, self._processes, self._on_progress = folder, root, processes, on_progress
        self._folder = folder / languages.parser_fingerprint()

    def get(self, file: File, text_of: Callable[[str], str]) -> FileUses:
        """Return the file's uses, which are read and stored now if they are missing or damaged."""
        try:
            return from_bytes(self._path_of(file).read_bytes())
        except (OSError, zlib.error):
            uses = languages.uses_in(file.language, text_of(file.path))
            self._write(file, uses.to_bytes())
            return uses

    def fill(self, files: Iterable[File], text_of: Callable[[str], str], *, is_quiet: bool = False) -> None:
        """Read and store the uses of those of `files` that lack them, in child processes if they are many."""
        missing = [file for file in files if not os.path.exists(self._path_of(file))]
        for start in range(0, len(missing), _JOBS_AT_ONCE):
            jobs = [UsesJob(file.path, file.language, text_of(file.path)) for file in missing[start:][:_JOBS_AT_ONCE]]
            batches = run_jobs(self._root, jobs, cwd=self._top.parent, processes=1 if is_quiet else self._processes)
            done = start
            with contextlib.closing(batches):
                for batch in batches:
                    for done, data in enumerate(batch, done + 1):  # noqa: B020
                        self._write(missing[done - 1], data)
                    if not is_quiet and len(batch) < len(missing):
                        self._on_progress(done, len(missing))

    def keep_only(self, digests: Callable[[], set[str]]) -> None:
        """Delete what was read from other contents, or by another parser. A file may have gone for holding a secret."""
        for folder in self._top.glob("*"):
            if folder != self._folder:
                shutil.rmtree(folder, ignore_errors=True)
        with contextlib.suppress(OSError):
            names, kept = os.listdir(self._folder), digests()
            for name in names:
                if name.partition(".")[0] not in kept:
                    (self._folder / name).unlink(missing_ok=True)

    def clear(self) -> None:
        shutil.rmtree(self._top, ignore_errors=True)

    def _path_of(self, file: File) -> Path:
        return self._folder / f"{file.digest}.{file.language}"

    def _write(self, file: File, data: bytes) -> None:
        path = self._path_of(file)
        partial = f"{path}.{os.getpid()}.{threading.get_ident()}"
        with contextlib.suppress(OSError):  # on a full disk, they are read again next time
            for folder in (self._top, self._folder):
                folder.mkdir(0o700, exist_ok=True)
            with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
                stream.write(data)
            os.replace(partial, path)
