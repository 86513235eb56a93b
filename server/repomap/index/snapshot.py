"""The workspace at one moment: the stored index, with an editor's unsaved buffers laid over it."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from repomap.base.memo import Memoizing
from repomap.base.wire import Location
from repomap.files.text import split_lines
from repomap.index.analysis import Analysis, Chunk, File
from repomap.index.file_cache import FileCache
from repomap.index.stored import Stored
from repomap.index.terms import WORD, fold, terms_of
from repomap.languages.messages import Message
from repomap.languages.model import Symbol

T = TypeVar("T")
Key = TypeVarTuple("Key")


class Snapshot(Memoizing):
    """What every reader works from. It never changes, never touches the workspace, and is safe to share."""

    def __init__(self, stored: Stored, buffers: Mapping[str, Analysis | None], cache: FileCache | None = None) -> None:
        """Lay `buffers` over `stored`. One that is None hides its file, since what the editor holds is skipped."""
        super().__init__()
        self.stored = stored
        self.buffers = buffers
        self._cache = cache or FileCache()
        self._files: Mapping[str, File] | None = None
        self._by_file: dict[str, dict[object, Any]] = {}

    def with_files(self, extra: Mapping[str, Analysis | None]) -> AbstractContextManager["Snapshot"]:
        """Yield a snapshot in which the `extra` files are laid over this one, as buffers are."""
        return self._with_buffers({**self.buffers, **extra}) if extra else nullcontext(self)

    def saved_only(self, *, without: str | None) -> AbstractContextManager["Snapshot"]:
        """Yield a snapshot that has no buffers, and lacks the file `without`."""
        hidden = {without: None} if without and without in self.stored.files else {}
        return self._with_buffers(hidden) if hidden or self.buffers else nullcontext(self)

    @contextmanager
    def _with_buffers(self, buffers: Mapping[str, Analysis | None]) -> Iterator["Snapshot"]:
        overlaid = Snapshot(self.stored, buffers, self._cache)
        try:
            yield overlaid
        finally:
            overlaid.forget()

    def of_file(self, build: Callable[["Snapshot", str], T], path: str) -> T:
        """Return `build(self, path)`, which later snapshots share until that file changes.

        Threads that ask at once may each build it.
        """
        if (values := self._by_file.get(path)) is None:
            values = self._by_file[path] = self._cache.values_of(self.files[path])
        if build not in values:
            values[build] = build(self, path)
        value: T = values[build]
        return value

    @property
    def files(self) -> Mapping[str, File]:
        """Every indexed file, in order of path."""
        if self._files is None:  # read so often that the call of `memo` would show
            self._files = self.memo(Snapshot._overlaid_files)
        return self._files

    def _overlaid_files(self) -> Mapping[str, File]:
        if not self.buffers:
            return self.stored.files
        files = self.stored.files | {buffer.file.path: buffer.file for buffer in self._unsaved()}
        is_in_order = len(files) == len(self.stored.files)
        for path in (path for path, buffer in self.buffers.items() if buffer is None):
            files.pop(path, None)
        return files if is_in_order else dict(sorted(files.items()))

    @property
    def skipped(self) -> Mapping[str, str]:
        """Why each other path is left out. A folder's path ends with "/"."""
        return self.stored.skipped

    def text(self, path: str) -> str:
        buffer = self.buffers.get(path)
        return buffer.text if buffer else self.stored.content(path, "text")

    def lines(self, path: str) -> Sequence[str]:
        return self._cache.lines_of(self.files[path], lambda: split_lines(self.text(path)))

    def facts(self, path: str) -> str:
        """Return what the parser left for the import resolver."""
        buffer = self.buffers.get(path)
        return buffer.parsed.facts if buffer else self.stored.content(path, "facts")

    def location(self, path: str, line: int, column: int = 0, length: int = 0) -> Location:
        return Location(path, line, column, length, self.lines(path)[line - 1])

    def symbol_location(self, path: str, symbol: Symbol, name_text: str = "") -> Location:
        """Return where a symbol's name stands. With its stored `name_text`, the file's text is not read."""
        text = name_text or self.lines(path)[symbol.name_line - 1]
        length = len(symbol.name) if text.startswith(symbol.name, symbol.name_column) else 0
        return Location(path, symbol.name_line, symbol.name_column, length, text)

    def symbols(self, path: str) -> Sequence[Symbol]:
        """Return a file's symbols in source order. `Symbol.parent` and `Chunk.symbol` index this list."""
        if buffer := self.buffers.get(path):
            return buffer.parsed.symbols
        return self.stored.symbols_of(path)

    def symbol_of(self, chunk: Chunk) -> Symbol | None:
        if chunk.symbol < 0:
            return None
        if buffer := self.buffers.get(chunk.path):
            return buffer.parsed.symbols[chunk.symbol]
        return self.stored.symbols("files.path = ? AND position = ?", chunk.path, chunk.symbol)[0][1]

    def symbols_named(self, name: str) -> list[tuple[str, Symbol]]:
        """Return the symbols with this name, ignoring case and underscores, each with its path."""
        folded = fold(name)
        return self._overlaid(self.stored.symbols("folded_name = ?", folded), lambda s: fold(s.name) == folded)

    def definitions_named(self, name: str) -> list[tuple[str, str, str]]:
        """Return the path, qualified name and kind of each symbol with exactly this name, in order of place."""
        rows = self.stored.rows(
            "SELECT path, qualified_name, kind FROM symbols JOIN files ON files.id = file_id "
            "WHERE folded_name = ? AND name = ? ORDER BY path, position",
            fold(name),
            name,
        )
        if not self.buffers:
            return rows
        rows = [row for row in rows if row[0] not in self.buffers]
        return sorted([*rows, *self.memo(Snapshot._unsaved_definitions).get(name, ())], key=lambda row: row[0])

    def _unsaved_definitions(self) -> dict[str, list[tuple[str, str, str]]]:
        by_name: dict[str, list[tuple[str, str, str]]] = {}
        for buffer in self._unsaved():
            for symbol in buffer.parsed.symbols:
                by_name.setdefault(symbol.name, []).append((buffer.file.path, symbol.qualified_name, symbol.kind))
        return by_name

    def symbol_names(self, *, qualified: bool) -> set[str]:
        """Return the names, or the qualified names, of all definitions in code."""
        column = "qualified_name" if qualified else "name"
        rows = self.stored.rows(f"SELECT DISTINCT {column} FROM symbols WHERE kind NOT IN ('section', 'test')")
        unsaved = (getattr(symbol, column) for buffer in self._unsaved() for symbol in buffer.parsed.symbols)
        return {*(name for (name,) in rows), *unsaved}

    def rare_definitions(self, names: Collection[str], most: int) -> list[tuple[str, Symbol]]:
        """Return the implementation's definitions of `names`, less the names that it defines more than `most` times."""
        wanted = frozenset(names)
        found = self.stored.symbols(
            "role = 'code' AND (folded_name, name) IN (SELECT folded_name, name FROM symbols "
            "JOIN files ON id = file_id WHERE folded_name IN (SELECT value FROM json_each(?)) AND role = 'code' "
            "GROUP BY 1, 2 HAVING count(*) <= ?)",
            json.dumps(list(set(map(fold, wanted)))),
            most,
        )
        found = self._overlaid([entry for entry in found if entry[1].name in wanted], lambda s: s.name in wanted)
        return [(path, symbol) for path, symbol in found if self.files[path].role == "code"]

    def messages_anchored(self, anchors: Set[int]) -> list[tuple[str, Message]]:
        """Return the messages that have one of these anchors, each with its path, in order of place."""
        rows = self.stored.rows(
            "SELECT path, line, text, key FROM messages JOIN files ON files.id = file_id "
            "WHERE anchor IN (SELECT value FROM json_each(?))",
            json.dumps(list(anchors)),
        )
        found = [(path, Message(*rest)) for path, *rest in rows if path not in self.buffers]
        found += [
            (b.file.path, message) for b in self._unsaved() for anchor, message in b.messages if anchor in anchors
        ]
        return sorted(found)

    def chunks(self, path: str) -> Sequence[Chunk]:
        buffer = self.buffers.get(path)
        return buffer.chunks if buffer else self.stored.chunks("files.path = ? ORDER BY start_line", path)

    def chunk_at(self, path: str, line: int) -> Chunk | None:
        buffer = self.buffers.get(path)
        condition = "files.path = ? AND start_line <= ? ORDER BY start_line DESC LIMIT 1"
        chunks = buffer.chunks if buffer else self.stored.chunks(condition, path, line)
        return next((chunk for chunk in chunks if chunk.start_line <= line <= chunk.end_line), None)

    def chunk_near(self, path: str, line: int) -> Chunk | None:
        """Return the chunk that holds a line, or for a blank line between two the nearest."""
        return self.chunk_at(path, line) or min(
            self.chunks(path), key=lambda chunk: max(chunk.start_line - line, line - chunk.end_line), default=None
        )

    def unsaved_chunks(self) -> list[Chunk]:
        return [chunk for buffer in self._unsaved() for chunk in buffer.chunks]

    def chunks_mentioning(self, text: str, limit: int = -1) -> list[Chunk]:
        """Return chunks that may hold the words of `text`, such as an identifier; check them against their lines.

        Under a `limit`, implementation comes first.
        """
        terms = _most_telling_terms(text)
        if not terms:
            return []
        found = self.stored.chunks(
            "chunks.id IN (SELECT rowid FROM words WHERE words MATCH ?) "
            "ORDER BY chunks.role != 'code', files.path, start_line LIMIT ?",
            _in_body(terms),
            limit,
        )
        unsaved = [c for c in self.unsaved_chunks() if all(f" {term} " in c.body_terms for term in terms)]
        return unsaved + [chunk for chunk in found if chunk.path not in self.buffers]

    def files_mentioning(self, text: str) -> list[str]:
        """Return the files that may hold the words of `text`, in order of path."""
        terms = _most_telling_terms(text)
        if not terms:
            return []
        unsaved = {c.path for c in self.unsaved_chunks() if all(f" {term} " in c.body_terms for term in terms)}
        return sorted(unsaved | (self.stored.files_matching(_in_body(terms)) - self.buffers.keys()))

    def files_with_identifier(self, name: str) -> list[str]:
        """Return the files that may hold an identifier, in order of path."""
        saved = self.stored.memo(_files_with_identifier, name)
        if not self.buffers:
            return saved
        unsaved = [buffer.file.path for buffer in self._unsaved() if name in buffer.text]
        return sorted([*unsaved, *(path for path in saved if path not in self.buffers)])

    def files_containing(self, text: str) -> list[str]:
        """Return the files that may hold `text`, even inside a word, implementation first. It reads them all."""
        # LIKE ignores case in ASCII only, so any other letter matches anything here.
        pieces = re.findall(r"[!-~]+", text) if WORD.search(text) else text.split()
        like = "%" + re.sub(r"([%_\\])", r"\\\1", max(pieces, key=len, default="")) + "%"
        rows = self.stored.rows(
            r"SELECT path FROM files JOIN contents ON id = file_id WHERE text LIKE ? ESCAPE '\' "
            "ORDER BY role != 'code', path",
            like,
        )
        return [path for path in dict.fromkeys([*self.buffers, *(path for (path,) in rows)]) if path in self.files]

    def _unsaved(self) -> Iterator[Analysis]:
        return (buffer for buffer in self.buffers.values() if buffer)

    def _overlaid(self, found: list[tuple[str, Symbol]], wanted: Callable[[Symbol], bool]) -> list[tuple[str, Symbol]]:
        if not self.buffers:
            return found
        found = [(path, symbol) for path, symbol in found if path not in self.buffers]
        found += [(b.file.path, symbol) for b in self._unsaved() for symbol in b.parsed.symbols if wanted(symbol)]
        return sorted(found, key=lambda entry: entry[0])


