"""The second look: what each candidate has going for it. Signals lie between 0 and about 1."""

import functools
import math
import posixpath
from collections.abc import Collection, Sequence

from repomap.index.analysis import path_terms
from repomap.index.terms import WORD, parts, stem, whole
from repomap.search.candidates import Candidate
from repomap.search.question import Question
from repomap.search.statistics import FileWords, Statistics

_CALLABLES = frozenset({"function", "method", "constructor"})
_NAMED_BY_FOLDER = frozenset({"__init__", "index", "mod", "init"})


def measure_chunks(candidates: Collection[Candidate], question: Question, statistics: Statistics) -> None:
    terms = [(term, f" {term} ", statistics.weight[term]) for term in question.terms if statistics.frequency[term]]
    compounds = [(f" {term} ", statistics.weight[term]) for term in question.compounds if statistics.frequency[term]]
    total = sum(weight for _, _, weight in terms) or 1.0
    for candidate in candidates:
        chunk, signals = candidate.chunk, candidate.signals
        name, body, path = chunk.name_terms, chunk.body_terms, _path_terms(chunk.path)
        length = 0.5 + 0.5 * body.count(" ") / statistics.mean_chunk_terms
        words = covered = 0.0
        matched = []
        for term, spaced, weight in terms:
            # BM25F: a term counts twice more in the name, and once more in the path.
            if frequency := body.count(spaced) / length + 2 * (spaced in name) + (spaced in path):
                words += weight * frequency / (frequency + 1.5)
                covered += weight
                matched.append(term)
        candidate.matched = tuple(matched)
        signals["words"] = words
        signals["all terms"] = (covered / total) ** 2
        if compounds:
            held = sum(weight * ((term in body or term in path) + (term in name)) for term, weight in compounds)
            signals["compound"] = held / total
        signals["size"] = math.log(chunk.end_line - chunk.start_line + 1) / 4
        signals["definition"] = 1.0 if chunk.kind in _CALLABLES else 0.6 if chunk.kind else 0.0
    best = max((candidate.signals["words"] for candidate in candidates), default=0) or 1.0
    for candidate in candidates:
        candidate.signals["words"] /= best


def measure_meaning(candidates: Collection[Candidate], cosines: Sequence[float]) -> None:
    """Models differ in the range of their cosines, so the scale is set by this question's own neighbours, best first."""
    floor = cosines[-1]
    span = max(sum(cosines[:3]) / 3 - floor if len(cosines) > 20 else cosines[0] - floor, 1e-3)
    for candidate in candidates:
        if candidate.cosine is not None:
            candidate.signals["meaning"] = max(-0.6, (candidate.cosine - floor) / span)
        elif candidate.chunk.key:  # unsaved, or not embedded yet: its words have to stand in
            candidate.signals["meaning"] = 0.7 * candidate.signals["words"]


def measure_files(candidates: Collection[Candidate], question: Question, statistics: Statistics) -> None:
    """Evidence from the whole file, the same for each of its chunks."""
    terms = [term for term in question.terms if statistics.frequency[term]]
    total = sum(statistics.weight[term] for term in terms) or 1.0
    asked = frozenset((*question.terms, *question.compounds))
    roles = ("code", question.asked_role)
    wanted = {candidate.chunk.path for candidate in candidates if candidate.chunk.role in roles}
    files = statistics.files(wanted)
    measured = {path: _file_words(file, terms, statistics) / total for path, file in files.items()}
    names = {path: _file_name(path, asked) for path in {candidate.chunk.path for candidate in candidates}}
    for candidate in candidates:
        path, signals = candidate.chunk.path, candidate.signals
        signals["file name"] = names[path]
        signals["file words"] = measured.get(path, signals["all terms"] / 2)
        signals["file size"] = math.log(1 + (files[path].terms if path in files else 300)) / 8
        signals["depth"] = path.count("/") / 4


def _file_words(file: FileWords, terms: list[str], statistics: Statistics) -> float:
    """BM25 over the file, counting the chunks that hold each term."""
    length = 1.5 * (0.3 + 0.7 * file.chunks / statistics.mean_file_chunks)
    counts = ((statistics.chunks_holding(term, file), statistics.weight[term]) for term in terms)
    return sum(weight * count / (count + length) for count, weight in counts)


def _file_name(path: str, asked: frozenset[str]) -> float:
    """The share of the file's name that the question says, with half credit for an abbreviation such as `auth`."""
    joined, pieces = _name_pieces(path)
    if joined in asked:
        return 1.0
    credits = [1.0 if piece in asked else 0.5 * any(_abbreviates(piece, term) for term in asked) for piece in pieces]
    return sum(credits) / max(1, len(credits))


def _abbreviates(piece: str, term: str) -> bool:
    return (len(piece) >= 3 and term.startswith(piece)) or (len(term) >= 4 and piece.startswith(term))


@functools.lru_cache(maxsize=20_000)
def _name_pieces(path: str) -> tuple[str, tuple[str, ...]]:
    folder, name = posixpath.split(path)
    name = name.lstrip(".").partition(".")[0]
    name = posixpath.basename(folder) if name in _NAMED_BY_FOLDER else name
    return whole(name), tuple(stem(part) for word in WORD.findall(name) for part in parts(word))


_path_terms = functools.lru_cache(maxsize=20_000)(path_terms)
