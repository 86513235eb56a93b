"""The texts that want a vector: all that the semantic worker reads from an index, or is sent of a buffer."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from repomap.base.errors import CacheError
from repomap.base.folders import sqlite_uri

if TYPE_CHECKING:
    from repomap.index.snapshot import Snapshot


def passage_keys(index_file: Path) -> list[str]:
    """Return the hash of each distinct text, in the order to embed them: implementation before tests and docs."""
    with _reading(index_file) as database:
        rows = database.execute("SELECT key FROM passages ORDER BY priority, chunk_id")
        return list(dict.fromkeys(key for (key,) in rows))


def passage_texts(index_file: Path, keys: Sequence[str]) -> dict[str, str]:
    """Return the text of each of up to 10,000 keys. One whose chunk has gone since is left out."""
    with _reading(index_file) as database:
        marks = ",".join("?" * len(keys))
        return dict(database.execute(f"SELECT key, text FROM passages WHERE key IN ({marks})", keys))


def unsaved_passages(snapshot: "Snapshot") -> dict[str, str]:
    """Return the text of each passage in the snapshot's buffers, by key."""
    buffers = filter(None, snapshot.buffers.values())
    pairs = (pair for buffer in buffers for pair in zip(buffer.chunks, buffer.passages or (), strict=False))
    return {chunk.key: text for chunk, text in pairs if text}


def file_text(index_file: Path, path: str) -> str:
    """Return a file's text, or "" if it is not in the index."""
    with _reading(index_file) as database:
        rows = database.execute("SELECT text FROM contents JOIN files ON id = file_id WHERE path = ?", (path,))
        return next((text for (text,) in rows), "")


@contextmanager
def _reading(index_file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{sqlite_uri(index_file)}?mode=ro", uri=True, timeout=30)) as database:
            yield database
    except sqlite3.Error as error:
        raise CacheError(f"Cannot read {index_file}: {error}") from error
