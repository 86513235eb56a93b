"""The Chroma collection of one workspace and model.

Damaged files can make Chroma crash or answer wrongly, so it is only ever given files that match the seal written at
a clean close. Anything else is deleted, and the collection starts empty.
"""

import functools
import gc
import os
import secrets
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from repomap.base.errors import CacheError
from repomap.semantic.job import EmbeddingJob
from repomap.semantic.models.embedder import Vector
from repomap.semantic.records import checksums, read_record, unwritable, write_record

COLLECTION_VERSION = 1  # raising it rebuilds each collection from the kept vectors
_NAME = "passages"
_PREFIX = f"chroma-v{COLLECTION_VERSION}-"
_SEAL = "seal"
_UNUSED_SECONDS = 7 * 24 * 3600
_MIN_REMOVALS_TO_REBUILD = 200
# How many candidates a search keeps. A narrow one can miss a lone vector beside a crowd of similar ones, so small
# collections, where that costs a millisecond, are searched whole. It cannot be changed on an open collection.
_WHOLE_SEARCH, _NARROW_SEARCH = 2_000, 400


class CollectionError(CacheError):
    """Chroma failed, so its files cannot be trusted."""


@functools.cache
def load_chroma() -> ModuleType:
    """Import Chroma, which takes a second, without the variables that could point it at a server."""
    for name in [name for name in os.environ if name.upper().startswith("CHROMA_")]:
        os.environ.pop(name, None)
    gc.disable()  # the import makes many objects and no garbage
    try:
        import chromadb
    finally:
        gc.freeze()
        gc.enable()
    return chromadb


