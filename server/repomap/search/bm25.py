"""Score a bag of terms against chunks, their names, their files and their files' names."""

import functools
import math
import posixpath
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from repomap.index.analysis import Chunk, path_terms
from repomap.index.terms import WORD, parts, stem, whole
from repomap.index.word_index import WordIndex
from repomap.search.bags import Bag

_SATURATION = 1.5  # BM25's k1
NAMED_BY_FOLDER = frozenset({"__init__", "index", "mod", "init"})

terms_in_path = functools.lru_cache(maxsize=20_000)(lambda path: frozenset(path_terms(path).split()))


class ChunkTerms(NamedTuple):
    name: frozenset[str]
    path: frozenset[str]
    held: frozenset[str]  # in either, or in its text
    length: float  # relative to the mean

    @classmethod
    def of(cls, chunk: Chunk, words: WordIndex) -> "ChunkTerms":
        body, name, path = chunk.body_terms.split(), frozenset(chunk.name_terms.split()), terms_in_path(chunk.path)
        return cls(name, path, name.union(body, path), 0.5 + 0.5 * len(body) / words.mean_chunk_terms)


class Scores(NamedTuple):
    """One value for each chunk."""

    chunk: Sequence[float] = ()  # BM25F, as a share of the bag's weight
    held: Sequence[float] = ()  # the share of the bag's weight that the chunk holds
    name: Sequence[float] = ()  # the share that its name holds
    relative: Sequence[float] = ()  # BM25F, as a share of the best


def chunk_scores(bag: Bag, total: float, chunks: Sequence[Chunk], terms: Sequence[ChunkTerms]) -> Scores:
    """Return how the bag matches each chunk. `total` counts as the bag's weight."""
    wanted = frozenset(bag)
    rows = []
    for chunk, own in zip(chunks, terms, strict=True):
        bm25 = held = name = 0.0
        for term in sorted(wanted & own.held):
            weight, is_in_name = bag[term] / total, term in own.name
            # A term counts twice more in the name, and once more in the path.
            frequency = chunk.body_terms.count(f" {term} ") / own.length + 2 * is_in_name + (term in own.path)
            bm25 += weight * frequency / (frequency + _SATURATION)
            held += weight
            name += weight * is_in_name
        rows.append((bm25, held, name))
    bm25s, helds, names = zip(*rows, strict=True)
    best = max(bm25s) or 1.0
    return Scores(bm25s, helds, names, [value / best for value in bm25s])


def file_scores(bag: Bag, words: WordIndex) -> dict[str, float]:
    """Return BM25 for the files of implementation, as a share of the best. It counts the chunks that hold a term."""
    scores: dict[str, float] = defaultdict(float)
    sizes, per_chunk = words.sizes, 0.7 * _SATURATION / words.mean_file_chunks
    for term, weight in bag.items():
        for path, count in words.code_files(term).items():
            scores[path] += weight * count / (count + 0.3 * _SATURATION + per_chunk * sizes[path].chunks)
    best = max(scores.values(), default=1.0)
    return {path: score / best for path, score in scores.items()}


def as_topics(bag: Bag, words: WordIndex) -> Bag:
    """Weigh each term by how often it recurs within a file. A file's subject does, and a word in passing does not."""
    postings = {term: words.postings(term) for term in bag}
    return {t: bag[t] * math.log((len(found.chunks) + 1.5) / (len(found.files) + 1)) for t, found in postings.items()}


def name_share(path: str, asked: frozenset[str]) -> float:
    """Return the share of the file's name that is among `asked`; an abbreviation such as `auth` counts half."""
    joined, pieces = name_terms(path)
    return 1.0 if joined in asked else sum([_credit(piece, asked) for piece in pieces]) / max(1, len(pieces))


@functools.lru_cache(maxsize=20_000)
def name_terms(path: str) -> tuple[str, tuple[str, ...]]:
    """Return the term for a file's whole name, and those for its parts."""
    folder, name = posixpath.split(path)
    name = name.lstrip(".").partition(".")[0]
    name = posixpath.basename(folder) if name in NAMED_BY_FOLDER else name
    return whole(name), tuple(stem(part) for word in WORD.findall(name) for part in parts(word))


def _credit(piece: str, asked: frozenset[str]) -> float:
    if piece in asked:
        return 1.0
    return 0.5 * (piece in _beginnings(asked) or any(piece[:end] in asked for end in range(4, len(piece))))


@functools.lru_cache(maxsize=32)
def _beginnings(terms: frozenset[str]) -> frozenset[str]:
    return frozenset(term[:end] for term in terms for end in range(3, len(term)))
