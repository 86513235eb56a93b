"""How common each term is in the index: over all chunks, and file by file."""

import bisect
import json
import math
from typing import NamedTuple

from repomap.index.database import FIRST_OTHER_CHUNK
from repomap.index.snapshot import Snapshot
from repomap.index.stored import Stored

_CACHED_TERMS = 2000


class FileWords(NamedTuple):
    first_chunk: int  # a file's chunks have consecutive ids
    chunks: int
    terms: int
    path_terms: str


class Statistics:
    """For one question's terms. Unsaved buffers are too small to matter here, but for words that only they hold."""

    def __init__(self, snapshot: Snapshot, terms: tuple[str, ...]) -> None:
        self._stored = stored = snapshot.stored
        self.chunks, _, all_terms = stored.totals
        self.mean_chunk_terms = max(1.0, all_terms / max(1, self.chunks))
        self.mean_file_chunks = max(1.0, self.chunks / max(1, len(stored.files)))
        self._holders = stored.memo(_new_holders_cache)
        unsaved = snapshot.unsaved_chunks()
        self.frequency = {
            term: self._frequency(term) or sum(f" {term} " in chunk.body_terms for chunk in unsaved) for term in terms
        }
        self.weight = {term: _rarity(count, max(count, self.chunks)) for term, count in self.frequency.items()}

    def code_holding(self, term: str) -> list[int]:
        """The ids of the chunks of implementation that hold `term`, in order."""
        return self._holding(term, True)

    def foreign_share(self, terms: tuple[str, ...]) -> float:
        """How much of the weight of `terms` lies in those that no implementation holds."""
        foreign = sum(self.weight[term] for term in terms if not self.code_holding(term))
        return foreign / (sum(self.weight[term] for term in terms) or 1)

    def files(self, paths: set[str]) -> dict[str, FileWords]:
        rows = self._stored.rows(
            "SELECT path, first_chunk, chunks, terms, path_terms FROM files "
            "WHERE path IN (SELECT value FROM json_each(?))",
            json.dumps(list(paths)),
        )
        return {path: FileWords(*rest) for path, *rest in rows}

    def chunks_holding(self, term: str, file: FileWords) -> int:
        ids = self._holding(term, file.first_chunk < FIRST_OTHER_CHUNK)
        return bisect.bisect_left(ids, file.first_chunk + file.chunks) - bisect.bisect_left(ids, file.first_chunk)

    def _frequency(self, term: str) -> int:
        ((count,),) = self._stored.rows("SELECT total(doc) FROM vocabulary WHERE term = ?", term)
        return int(count)

    def _holding(self, term: str, in_code: bool) -> list[int]:
        ids = self._holders.get((term, in_code))
        if ids is None:
            if len(self._holders) > _CACHED_TERMS:
                self._holders.clear()
            ((listed,),) = self._stored.rows(
                f"SELECT json_group_array(rowid) FROM words WHERE words MATCH ? AND rowid {'<' if in_code else '>='} ?",
                f'"{term}"',
                FIRST_OTHER_CHUNK,
            )
            ids = self._holders[term, in_code] = json.loads(listed)
        return ids


def _new_holders_cache(_: Stored) -> dict[tuple[str, bool], list[int]]:
    return {}


def _rarity(holders: int, total: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))
