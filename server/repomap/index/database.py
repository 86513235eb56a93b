"""The index file: its schema, and opening it."""

import shutil
import sqlite3
import uuid
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

from repomap import languages
from repomap.base.errors import CacheError
from repomap.base.folders import sqlite_uri

# Raise it with any change to the tables or to what is stored in them: chunking, terms, roles, passages, skips, edges.
SCHEMA_VERSION = 11
# Chunks of implementation have the ids below this one, since a range of ids is the one cheap filter that FTS5 has.
FIRST_OTHER_CHUNK = 1 << 40

_PAGE_BYTES = 8192
_LARGEST_LOG_BYTES = 8_000_000
_SCHEMA = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE entries (
    path TEXT PRIMARY KEY, stamp TEXT, treatment INTEGER, skip TEXT, warning TEXT, masked INTEGER
) WITHOUT ROWID;
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, language TEXT, role TEXT, lines INTEGER, doc TEXT, digest TEXT,
    problem TEXT, warning TEXT, path_terms TEXT, first_chunk INTEGER, chunks INTEGER, passages INTEGER, terms INTEGER
);
CREATE INDEX files_without_late_rows ON files (id) WHERE passages IS NULL;
CREATE TABLE contents (file_id INTEGER PRIMARY KEY, facts TEXT, text TEXT);
CREATE TABLE symbols (
    file_id INTEGER, position INTEGER, name TEXT, qualified_name TEXT, kind TEXT, signature TEXT,
    start_line INTEGER, end_line INTEGER, lead_line INTEGER, name_line INTEGER, name_column INTEGER,
    parent INTEGER, doc TEXT, route TEXT, test TEXT, folded_name TEXT, name_text TEXT,
    PRIMARY KEY (file_id, position)
) WITHOUT ROWID;
CREATE INDEX symbols_by_name ON symbols (folded_name, name);
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY, file_id INTEGER, start_line INTEGER, end_line INTEGER, symbol INTEGER,
    role TEXT, kind TEXT, name_terms TEXT, body_terms TEXT
);
CREATE INDEX chunks_by_file ON chunks (file_id, start_line);
CREATE TABLE passages (chunk_id INTEGER PRIMARY KEY, key TEXT, priority INTEGER, text TEXT);
CREATE INDEX passages_by_key ON passages (key);
CREATE INDEX passages_in_order ON passages (priority, chunk_id, key);
CREATE TABLE messages (file_id INTEGER, anchor INTEGER, line INTEGER, text TEXT, key TEXT);
CREATE INDEX messages_by_file ON messages (file_id);
CREATE INDEX messages_by_anchor ON messages (anchor);
CREATE TABLE steps (stage TEXT, path TEXT, value BLOB, looked_up BLOB, UNIQUE (stage, path));
CREATE TABLE edges (path TEXT, source TEXT, target TEXT, kind TEXT, confidence INTEGER, positions BLOB);
CREATE INDEX edges_by_path ON edges (path);
CREATE INDEX edges_by_source ON edges (source);
CREATE INDEX edges_by_target ON edges (target);
CREATE VIRTUAL TABLE words USING fts5 (name, path, body, content='', tokenize='ascii');
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (words, 'row');
"""
_ENVIRONMENT_ERRORS = (
    "SQLITE_FULL",
    "SQLITE_IOERR",
    "SQLITE_READONLY",
    "SQLITE_CANTOPEN",
    "SQLITE_PERM",
    "SQLITE_BUSY",
)


def connect(file: Path, *, to_write: bool = False) -> sqlite3.Connection:
    """Open an existing index. Transactions are explicit. A reader never changes the files, not even as it closes."""
    uri = f"{sqlite_uri(file)}?mode={'rw' if to_write else 'ro'}"
    database = sqlite3.connect(uri, uri=True, timeout=30, isolation_level=None, check_same_thread=False)
    if to_write:
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA secure_delete = ON")  # a file may go because it turned out to hold a secret
        database.execute("PRAGMA cache_size = -32000")
        database.execute(f"PRAGMA journal_size_limit = {_LARGEST_LOG_BYTES}")
    return database


def has_long_log(file: Path) -> bool:
    log = Path(f"{file}-wal")
    return log.exists() and log.stat().st_size > _LARGEST_LOG_BYTES


def checkpoint(database: sqlite3.Connection, mode: Literal["PASSIVE", "TRUNCATE"]) -> None:
    """Copy as much of the log into the file as the readers allow, without waiting for them."""
    database.execute("PRAGMA busy_timeout = 0")
    database.execute(f"PRAGMA wal_checkpoint({mode})")


def is_current(file: Path) -> bool:
    try:
        database = connect(file)
    except sqlite3.Error:
        return False
    try:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        return bool(version == SCHEMA_VERSION and read_meta(database, "parser") == languages.parser_fingerprint())
    except sqlite3.Error:
        return False
    finally:
        database.close()


def read_meta(database: sqlite3.Connection, key: str) -> str:
    row = database.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return str(row[0]) if row else ""


def lacks_late_rows(database: sqlite3.Connection) -> bool:
    return database.execute("SELECT 1 FROM files WHERE passages IS NULL").fetchone() is not None


def mark_partial(database: sqlite3.Connection, is_partial: bool) -> None:
    """Record whether a sync is still filling the index."""
    database.execute("REPLACE INTO meta VALUES ('partial', ?)", ("yes" if is_partial else "",))


def mark_changed(database: sqlite3.Connection) -> None:
    database.execute("REPLACE INTO meta VALUES ('generation', ?)", (uuid.uuid4().hex,))


def mark_resolved(database: sqlite3.Connection) -> None:
    """Record that the stored graph is that of this generation."""
    database.execute("REPLACE INTO meta SELECT 'resolved', value FROM meta WHERE key = 'generation'")


def delete(file: Path) -> None:
    """Remove the index or, where it is open elsewhere and Windows refuses that, empty it in place."""
    try:
        for suffix in ("-wal", "-shm", ""):
            Path(f"{file}{suffix}").unlink(missing_ok=True)
    except PermissionError:
        with closing(sqlite3.connect(":memory:")) as blank, closing(connect(file, to_write=True)) as database:
            blank.executescript(
                f"PRAGMA page_size = {_PAGE_BYTES}; VACUUM"
            )  # a logged file cannot change its page size
            blank.backup(database)


def is_damage(error: sqlite3.Error) -> bool:
    """Return whether a rebuild would help, which it does not for a full disk or a read-only folder."""
    name = getattr(error, "sqlite_errorname", "")
    return name == "SQLITE_IOERR_SHORT_READ" or not name.startswith(_ENVIRONMENT_ERRORS)


def cache_error(file: Path, error: Exception) -> CacheError:
    return CacheError(
        f"Cannot use the index in {file.parent}: {error}. "
        "Free some disk space, or set REPOMAP_CACHE_DIR to a writable folder."
    )


def _delete_older_stores(folder: Path) -> None:
    """Remove what earlier versions stored for a workspace. It may hold credentials that are masked today."""
    for file in folder.glob("history-v1.sqlite*"):
        file.unlink(missing_ok=True)
    for file in folder.glob("*.sqlite"):
        version = 0
        with suppress(sqlite3.Error), closing(connect(file)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
        if 0 < version < SCHEMA_VERSION:
            delete(file)
            for side_store in filter(Path.is_dir, folder.glob(f"{file.stem}.*")):
                shutil.rmtree(side_store, ignore_errors=True)


def create(file: Path) -> None:
    _delete_older_stores(file.parent)
    file.touch(mode=0o600)
    database = connect(file, to_write=True)
    try:
        database.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
        database.execute("PRAGMA journal_mode = WAL")
        database.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {SCHEMA_VERSION};")
        database.execute("INSERT INTO meta VALUES ('parser', ?)", (languages.parser_fingerprint(),))
        database.execute("INSERT INTO words (words, rank) VALUES ('hashsize', 32000000)")  # fewer segments to merge
        mark_partial(database, True)
        mark_changed(database)
        database.execute("COMMIT")
    finally:
        database.close()
