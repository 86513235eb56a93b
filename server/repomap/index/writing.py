"""Put one file's rows into the index, or take them out."""

import sqlite3
from functools import partial

from repomap.index.database import FIRST_OTHER_CHUNK
from repomap.index.rows import FileRows, LateRows, Outcome, Row

_MESSAGES = "messages VALUES (?, ?, ?, ?, ?)"
_PASSAGES = "passages VALUES (? + ?, ?, ?, ?)"


def store(database: sqlite3.Connection, outcome: Outcome) -> bool:
    """Write a file's rows, and return whether more than its stamp has changed."""
    path = outcome.candidate.path
    before = database.execute("SELECT skip, warning FROM entries WHERE path = ?", (path,)).fetchone()
    row = (path, outcome.stamp, outcome.candidate.treatment, outcome.skip, outcome.warning, outcome.masked)
    database.execute("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", row)
    if before and (outcome.skip or outcome.rows):
        _remove_content(database, path)
    if outcome.rows:
        _add_content(database, outcome.rows)
    return bool(outcome.rows) or before != (outcome.skip, outcome.warning)


def store_skip(database: sqlite3.Connection, path: str, reason: str) -> None:
    _remove_content(database, path)
    database.execute("REPLACE INTO entries VALUES (?, '', 0, ?, '', 0)", (path, reason))


def remove(database: sqlite3.Connection, path: str) -> None:
    _remove_content(database, path)
    database.execute("DELETE FROM entries WHERE path = ?", (path,))


def store_late(database: sqlite3.Connection, rows: LateRows) -> None:
    file_id, first_id = database.execute("SELECT id, first_chunk FROM files WHERE path = ?", (rows.path,)).fetchone()
    _insert(database, _PASSAGES, (first_id,), rows.passages)
    _insert(database, _MESSAGES, (file_id,), rows.translations)
    database.execute("UPDATE files SET passages = ? WHERE id = ?", (len(rows.passages), file_id))


def _insert(database: sqlite3.Connection, into: str, shared: Row, each: list[Row]) -> None:
    database.executemany(f"INSERT INTO {into}", map(shared.__add__, each))


def _add_content(database: sqlite3.Connection, rows: FileRows) -> None:
    ids = (0, FIRST_OTHER_CHUNK - 1) if rows.is_code else (FIRST_OTHER_CHUNK, 2 * FIRST_OTHER_CHUNK)
    (last_id,) = database.execute("SELECT max(id) FROM chunks WHERE id BETWEEN ? AND ?", ids).fetchone()
    first_id = (last_id or ids[0]) + 1
    file_id = database.execute(
        "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*rows.file, rows.path_terms, first_id, *rows.counts),
    ).lastrowid

    insert = partial(_insert, database)
    insert("contents VALUES (?, ?, ?)", (file_id,), [rows.content])
    insert("symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (file_id,), rows.symbols)
    insert(_MESSAGES, (file_id,), rows.messages)
    insert("chunks VALUES (?1 + ?3, ?2, ?4, ?5, ?6, ?7, ?8, ?9, ?10)", (first_id, file_id), rows.chunks)
    insert("words (path, rowid, name, body) VALUES (?, ? + ?, ?, ?)", (rows.path_terms, first_id), rows.words)
    insert(_PASSAGES, (first_id,), rows.passages)


def _remove_content(database: sqlite3.Connection, path: str) -> None:
    row = database.execute("SELECT id, path_terms FROM files WHERE path = ?", (path,)).fetchone()
    if row is None:
        return
    file_id, in_path = row
    # A contentless FTS5 table forgets a row only when it is told the row's text again.
    database.execute(
        "INSERT INTO words (words, rowid, name, path, body) "
        "SELECT 'delete', id, name_terms, ?, body_terms FROM chunks WHERE file_id = ? ORDER BY id",
        (in_path, file_id),
    )
    database.execute("DELETE FROM passages WHERE chunk_id IN (SELECT id FROM chunks WHERE file_id = ?)", (file_id,))
    for table in ("chunks", "symbols", "messages", "contents"):
        database.execute(f"DELETE FROM {table} WHERE file_id = ?", (file_id,))
    database.execute("DELETE FROM files WHERE id = ?", (file_id,))
