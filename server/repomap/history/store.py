"""A searchable copy of the latest ancestors of one commit: the terms of each message, and the files that it changed."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from repomap.base.folders import sqlite_uri
from repomap.files.git import Git
from repomap.index.terms import terms_of

HISTORY_FILE = "history-v2.sqlite"
MOST_FILES_OF_A_COMMIT = 30  # a larger one is a sweep, and says nothing about any one file

_MOST_COMMITS = 10_000
_MESSAGE_CHARS = 500
_SIMILAR_COMMITS = 30
_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS head (name TEXT);
CREATE TABLE IF NOT EXISTS commits (id INTEGER PRIMARY KEY, name TEXT UNIQUE, paths TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS messages USING fts5 (terms, tokenize='ascii');
"""


def update(file: Path, git: Git, head: str) -> None:
    """Make the store hold the latest ancestors of `head`, and no other commit."""
    wanted = git.ancestors(head, _MOST_COMMITS)
    file.touch(mode=0o600)
    with closing(sqlite3.connect(file)) as database:
        database.executescript(_SCHEMA)
        held = dict(database.execute("SELECT name, id FROM commits"))
        new = list(git.changes([name for name in wanted if name not in held]))
        gone = [(held[name],) for name in held.keys() - set(wanted)]
        with database:
            database.executemany("DELETE FROM commits WHERE id = ?", gone)
            database.executemany("DELETE FROM messages WHERE rowid = ?", gone)
            for name, message, paths in new:
                is_telling = 0 < len(paths) <= MOST_FILES_OF_A_COMMIT
                row = database.execute(
                    "INSERT INTO commits VALUES (NULL, ?, ?)", (name, json.dumps(paths * is_telling))
                )
                if is_telling:
                    terms = terms_of(message[:_MESSAGE_CHARS])
                    database.execute("INSERT INTO messages (rowid, terms) VALUES (?, ?)", (row.lastrowid, terms))
            database.execute("DELETE FROM head")
            database.execute("INSERT INTO head VALUES (?)", (head,))


def stored_head(file: Path) -> str:
    """Return the commit whose ancestors the store holds, or "" if there is no usable store."""
    rows = _rows(file, "SELECT name FROM head")
    return rows[0][0] if rows else ""


def files_of_similar_commits(file: Path, head: str, terms: Sequence[str]) -> dict[str, float]:
    """Return the files of the commits whose messages best match `terms`, each with the sum of their relative scores.

    Empty unless the store still holds the ancestors of `head`.
    """
    rows = _rows(
        file,
        "SELECT paths, bm25(messages) FROM messages JOIN commits ON id = messages.rowid "
        "WHERE messages MATCH ? AND (SELECT name FROM head) = ? ORDER BY 2, name LIMIT ?",
        " OR ".join(f'"{term}"' for term in terms) or '""',
        head,
        _SIMILAR_COMMITS,
    )
    scores: dict[str, float] = defaultdict(float)
    for listed, score in rows:
        for path in (paths := json.loads(listed)):
            scores[path] += (float(score) / float(rows[0][1])) ** 2 / len(paths) ** 0.5
    return scores


def _rows(file: Path, sql: str, *arguments: object) -> list[tuple[str, ...]]:
    try:
        with closing(sqlite3.connect(f"{sqlite_uri(file)}?mode=ro", uri=True)) as database:
            return database.execute(sql, arguments).fetchall()
    except sqlite3.Error:  # missing or damaged: the next update makes it anew
        return []
