"""Put one file's rows into the index, or take them out."""

import sqlite3

from repomap.index.analysis import Analysis, Outcome, path_terms
from repomap.index.database import FIRST_OTHER_CHUNK
from repomap.index.passage_text import PRIORITY


def fold(name: str) -> str:
    """Return one spelling for `check_password`, `checkPassword` and `CHECK_PASSWORD`."""
    return name.replace("_", "").lower()


def store(database: sqlite3.Connection, outcome: Outcome) -> bool:
    """Write a file's rows, and return whether more than its stamp has changed."""
    path = outcome.candidate.path
    before = database.execute("SELECT skip, warning FROM entries WHERE path = ?", (path,)).fetchone()
    row = (path, outcome.stamp, outcome.candidate.treatment, outcome.skip, outcome.warning)
    database.execute("REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", row)
    if before and (outcome.skip or outcome.analysis):
        _remove_content(database, path)
    if outcome.analysis:
        _add_content(database, outcome.analysis)
    return bool(outcome.analysis) or before != (outcome.skip, outcome.warning)


def store_skip(database: sqlite3.Connection, path: str, reason: str) -> None:
    _remove_content(database, path)
    database.execute("REPLACE INTO entries VALUES (?, '', 0, ?, '')", (path, reason))


def remove(database: sqlite3.Connection, path: str) -> None:
    _remove_content(database, path)
    database.execute("DELETE FROM entries WHERE path = ?", (path,))


def _add_content(database: sqlite3.Connection, analysis: Analysis) -> None:
    file, parsed, chunks = analysis.file, analysis.parsed, analysis.chunks
    in_path = path_terms(file.path)
    counts = (len(chunks), sum(map(bool, analysis.passages)), sum(chunk.body_terms.count(" ") for chunk in chunks))
    ids = (0, FIRST_OTHER_CHUNK - 1) if file.role == "code" else (FIRST_OTHER_CHUNK, 2 * FIRST_OTHER_CHUNK)
    (last_id,) = database.execute("SELECT max(id) FROM chunks WHERE id BETWEEN ? AND ?", ids).fetchone()
    first_id = (last_id or ids[0]) + 1
    file_id = database.execute(
        "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*file, parsed.problem, parsed.warning, in_path, first_id, *counts),
    ).lastrowid
    database.execute("INSERT INTO contents VALUES (?, ?, ?)", (file_id, parsed.facts, analysis.text))
    database.executemany(
        "INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (file_id, at, *symbol, fold(symbol.name), analysis.name_texts[at])
            for at, symbol in enumerate(parsed.symbols)
        ],
    )
    database.executemany(
        "INSERT INTO messages VALUES (?, ?, ?, ?, ?)",
        [(file_id, anchor, *message) for anchor, message in analysis.messages],
    )
    numbered = list(enumerate(chunks, first_id))
    database.executemany(
        "INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (id_, file_id, c.start_line, c.end_line, c.symbol, c.key, c.role, c.kind, c.name_terms, c.body_terms)
            for id_, c in numbered
        ],
    )
    database.executemany(
        "INSERT INTO words (rowid, name, path, body) VALUES (?, ?, ?, ?)",
        [(id_, chunk.name_terms, in_path, chunk.body_terms) for id_, chunk in numbered],
    )
    database.executemany(
        "INSERT INTO passages VALUES (?, ?, ?, ?)",
        [
            (id_, chunk.key, PRIORITY[chunk.role], text)
            for (id_, chunk), text in zip(numbered, analysis.passages, strict=True)
            if text
        ],
    )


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
