"""Find what each row is about now, after its code was edited, renamed or moved."""

import posixpath
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from repomap.descriptions.rows import Row
from repomap.descriptions.subjects import Subject, folder_subjects, name_of, subject_of
from repomap.index.lookup import skipped_entry
from repomap.index.snapshot import Snapshot
from repomap.index.terms import parts
from repomap.languages.model import Symbol

_MOST_NAMESAKES = 50  # each is read and hashed

_Place = tuple[str, Symbol | None]  # a path, and a definition in it
_Table = dict[str, list[Symbol]]


class Placed(NamedTuple):
    row: Row
    subject: Subject

    @property
    def is_stale(self) -> bool:
        return self.row.code_hash != self.subject.code_hash


class Placer:
    """Places the rows of one file in one snapshot, each when it is first asked for."""

    def __init__(self, snapshot: Snapshot, rows: Sequence[Row]) -> None:
        self._snapshot = snapshot
        self._hashes: dict[tuple[str, str], set[str]] = {}
        self._subjects: dict[tuple[str, str, str], Subject | None] = {}
        for row in rows:
            self._hashes.setdefault((row.path, row.name), set()).add(row.code_hash)

    def place(self, row: Row) -> Placed | None:
        """Return the row with its subject, or None if that is gone."""
        if (key := (row.path, row.name, row.code_hash)) not in self._subjects:
            self._subjects[key] = self._subject(row)
        return Placed(row, subject) if (subject := self._subjects[key]) else None

    def is_gone(self, row: Row) -> bool:
        """Return whether the row's code is known to be gone. That of a skipped or unparsed file may still be there."""
        return not (self.place(row) or skipped_entry(self._snapshot, row.path) or row.path in self._unparsed)

    @cached_property
    def _unparsed(self) -> Container[str]:
        return self._snapshot.stored.unparsed()

    def _subject(self, row: Row) -> Subject | None:
        if in_place := list(self._subjects_at(self._in_place(row))):
            # Of several overloads, a changed one is the one that no other row matches.
            described = self._hashes[row.path, row.name]
            return min(in_place, key=lambda each: (each.code_hash != row.code_hash, each.code_hash in described))
        namesakes = self._undescribed(self._namesakes(row))
        for subject in self._subjects_at([*namesakes[:_MOST_NAMESAKES], *self._undescribed(self._neighbours(row))]):
            if subject.code_hash == row.code_hash:
                return subject
        # Moved and changed at once. Many a file has a `main` or a `save`, so a plain name proves nothing.
        is_telling = len(parts(row.name)) > 1
        likely = [
            (path, symbol)
            for path, symbol in namesakes
            if name_of(symbol) == row.name and (is_telling or _base(path) == _base(row.path))
        ]
        return next(self._subjects_at(likely)) if len(likely) == 1 else None

    def _in_place(self, row: Row) -> list[_Place]:
        if not row.name:
            return [(row.path, None)] * (row.path in self._paths_like(row))
        return self._definitions(row, _by_name, row.name)

    def _namesakes(self, row: Row) -> list[_Place]:
        """Return what has the same name elsewhere: where it may have moved."""
        if not row.name:
            return [(path, None) for path in self._paths_like(row) if _base(path) == _base(row.path)]
        files = self._snapshot.files
        found = self._snapshot.symbols_named(row.name.rpartition(".")[2])
        kin = [(path, symbol) for path, symbol in found if files[path].role != "test"]
        return sorted(kin, key=lambda place: (_base(place[0]) != _base(row.path), name_of(place[1]) != row.name))

    def _neighbours(self, row: Row) -> list[_Place]:
        """Return what stands in the same file or folder: what it may have been renamed to."""
        if row.name:
            return self._definitions(row, _by_hash, row.code_hash)
        return [(path, None) for path in self._paths_like(row) if _parent(path) == _parent(row.path)]

    def _definitions(self, row: Row, table: Callable[[Snapshot, str], _Table], key: str) -> list[_Place]:
        symbols = self._snapshot.of_file(table, row.path).get(key, ()) if row.path in self._snapshot.files else ()
        return [(row.path, symbol) for symbol in symbols]

    def _paths_like(self, row: Row) -> Iterable[str]:
        return folder_subjects(self._snapshot) if row.path.endswith("/") else self._snapshot.files

    def _undescribed(self, places: Iterable[_Place]) -> list[_Place]:
        return [(path, symbol) for path, symbol in places if (path, name_of(symbol)) not in self._hashes]

    def _subjects_at(self, places: Iterable[_Place]) -> Iterator[Subject]:
        for path, symbol in places:
            is_folder = path.endswith("/")
            yield folder_subjects(self._snapshot)[path] if is_folder else subject_of(self._snapshot, path, symbol)


def _by_name(snapshot: Snapshot, path: str) -> _Table:
    return _grouped(snapshot.symbols(path), name_of)


def _by_hash(snapshot: Snapshot, path: str) -> _Table:
    return _grouped(snapshot.symbols(path), lambda symbol: subject_of(snapshot, path, symbol).code_hash)


def _grouped(symbols: Iterable[Symbol], key: Callable[[Symbol], str]) -> _Table:
    table: _Table = {}
    for symbol in symbols:
        table.setdefault(key(symbol), []).append(symbol)
    return table


def _base(path: str) -> str:
    return posixpath.basename(path.removesuffix("/"))


def _parent(path: str) -> str:
    return posixpath.dirname(path.removesuffix("/"))
