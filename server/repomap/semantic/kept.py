"""Every vector that was computed, under its model and the hash of its text, so that none is computed twice."""

import logging
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np

from repomap.base.errors import CacheError
from repomap.base.folders import INDEX_FILE
from repomap.index.passages import passage_keys
from repomap.semantic.models.embedder import Vector
from repomap.semantic.records import unwritable

_log = logging.getLogger(__name__)
_T = TypeVar("_T")

KEPT_VERSION = 1  # raising it needs a migration, or every text is embedded again
_MIN_CAPACITY = 2_000
_PAGE = 500
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA secure_delete = ON;
PRAGMA synchronous = NORMAL;
PRAGMA wal_autocheckpoint = 250;
PRAGMA journal_size_limit = 1000000;
CREATE TABLE IF NOT EXISTS vectors (id BLOB NOT NULL UNIQUE, used INTEGER NOT NULL, crc INTEGER, vector BLOB);
CREATE TABLE IF NOT EXISTS workspaces (name TEXT PRIMARY KEY, model TEXT NOT NULL, peak INTEGER NOT NULL);
"""
_REGISTER = "REPLACE INTO workspaces SELECT ?1, ?2, max(?3, ifnull(max(peak), 0)) FROM workspaces WHERE name = ?1"
_NOT_DAMAGE = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_NOMEM,
)


class KeptVectors:
    """A thread-safe store. A row that fails its checksum reads as missing; a damaged file is started afresh."""

    def __init__(self, cache_dir: Path, name: str = "kept") -> None:
        self.repairs = 0
        self._file = cache_dir / "vectors" / f"{name}-v{KEPT_VERSION}.sqlite"
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    def get(self, model: str, keys: Sequence[str]) -> dict[str, Vector]:
        found = {}
        for start in range(0, len(keys), _PAGE):
            wanted = {_id(model, key): key for key in keys[start : start + _PAGE]}
            for identifier, crc, vector in self._rows(list(wanted)):
                if identifier in wanted and isinstance(vector, bytes) and crc == zlib.crc32(identifier + vector):
                    found[wanted[identifier]] = np.frombuffer(vector, "<f2")
                else:
                    self.repairs += 1
        return found

    def put(self, model: str, vectors: dict[str, Vector]) -> None:
        blobs = {_id(model, key): vector.astype("<f2").tobytes() for key, vector in vectors.items()}
        rows = [(identifier, _now(), zlib.crc32(identifier + blob), blob) for identifier, blob in blobs.items()]
        self._transact(lambda database: database.executemany("REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows))

    def touch(self, model: str, keys: Sequence[str]) -> None:
        """Note that these were in use until now."""
        if rows := [(_now(), _id(model, key)) for key in keys]:
            self._transact(lambda database: database.executemany("UPDATE vectors SET used = ? WHERE id = ?", rows))

    def erase(self, model: str, keys: Sequence[str]) -> None:
        """Delete these vectors, and leave no trace of them in the file or its log."""
        rows = [(_id(model, key),) for key in keys]
        self._transact(lambda database: database.executemany("DELETE FROM vectors WHERE id = ?", rows))
        self._transact(lambda database: database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall())

    def register(self, folder: Path, model: str, size: int) -> None:
        """Record a workspace's greatest size, so that an index that is half rebuilt evicts nothing."""
        self._transact(lambda database: database.execute(_REGISTER, (folder.name, model, size)))

    def evict(self, workspaces: Path) -> None:
        """Drop the longest-unused vectors beyond twice the size of all workspaces."""
        models, capacity, count = self._transact(lambda database: _usage(database, workspaces))
        if count <= capacity * 1.1:
            return
        live: set[bytes] = set()
        for name, model in models.items():
            with suppress(CacheError, ValueError):
                live.update(_id(model, key) for key in passage_keys(workspaces / name / INDEX_FILE))
        rows = self._transact(lambda database: database.execute("SELECT id FROM vectors ORDER BY used").fetchall())
        unused = [row for row in rows if row[0] not in live][: count - capacity]
        self._transact(lambda database: database.executemany("DELETE FROM vectors WHERE id = ?", unused))
        self._transact(lambda database: database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall())

    def trim(self, capacity: int) -> None:
        """Drop the oldest vectors beyond `capacity`, whether they are in use or not."""
        count = self._transact(lambda database: database.execute("SELECT count(*) FROM vectors").fetchone()[0])
        if count > capacity * 1.1:
            oldest = "DELETE FROM vectors WHERE id IN (SELECT id FROM vectors ORDER BY used LIMIT ?)"
            self._transact(lambda database: database.execute(oldest, (count - capacity,)))

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _rows(self, identifiers: list[bytes]) -> list[tuple[bytes, int, bytes]]:
        query = f"SELECT id, crc, vector FROM vectors WHERE id IN ({','.join('?' * len(identifiers))})"
        return self._transact(lambda database: database.execute(query, identifiers).fetchall())

    def _transact(self, action: Callable[[sqlite3.Connection], _T]) -> _T:
        with self._lock:
            try:
                try:
                    with self._connect() as database:
                        return action(database)
                except (sqlite3.Error, ValueError, TypeError) as error:
                    self._disconnect()
                    if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _NOT_DAMAGE:
                        _log.warning("%s is damaged, and starts afresh: %s", self._file, error)
                        self._delete()
                        self.repairs += 1
                with self._connect() as database:
                    return action(database)
            except (sqlite3.Error, OSError) as error:
                self._disconnect()
                raise unwritable(self._file, error) from error

    def _connect(self) -> sqlite3.Connection:
        if self._database and not self._file.exists():
            self._disconnect()
        if self._database is None:
            if not self._file.exists():
                self._delete()
                self._file.parent.mkdir(exist_ok=True)
            self._database = sqlite3.connect(self._file, check_same_thread=False)
            # Only this process uses the file. This spares the shared memory file, whose truncation would crash us.
            self._database.executescript(f"PRAGMA locking_mode = EXCLUSIVE; {_SCHEMA}")
        return self._database

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _delete(self) -> None:
        for suffix in ("-wal", ""):
            Path(f"{self._file}{suffix}").unlink(missing_ok=True)


def _usage(database: sqlite3.Connection, workspaces: Path) -> tuple[dict[str, str], int, int]:
    """Return the model of each workspace, how many vectors to keep, and how many there are."""
    models, peaks = {}, 0
    for name, model, peak in database.execute("SELECT name, model, peak FROM workspaces").fetchall():
        if (workspaces / name).is_dir():
            models[name], peaks = str(model), peaks + peak
        else:
            database.execute("DELETE FROM workspaces WHERE name = ?", (name,))
    return models, max(_MIN_CAPACITY, 2 * peaks), database.execute("SELECT count(*) FROM vectors").fetchone()[0]


def _id(model: str, key: str) -> bytes:
    return bytes.fromhex(model + key)


def _now() -> int:
    return time.time_ns() // 1_000_000