class Collection:
    def __init__(self, job: EmbeddingJob, identity: str, size: int, threads: int) -> None:
        self.identity = identity
        self._home = job.folder / f"{_PREFIX}{job.model_tag}"
        self._lock = threading.RLock()
        self._client: Any = None
        self._failed = False
        seal = _break_seal(self._home)
        self.was_damaged = seal is None and self._home.exists()
        if seal is None or seal.get("model") != identity:
            seal = None
            shutil.rmtree(self._home, ignore_errors=True)
        _prune(job.folder)
        # A name that was never used, so that a worker that has lost its lock cannot write into it.
        self._folder = self._home / (seal["folder"] if seal else secrets.token_hex(4))
        self.keys: set[str] = set(seal["keys"] if seal else ())
        self._removed: int = seal["removed"] if seal else 0
        self._small: bool = seal["small"] if seal else size <= _WHOLE_SEARCH
        self.predates_masking = seal is not None and not seal.get("masked")  # a text behind it may hold a credential
        try:
            self._connect(threads, create=seal is None)
        except CollectionError:
            self.discard()
            raise
        self._stamps = _stamps(self._folder)

    def add(self, keys: list[str], vectors: Sequence[Vector]) -> None:
        with self._writing():
            self._chroma.add(keys, np.array(vectors, np.float32))
            self.keys.update(keys)

    def remove(self, keys: list[str]) -> None:
        with self._writing():
            self._chroma.delete(keys)
            self.keys.difference_update(keys)
            self._removed += len(keys)

    def nearest(self, vector: Vector, limit: int, among: Sequence[str] | None) -> list[tuple[str, float]]:
        with self._using():
            ids = None if among is None else list(self.keys.intersection(among))  # an unknown one is an error
            limit = min(limit, len(self.keys if ids is None else ids))
            if limit < 1:
                return []
            found = self._chroma.query(vector[None], ids=ids, n_results=limit, include=["distances"])
        pairs = zip(found["ids"][0], found["distances"][0], strict=True)
        return [(key, max(-1.0, min(1.0, 1.0 - distance))) for key, distance in pairs]

    def get(self, keys: list[str]) -> dict[str, Vector]:
        if not keys:
            return {}
        with self._using():
            found = self._chroma.get(list(set(keys)), include=["embeddings"])
        return dict(zip(found["ids"], found["embeddings"].astype(np.float16), strict=True))

    def is_intact(self) -> bool:
        """Return whether Chroma has not failed and nothing else has touched its files."""
        return not self._failed and _stamps(self._folder) == self._stamps

    def needs_rebuild(self, wanted: Sequence[str]) -> bool:
        """Return whether to start afresh: removing frees no space, and a large collection is searched differently."""
        if self._small and len(wanted) > 2 * _WHOLE_SEARCH:
            return True
        removals = self._removed + len(self.keys.difference(wanted))
        return removals > max(_MIN_REMOVALS_TO_REBUILD, len(wanted) // 2)

    def close(self) -> None:
        with self._lock:
            intact = self.is_intact()
            self._disconnect()
        if intact:
            with suppress(OSError):  # without a seal it is rebuilt
                files = {"folder": self._folder.name, "files": checksums(self._folder, _stamps(self._folder))}
                contents = {"keys": list(self.keys), "removed": self._removed, "small": self._small}
                contents["masked"] = not self.predates_masking
                write_record(self._home / _SEAL, {"model": self.identity, **files, **contents})

    def discard(self) -> None:
        self._disconnect()
        shutil.rmtree(self._folder, ignore_errors=True)
        with suppress(OSError):
            self._home.rmdir()

    def _connect(self, threads: int, create: bool) -> None:
        chromadb = load_chroma()
        with self._translating_errors():
            self._home.mkdir(exist_ok=True)
            # From the worker's folder the path is ASCII, which Chroma's C++ needs on Windows whatever the user's name.
            path = os.path.relpath(self._folder)
            self._client = chromadb.PersistentClient(path, chromadb.Settings(anonymized_telemetry=False))
            if create:
                # Vectors have length 1, so their inner product is their cosine.
                hnsw = {"space": "ip", "max_neighbors": 32, "num_threads": threads}
                hnsw["ef_search"] = _WHOLE_SEARCH if self._small else _NARROW_SEARCH
                self._chroma = self._client.create_collection(
                    _NAME, configuration={"hnsw": hnsw}, embedding_function=None
                )
            else:
                self._chroma = self._client.get_collection(_NAME, embedding_function=None)
                if self.keys:  # loads the index now, rather than at the first question
                    self._chroma.get([next(iter(self.keys))], include=["embeddings"])

    def _disconnect(self) -> None:
        with self._lock:
            client, self._client, self._chroma = self._client, None, None
            if client:
                with suppress(Exception):
                    client.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._using():
            yield
            self._stamps = _stamps(self._folder)

    @contextmanager
    def _using(self) -> Iterator[None]:
        with self._lock, self._translating_errors():
            if not self.is_intact():
                raise OSError("its files were changed")
            yield

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:  # a panic in Chroma's Rust code is not an Exception
            self._failed = True
            raise CollectionError(
                f"Cannot use the collection in {self._home}: {error}. "
                "If the disk is full or read-only, free some space or set REPOMAP_CACHE_DIR."
            ) from error


def unmasked_collections(job: EmbeddingJob) -> Iterator[tuple[Path, str, list[str]]]:
    """Yield the folder, model and keys of each other collection from before credentials were masked."""
    for file in job.folder.glob(f"{_PREFIX}*/{_SEAL}"):
        if not file.parent.name.endswith(job.model_tag) and (seal := read_record(file)) and not seal.get("masked"):
            yield file.parent, seal["model"], seal["keys"]


def _break_seal(home: Path) -> dict[str, Any] | None:
    """Remove the seal, and return it if the files match it."""
    seal = read_record(home / _SEAL)
    if seal is None:
        return None
    try:
        (home / _SEAL).unlink()
    except OSError as error:
        raise unwritable(home, error.strerror) from error
    folder = home / seal["folder"]
    return seal if checksums(folder, _stamps(folder)) == seal["files"] else None


def _prune(workspace_folder: Path) -> None:
    """Delete the collections of models that the user has long stopped using."""
    for seal in workspace_folder.glob(f"{_PREFIX}*/{_SEAL}"):
        with suppress(OSError):
            if time.time() - seal.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(seal.parent)


def _stamps(folder: Path) -> dict[str, tuple[int, int]]:
    stamps = {}
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                status = os.stat(path := os.path.join(parent, name))
                stamps[path[len(str(folder)) + 1 :]] = status.st_size, status.st_mtime_ns
    return stamps