def _files_with_identifier(stored: Stored, name: str) -> list[str]:
    if terms := _most_telling_terms(name):
        return sorted(stored.files_matching(_in_body(terms)))
    rows = stored.rows("SELECT path FROM files JOIN contents ON id = file_id WHERE instr(text, ?) ORDER BY path", name)
    return [path for (path,) in rows]


def _most_telling_terms(text: str) -> list[str]:
    """Return one term for each word: its last, which for a compound is the whole of it."""
    return list(dict.fromkeys(terms[-1] for word in WORD.findall(text) if (terms := terms_of(word).split())))


def _in_body(terms: Sequence[str]) -> str:
    return "body : (" + " AND ".join(f'"{term}"' for term in terms) + ")"


def per_file(compute: Callable[[Snapshot, str], T]) -> Callable[[Snapshot, str], T]:
    """Make every call of `compute` go through `Snapshot.of_file`. Its result must rest on that one file alone."""

    @wraps(compute)
    def memoized(snapshot: Snapshot, path: str) -> T:
        return snapshot.of_file(compute, path)

    return memoized


def per_snapshot(compute: Callable[[Snapshot, *Key], T]) -> Callable[[Snapshot, *Key], T]:
    """Make every call of `compute` go through `Snapshot.memo`."""

    @wraps(compute)
    def memoized(snapshot: Snapshot, /, *key: *Key) -> T:
        return snapshot.memo(compute, *key)

    return memoized
