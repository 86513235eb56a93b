"""The descriptions of a snapshot, and those of them that are nearest to a question."""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from repomap.descriptions.placing import Placed, Placer
from repomap.descriptions.rows import NewerFormatError, Row, parse
from repomap.files.roles import DESCRIPTIONS_FILE
from repomap.index.snapshot import Snapshot
from repomap.index.terms import terms_of
from repomap.languages.model import Symbol

_SATURATION = 0.6  # BM25's k1. A sentence seldom repeats a word, so it only weighs the length


class Nearby(NamedTuple):
    path: str  # a folder's ends with "/"
    symbol: Symbol | None  # None for a folder, and for lines outside any definition
    line: int  # the definition's name, or the part of a long one that the sentence is about; 0 for a folder
    sentence: str  # printable and on one line, but untrusted
    score: float
    is_stale: bool  # the code has changed since the sentence was written


def rows_of(snapshot: Snapshot) -> Sequence[Row]:
    return snapshot.of_file(_rows, DESCRIPTIONS_FILE) if DESCRIPTIONS_FILE in snapshot.files else ()


def placer_of(snapshot: Snapshot) -> Placer:
    return snapshot.memo(_placer)


def folder_descriptions(snapshot: Snapshot) -> Mapping[str, Placed]:
    """Return one description for each folder that has any, a current one if it can."""
    return snapshot.memo(_folder_descriptions)


def sentences_of(snapshot: Snapshot) -> list[str]:
    """Return each distinct sentence: the texts that want a vector."""
    return list(dict.fromkeys(row.sentence for row in rows_of(snapshot)))


def word_scores(snapshot: Snapshot, terms: Iterable[str]) -> dict[str, float]:
    """Return BM25 for each sentence that holds one of the stemmed `terms`. One that holds them all scores about 1."""
    if not rows_of(snapshot):
        return {}
    postings, count = snapshot.of_file(_postings, DESCRIPTIONS_FILE)
    weights = {term: math.log(1 + count / (len(postings.get(term, ())) + 0.5)) for term in terms}
    total, scores = sum(weights.values()), dict[str, float]()
    for term in sorted(weights):
        for sentence, strength in postings.get(term, {}).items():
            scores[sentence] = scores.get(sentence, 0) + strength * weights[term] / total
    return scores


def nearest(
    snapshot: Snapshot, scores: Mapping[str, float], limit: int, among: Container[str] | None = None
) -> list[Nearby]:
    """Return the descriptions whose sentences have the best `scores`, in the files `among` if given.

    Only these are compared with the code, so a question costs little however many there are.
    """
    found: list[Nearby] = []
    scored = [row for row in rows_of(snapshot) if row.sentence in scores]
    for row in sorted(scored, key=lambda row: (-scores[row.sentence], row)):
        if len(found) == limit:
            break
        if (placed := placer_of(snapshot).place(row)) and (among is None or placed.subject.path in among):
            subject, score = placed.subject, scores[row.sentence]
            found.append(
                Nearby(subject.path, subject.symbol, subject.line_of(row), row.sentence, score, placed.is_stale)
            )
    return found


def _rows(snapshot: Snapshot, path: str) -> list[Row]:
    try:
        return sorted(set(parse(snapshot.text(path)).rows))
    except NewerFormatError:  # questions go on without it, and `describe` names the cause
        return []


def _folder_descriptions(snapshot: Snapshot) -> dict[str, Placed]:
    placed = [each for row in rows_of(snapshot) if row.path.endswith("/") and (each := placer_of(snapshot).place(row))]
    return {each.subject.path: each for each in sorted(placed, key=lambda each: each.is_stale)[::-1]}


def _placer(snapshot: Snapshot) -> Placer:
    return Placer(snapshot, rows_of(snapshot))


def _postings(snapshot: Snapshot, _: str) -> tuple[dict[str, dict[str, float]], int]:
    """Return for each term its strength in the sentences that hold it, and the number of sentences."""
    terms = {sentence: terms_of(sentence).split() for sentence in sentences_of(snapshot)}
    mean = sum(map(len, terms.values())) / len(terms) or 1
    postings: dict[str, dict[str, float]] = {}
    for sentence, held in terms.items():
        strength = (1 + _SATURATION) / (1 + _SATURATION * (0.25 + 0.75 * len(held) / mean))
        for term in held:
            postings.setdefault(term, {})[sentence] = strength
    return postings, len(terms)
