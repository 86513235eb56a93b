"""Add the passages and translations that a large first build left out to be searchable by words sooner."""

import itertools
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from repomap.files.text import split_lines
from repomap.index import writing
from repomap.index.analysis import File, cut_to_width, translations_of, with_passages
from repomap.index.database import mark_changed
from repomap.index.parse_pool import run_jobs
from repomap.index.rows import LateRows, message_rows, passage_rows
from repomap.index.stored import Stored

_FILES_PER_JOB = 50
_BYTES_PER_LINE = 10  # of a parse that would take as long


class LateRowsJob(NamedTuple):
    """It reads the files from the index, which the write lock keeps as it is."""

    index_file: Path
    files: list[File]

    @property
    def path(self) -> str:
        return self.files[0].path

    @property
    def size(self) -> int:
        return _BYTES_PER_LINE * sum(file.lines for file in self.files)

    def run(self, root: Path) -> list[LateRows]:
        stored = Stored(self.index_file)
        return [_rows_of(stored, file) for file in self.files]

    def without_parsing(self) -> "LateRowsJob":
        return self


def add_late_rows(database: sqlite3.Connection, file: Path, processes: int, check: Callable[[], None]) -> None:
    """Write them all in one commit, under the write lock. `check` raises to stop the work."""
    files = Stored(file).without_late_rows()
    jobs = [LateRowsJob(file, files[start : start + _FILES_PER_JOB]) for start in range(0, len(files), _FILES_PER_JOB)]
    database.execute("BEGIN IMMEDIATE")
    with closing(run_jobs(file.parent, jobs, cwd=file.parent, processes=processes)) as batches:
        for batch in batches:
            check()
            for rows in itertools.chain.from_iterable(batch):
                writing.store_late(database, rows)
    mark_changed(database)
    database.execute("COMMIT")


def _rows_of(stored: Stored, file: File) -> LateRows:
    path, text = file.path, stored.content(file.path, "text")
    chunks, symbols = stored.chunks("files.path = ? ORDER BY chunks.id", path), stored.symbols_of(path)
    passages = passage_rows(*with_passages(chunks, symbols, cut_to_width(split_lines(text))))
    return LateRows(path, passages, message_rows(translations_of(file, text)))
