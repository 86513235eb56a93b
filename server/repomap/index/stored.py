"""One committed state of the index file, which stays the same while writers go on."""

import bisect
import json
import sqlite3
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from repomap.base.cancellation import check_cancelled
from repomap.base.memo import Memoizing
from repomap.files.reading import ListedFile
from repomap.index import database
from repomap.index.analysis import Chunk, File
from repomap.languages.model import Symbol

_SYMBOL_COLUMNS = ", ".join(f"symbols.{column}" for column in Symbol._fields)
_CHUNKS = (
    "SELECT files.path, start_line, end_line, symbol, name_terms, body_terms, coalesce(key, ''), chunks.role, kind "
    "FROM chunks JOIN files ON files.id = chunks.file_id LEFT JOIN passages ON chunk_id = chunks.id"
)


class Stored(Memoizing):
    """A read transaction, open for as long as it is referenced. Safe to share between threads.

    A memo must not refer to this object, or the transaction would linger.
    """

    def __init__(self, file: Path) -> None:
        super().__init__()
        self.file = file
        self._lock = threading.Lock()
        self._connection = database.connect(file)
        self._connection.execute("PRAGMA cache_size = -24000")
        self._connection.execute("BEGIN")
        self.generation = database.read_meta(self._connection, "generation")
        self.is_partial = bool(database.read_meta(self._connection, "partial"))
        self.is_resolved = database.read_meta(self._connection, "resolved") == self.generation  # its graph is current
        self.lacks_late_rows = database.lacks_late_rows(self._connection)

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self.close()

    def close(self) -> None:
        self._connection.close()

    def rows(self, sql: str, *arguments: object) -> list[Any]:
        check_cancelled()
        with self._lock:
            return self._connection.execute(sql, arguments).fetchall()

    @property
    def files(self) -> dict[str, File]:
        return self.memo(Stored._files)

    @property
    def skipped(self) -> dict[str, str]:
        return self.memo(Stored._skipped)

    @property
    def totals(self) -> tuple[int, int, int]:
        """The numbers of chunks, of chunks that get a vector, and of terms."""
        return self.memo(Stored._totals)

    def _files(self) -> dict[str, File]:
        rows = self.rows("SELECT path, language, role, lines, doc, digest FROM files ORDER BY path")
        return {row[0]: File._make(row) for row in rows}

    def _skipped(self) -> dict[str, str]:
        return dict(self.rows("SELECT path, skip FROM entries WHERE skip != '' ORDER BY path"))

    def _totals(self) -> tuple[int, int, int]:
        query = "SELECT total(chunks), total(coalesce(passages, chunks)), total(terms) FROM files"
        ((chunks, passages, terms),) = self.rows(query)
        return int(chunks), int(passages), int(terms)

    def without_late_rows(self) -> list[File]:
        """Return the files whose passages and translations are still to be added."""
        return [self.files[path] for (path,) in self.rows("SELECT path FROM files WHERE passages IS NULL ORDER BY id")]

    def candidate(self, path: str) -> ListedFile:
        """Return a path with the treatment that the settings gave it, to read it again in the same way."""
        rows = self.rows("SELECT treatment FROM entries WHERE path = ?", path)
        return ListedFile.with_treatment(path, rows[0][0] if rows else 0)

    def stamps(self) -> dict[str, str]:
        return dict(self.rows("SELECT path, stamp FROM entries"))

    def unparsed(self) -> dict[str, str]:
        """Return the files that could not be parsed, each with the reason."""
        return dict(self.rows("SELECT path, problem FROM files WHERE problem != '' ORDER BY path"))

    def warnings(self) -> dict[str, str]:
        """Return the files that may have been misread, each with the cause. Mere syntax errors come last."""
        rows = self.rows(
            "SELECT path, entries.warning, files.warning FROM files JOIN entries USING (path) "
            "WHERE entries.warning != '' OR files.warning != '' ORDER BY language != '', entries.warning = '', path"
        )
        return {path: "; ".join(filter(None, causes)) for path, *causes in rows}

    def masked(self) -> dict[str, int]:
        """Return the files in which credentials are masked, each with their number. Those with most come first."""
        return dict(self.rows("SELECT path, masked FROM entries WHERE masked ORDER BY masked DESC, path"))

    def malformed_manifests(self) -> tuple[str, ...]:
        """Return "path, line N: cause" for each manifest that reads as empty, but for those among tests' data."""
        return self.memo(Stored._malformed_manifests)

    def _malformed_manifests(self) -> tuple[str, ...]:
        query = "SELECT path, warning FROM files WHERE warning != '' AND language = '' AND role != 'data' ORDER BY path"
        found = ((path, warning) for path, warning in self.rows(query) if not path.endswith((".yml", ".yaml")))
        return tuple(f"{path}, {warning}" for path, warning in found)  # a workflow resolves no import

    def symbol_counts(self) -> dict[str, int]:
        """Return the number of symbols of each kind, the commonest first."""
        return dict(self.rows("SELECT kind, count(*) FROM symbols GROUP BY kind ORDER BY 2 DESC, 1"))

    def digest_at(self, path: str, stamp: str) -> str | None:
        """Return the file's digest, if it was indexed with this stamp."""
        rows = self.rows("SELECT digest FROM entries JOIN files USING (path) WHERE path = ? AND stamp = ?", path, stamp)
        return rows[0][0] if rows else None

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

    def symbol_names(self, paths: Iterable[str] | None = None) -> list[str]:
        """Return the names that all files define, or those at `paths`."""
        if paths is None:
            rows = self.rows("SELECT name FROM symbols GROUP BY folded_name, name")
        else:
            files = "SELECT id FROM files WHERE path IN (SELECT value FROM json_each(?))"
            rows = self.rows(f"SELECT name FROM symbols WHERE file_id IN ({files})", json.dumps(list(paths)))
        return [name for (name,) in rows]

    def symbols_of(self, path: str) -> tuple[Symbol, ...]:
        in_file = "file_id = (SELECT id FROM files WHERE path = ?) ORDER BY position"
        return tuple(map(Symbol._make, self.rows(f"SELECT {_SYMBOL_COLUMNS} FROM symbols WHERE {in_file}", path)))

    def symbols_folding_to(self, folded_names: Sequence[str]) -> list[tuple[str, Symbol, str]]:
        """Return the symbols with these folded names, each with its path and `name_text`."""
        rows = self.rows(
            f"SELECT files.path, name_text, {_SYMBOL_COLUMNS} FROM symbols JOIN files ON files.id = file_id "
            "WHERE folded_name IN (SELECT value FROM json_each(?))",
            json.dumps(folded_names),
        )
        return [(row[0], Symbol._make(row[2:]), row[1]) for row in rows]

    def chunks(self, condition: str, *arguments: object) -> list[Chunk]:
        return list(map(Chunk._make, self.rows(f"{_CHUNKS} WHERE {condition}", *arguments)))

    def files_matching(self, query: str) -> set[str]:
        """Return the files with a chunk that matches an FTS5 query."""
        ((ids,),) = self.rows("SELECT json_group_array(rowid) FROM words WHERE words MATCH ?", query)
        first_ids, paths = self.memo(Stored._first_chunks)  # a join with the wide rows of chunks takes six times longer
        return {paths[bisect.bisect(first_ids, each) - 1] for each in json.loads(ids)}

    def _first_chunks(self) -> tuple[list[int], list[str]]:
        """Return the id of each file's first chunk, in order, and the paths. A file's chunks have consecutive ids."""
        rows = self.rows("SELECT first_chunk, path FROM files WHERE chunks ORDER BY first_chunk")
        return [first for first, _ in rows], [path for _, path in rows]

    def chunks_with_ids(self, ids: Iterable[int]) -> list[Chunk]:
        return self.chunks("chunks.id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))

    def chunks_with_keys(self, keys: Sequence[str]) -> list[Chunk]:
        ids = "SELECT chunk_id FROM passages WHERE key IN (SELECT value FROM json_each(?))"
        return self.chunks(f"chunks.id IN ({ids})", json.dumps(list(keys)))
