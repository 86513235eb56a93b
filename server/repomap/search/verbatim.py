"""Find text that stands in the code as it is, but not as a whole message: in a template, or as part of a longer one."""

import itertools
import re
from collections.abc import Iterator, Sequence

from repomap.index.snapshot import Snapshot
from repomap.index.terms import WORD, terms_of
from repomap.index.word_index import WordIndex
from repomap.search.messages import CLAUSE_END, MessageSource
from repomap.search.places import CitedLine

FEWEST_WORDS = 5

_MOST_WORDS = 12
_MOST_CLAUSES = 5
_MOST_PLACES = 3  # more, and it is a turn of phrase
_QUESTION = re.compile(r"\s*(?:where|how|what|why|which|who|when)\b", re.IGNORECASE)


def verbatim_sources(snapshot: Snapshot, words: WordIndex, lines: Sequence[str]) -> list[MessageSource]:
    """Return the first few clauses of `lines` that the implementation holds word for word."""
    sources = []
    for line, clause in itertools.islice(_clauses(lines), _MOST_CLAUSES):
        terms = terms_of(" ".join(clause)).split()
        chunks = words.code_with_phrase(terms, _MOST_PLACES + 1)
        strength = len(clause) / _MOST_WORDS
        places = [
            CitedLine(chunk.path, chunk.start_line + _line_with(terms, text), "shows this text", strength)
            for chunk in sorted(chunks)
            if chunk.path not in snapshot.buffers
            for text in [snapshot.lines(chunk.path)[chunk.start_line - 1 : chunk.end_line]]
        ]
        if places and len(chunks) <= _MOST_PLACES:
            sources.append(MessageSource(tuple(places), len(clause), 1.0, False, line))
    return sources


def _clauses(lines: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    for line in lines:
        for clause in CLAUSE_END.split(line):
            if len(said := WORD.findall(clause)) >= FEWEST_WORDS and not _QUESTION.match(clause):
                yield line, said[:_MOST_WORDS]


def _line_with(terms: Sequence[str], lines: Sequence[str]) -> int:
    """Return the position of the line on which a run of terms starts."""
    pieces = [terms_of(line)[1:] for line in lines]
    start = f" {''.join(pieces)}".find(f" {' '.join(terms)} ")
    return sum(end <= start for end in itertools.accumulate(map(len, pieces)))
