"""One committed state of the index file, which stays the same while writers go on."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from repomap.index import database
from repomap.index.analysis import Chunk, File
from repomap.languages.model import Symbol

T = TypeVar("T")

_SYMBOL_COLUMNS = ", ".join(f"symbols.{column}" for column in Symbol._fields)
_CHUNKS = (
    "SELECT files.path, start_line, end_line, symbol, name_terms, body_terms, chunks.key, chunks.role, kind "
    "FROM chunks JOIN files ON files.id = chunks.file_id"
)


class Stored:
    """Holds a read transaction for as long as it is referenced. Safe to share between threads."""

    def __init__(self, file: Path) -> None:
        self._lock = threading.Lock()
        self._memos: dict[object, Any] = {}
        self._memo_locks: dict[object, threading.Lock] = {}
        self._connection = database.connect(file)
        self._connection.execute("PRAGMA cache_size = -24000")
        self._connection.execute("BEGIN")
        self.generation = database.read_meta(self._connection, "generation")
        self.is_partial = bool(database.read_meta(self._connection, "partial"))

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def rows(self, sql: str, *arguments: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(sql, arguments).fetchall()

    def memo(self, build: Callable[["Stored"], T]) -> T:
        """`build(self)`, computed once. The result must not refer to this object, or the transaction would linger."""
        with self._memo_locks.setdefault(build, threading.Lock()):
            if build not in self._memos:
                self._memos[build] = build(self)
        result: T = self._memos[build]
        return result

    @cached_property
    def files(self) -> dict[str, File]:
        rows = self.rows("SELECT path, language, role, lines, doc, digest FROM files ORDER BY path")
        return {row[0]: File._make(row) for row in rows}

    @cached_property
    def skipped(self) -> dict[str, str]:
        return dict(self.rows("SELECT path, skip FROM entries WHERE skip != '' ORDER BY path"))

    @cached_property
    def totals(self) -> tuple[int, int, int]:
        """Chunks, chunks that get a vector, and terms."""
        ((chunks, passages, terms),) = self.rows("SELECT total(chunks), total(passages), total(terms) FROM files")
        return int(chunks), int(passages), int(terms)

    def content(self, path: str, column: str) -> str:
        rows = self.rows(f"SELECT {column} FROM contents JOIN files ON id = file_id WHERE path = ?", path)
        if not rows:
            raise sqlite3.DatabaseError(f"the index lists {path} but lacks its content")
        return str(rows[0][0])

    def symbols(self, condition: str, *arguments: object) -> list[tuple[str, Symbol]]:
        rows = self.rows(
            f"SELECT files.path, {_SYMBOL_COLUMNS} FROM symbols JOIN files ON files.id = file_id "
            f"WHERE {condition} ORDER BY files.path, position",
            *arguments,
        )
        return [(row[0], Symbol._make(row[1:])) for row in rows]

    def symbols_folding_to(self, folded_names: Sequence[str]) -> list[tuple[str, Symbol, str]]:
        """With each one's path and `name_text`."""
        rows = self.rows(
            f"SELECT files.path, name_text, {_SYMBOL_COLUMNS} FROM symbols JOIN files ON files.id = file_id "
            "WHERE folded_name IN (SELECT value FROM json_each(?))",
            json.dumps(folded_names),
        )
        return [(row[0], Symbol._make(row[2:]), row[1]) for row in rows]

    def chunks(self, condition: str, *arguments: object) -> list[Chunk]:
        return list(map(Chunk._make, self.rows(f"{_CHUNKS} WHERE {condition}", *arguments)))

    def chunks_with_ids(self, ids: Iterable[int]) -> list[Chunk]:
        return self.chunks("chunks.id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))

    def chunks_with_keys(self, keys: Sequence[str]) -> list[Chunk]:
        ids = "SELECT chunk_id FROM passages WHERE key IN (SELECT value FROM json_each(?))"
        return self.chunks(f"chunks.id IN ({ids})", json.dumps(list(keys)))
