"""The index's terms: how common each is, and which chunks and files of implementation hold it."""

import json
import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from repomap.index.analysis import Chunk
from repomap.index.database import FIRST_OTHER_CHUNK
from repomap.index.snapshot import Snapshot
from repomap.index.stored import Stored

_CACHED_TERMS = 4000
_IN_PATHS = (
    "SELECT chunks.id FROM chunks JOIN files ON files.id = file_id WHERE path IN (SELECT value FROM json_each(?))"
)


class FileSize(NamedTuple):
    chunks: int
    terms: int


class Postings(NamedTuple):
    """Where in the implementation a term occurs."""

    chunks: list[int]
    files: Counter[str]  # the number of such chunks in each


class _Layout(NamedTuple):
    sizes: dict[str, FileSize]
    path_of_code_chunk: dict[int, str]


class WordIndex:
    """Counts are those of the stored files. Unsaved buffers only add the terms that no stored file holds."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._stored = stored = snapshot.stored
        self._unsaved = snapshot.unsaved_chunks()
        self._frequencies = stored.memo(_new_frequencies)
        self._postings = stored.memo(_new_postings)
        self.sizes, self.path_of_code_chunk = stored.memo(_layout)
        if unsaved := [buffer for path, buffer in snapshot.buffers.items() if buffer and path not in self.sizes]:
            self.sizes = self.sizes | {buffer.file.path: _size_of(buffer.chunks) for buffer in unsaved}
        self.chunks, _, all_terms = stored.totals
        self.mean_chunk_terms = max(1.0, all_terms / max(1, self.chunks))
        self.highest_rarity = math.log(2 * self.chunks + 2)  # of a term that no chunk holds
        self.mean_file_chunks = max(1.0, self.chunks / max(1, len(self.sizes)))

    def load(self, terms: Iterable[str], *, with_postings: bool = False) -> None:
        """Look many terms up in one statement. Each statement lets a busy thread take the GIL for a while."""
        for cache in (self._frequencies, self._postings):
            if len(cache) > _CACHED_TERMS:
                cache.clear()
        wanted = set(terms)
        if missing := wanted - self._frequencies.keys():
            self._frequencies.update(self._for_each(missing, "SELECT doc FROM vocabulary WHERE term = value"))
        if with_postings and (missing := wanted - self._postings.keys()):
            holders = f"words WHERE words MATCH '\"' || value || '\"' AND rowid < {FIRST_OTHER_CHUNK}"
            for term, ids in self._for_each(missing, f"SELECT json_group_array(rowid) FROM {holders}").items():
                self._postings[term] = Postings(ids, Counter(map(self.path_of_code_chunk.__getitem__, ids)))

    def frequency(self, term: str) -> int:
        """Return how many chunks hold `term`."""
        while (count := self._frequencies.get(term, -1)) == -1:  # again, if another thread has emptied the cache
            self.load([term])
        return count or sum(f" {term} " in chunk.body_terms for chunk in self._unsaved)

    def rarity(self, term: str) -> float:
        """Return BM25's inverse document frequency."""
        count = self.frequency(term)
        return math.log(1 + (max(0, self.chunks - count) + 0.5) / (count + 0.5))

    def postings(self, term: str) -> Postings:
        while (found := self._postings.get(term)) is None:
            self.load([term], with_postings=True)
        return found

    def code_files(self, term: str) -> Mapping[str, int]:
        """Return the number of chunks that hold `term` in each file of implementation, unsaved ones too."""
        saved = self.postings(term).files
        unsaved = Counter(each.path for each in self._unsaved if each.role == "code" and f" {term} " in each.body_terms)
        return saved | unsaved if unsaved else saved

    def best_chunks(
        self, terms: Sequence[str], limit: int, *, in_code: bool, paths: Collection[str] | None
    ) -> list[int]:
        """Return the ids of the best chunks by BM25, in the implementation or outside it."""
        if not terms:
            return []
        narrowing = [] if paths is None else [json.dumps(list(paths))]
        rows = self._stored.rows(
            f"SELECT rowid FROM words WHERE words MATCH ? AND rowid {'<' if in_code else '>='} ? "
            f"{'AND +rowid IN (' + _IN_PATHS + ')' if narrowing else ''} "
            "ORDER BY bm25(words, 3, 2, 1) LIMIT ?",
            " OR ".join(f'"{term}"' for term in terms),
            FIRST_OTHER_CHUNK,
            *narrowing,
            limit,
        )
        return [chunk_id for (chunk_id,) in rows]

    def code_with_phrase(self, terms: Sequence[str], limit: int) -> list[Chunk]:
        """Return chunks of implementation that hold `terms` side by side."""
        holders = "SELECT rowid FROM words WHERE words MATCH ? AND rowid < ? LIMIT ?"
        return self._stored.chunks(f"chunks.id IN ({holders})", f'body : "{" ".join(terms)}"', FIRST_OTHER_CHUNK, limit)

    def chunks_with_ids(self, ids: Iterable[int]) -> list[Chunk]:
        return self._stored.chunks_with_ids(ids)

    def vector_keys_in(self, paths: Collection[str]) -> list[str]:
        rows = self._stored.rows(f"SELECT key FROM passages WHERE chunk_id IN ({_IN_PATHS})", json.dumps(list(paths)))
        return sorted({key for (key,) in rows})

    def _for_each(self, terms: Iterable[str], query: str) -> dict[str, Any]:
        """Return the result of `query`, a number or JSON, with each term as `value`."""
        sql = f"SELECT json_group_object(value, json(({query}))) FROM json_each(?)"
        return dict(json.loads(self._stored.rows(sql, json.dumps(list(terms)))[0][0]))


def _layout(stored: Stored) -> _Layout:
    layout = _Layout({}, {})
    for path, first, chunks, terms in stored.rows("SELECT path, first_chunk, chunks, terms FROM files"):
        layout.sizes[path] = FileSize(chunks, terms)
        if first < FIRST_OTHER_CHUNK:  # a file's chunks have consecutive ids
            layout.path_of_code_chunk.update(dict.fromkeys(range(first, first + chunks), path))
    return layout


def _size_of(chunks: Sequence[Chunk]) -> FileSize:
    return FileSize(len(chunks), sum(len(chunk.body_terms.split()) for chunk in chunks))


def _new_frequencies(_: Stored) -> dict[str, int | None]:
    return {}


def _new_postings(_: Stored) -> dict[str, Postings]:
    return {}
