"""The second look at what surrounds each candidate: its file, its neighbours, and the tests and docs that name it."""

import functools
import heapq
import math
import posixpath
from collections import defaultdict
from collections.abc import Collection

from repomap.index.terms import WORD, parts, stem, whole
from repomap.search.candidates import Candidate
from repomap.search.question import Question
from repomap.search.statistics import FileWords, Statistics

_NAMED_BY_FOLDER = frozenset({"__init__", "index", "mod", "init"})
_TYPICAL_FILE_TERMS = 300
_NEARBY_LINES = 15
_BRIDGES = 5


def measure_surroundings(candidates: Collection[Candidate], question: Question, statistics: Statistics) -> None:
    by_file = defaultdict(list)
    for candidate in candidates:
        by_file[candidate.chunk.path].append(candidate)
    _measure_files(by_file, question, statistics)
    _measure_neighbours(by_file)
    _measure_bridges(candidates, question)


def _measure_files(by_file: dict[str, list[Candidate]], question: Question, statistics: Statistics) -> None:
    terms = [term for term in question.terms if statistics.frequency[term]]
    total = sum(statistics.weight[term] for term in terms) or 1.0
    asked = frozenset((*question.terms, *question.compounds))
    # Counting over all tests and docs is slow in a large project, so their best chunk speaks for the file.
    counted = {path for path, found in by_file.items() if any(c.chunk.role == "code" for c in found)}
    files = statistics.files(counted)
    for path, found in by_file.items():
        file = files.get(path)
        shared = {
            "file name": _file_name(path, asked),
            "file words": _file_words(file, terms, statistics) / total
            if file
            else max(candidate.signals["words"] for candidate in found) / 2,
            "file size": math.log(1 + (file.terms if file else _TYPICAL_FILE_TERMS)) / 8,
            "depth": path.count("/") / 4,
        }
        for candidate in found:
            candidate.signals.update(shared)


def _measure_neighbours(by_file: dict[str, list[Candidate]]) -> None:
    """One chunk can be close in meaning by chance; two side by side seldom are."""
    for found in by_file.values():
        close = sorted(((c.signals["meaning"], c.chunk) for c in found if c.signals["meaning"] > 0), reverse=True)
        for candidate in found:
            own = candidate.chunk
            for meaning, other in close:
                gap = max(other.start_line - own.end_line, own.start_line - other.end_line)
                if other is not own and gap < _NEARBY_LINES:
                    candidate.signals["neighbours"] = meaning
                    break


def _measure_bridges(candidates: Collection[Candidate], question: Question) -> None:
    """Tests and docs are written in a user's words, and their titles also hold the code's."""

    def strength(candidate: Candidate) -> float:
        return candidate.signals["meaning"] + 0.6 * candidate.signals["words"]

    # By words alone, a bridge leads astray more often than not.
    prose = [each for each in candidates if each.chunk.role in ("test", "doc") and each.cosine is not None]
    support: dict[str, float] = defaultdict(float)
    for bridge in heapq.nlargest(_BRIDGES, prose, key=lambda candidate: (strength(candidate), candidate.chunk)):
        for term in _titles(bridge)[0] | _titles(bridge)[1]:
            support[term] += max(0, strength(bridge)) / 3
    if not support:
        return
    asked = set(question.terms)

    def supported(terms: frozenset[str]) -> float:
        return math.fsum([support[term] for term in terms if term in support]) / (1 + len(terms))

    for candidate in candidates:
        if candidate.chunk.role == "code":
            name, file = (title - asked for title in _titles(candidate))
            candidate.signals["bridge"] = supported(name) + supported(file)


def _titles(candidate: Candidate) -> tuple[frozenset[str], frozenset[str]]:
    joined, pieces = _name_pieces(candidate.chunk.path)
    return frozenset(candidate.chunk.name_terms.split()), frozenset((joined, *pieces))


def _file_words(file: FileWords, terms: list[str], statistics: Statistics) -> float:
    """BM25 over the file, counting the chunks that hold each term."""
    length = 1.5 * (0.3 + 0.7 * file.chunks / statistics.mean_file_chunks)
    counts = [(statistics.chunks_holding(term, file), statistics.weight[term]) for term in terms]
    return sum([weight * count / (count + length) for count, weight in counts])


def _file_name(path: str, asked: frozenset[str]) -> float:
    """The share of the file's name that the question says, with half credit for an abbreviation such as `auth`."""
    joined, pieces = _name_pieces(path)
    return 1.0 if joined in asked else sum([_credit(piece, asked) for piece in pieces]) / max(1, len(pieces))


@functools.lru_cache(maxsize=1000)
def _credit(piece: str, asked: frozenset[str]) -> float:
    if piece in asked:
        return 1.0
    return 0.5 * any(
        (len(piece) >= 3 and term.startswith(piece)) or (len(term) >= 4 and piece.startswith(term)) for term in asked
    )


@functools.lru_cache(maxsize=20_000)
def _name_pieces(path: str) -> tuple[str, tuple[str, ...]]:
    folder, name = posixpath.split(path)
    name = name.lstrip(".").partition(".")[0]
    name = posixpath.basename(folder) if name in _NAMED_BY_FOLDER else name
    return whole(name), tuple(stem(part) for word in WORD.findall(name) for part in parts(word))
