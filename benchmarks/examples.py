"""What the fit learns from: for each question or report, the features of its candidates and which of them are right."""

import pickle
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from questions import Span
from repomap.languages.model import CALLABLE_KINDS
from repomap.search import absence, ranking
from repomap.search.features import FEATURES
from repomap.search.measures import Measures

DESCRIBED = "descriptions and "  # starts the mode of an example whose workspace has descriptions


@dataclass
class Example:
    project: str
    source: str  # the name of its set of questions, or of its file of reports
    suite: str  # files, lines, or the name of a file of reports
    category: str
    mode: str  # ends with meaning, words or hints
    text: str
    is_held_out: bool
    situation: dict[str, float]
    features: dict[str, NDArray[np.float16]]
    precedence: NDArray[np.float32]
    files: NDArray[np.int32]  # of each candidate, as a number; candidates are in order of place
    right_files: list[int]  # -1 for one that has no candidate
    right_lines: NDArray[np.bool_]  # a row for each range that is right, and a column for each candidate
    functions: NDArray[np.int32]  # of each candidate, as a number that only the pieces of one function share
    doubts: dict[str, float]  # empty for a paste
    is_ruled: bool  # a rule decides whether it is found

    @property
    def label(self) -> str:
        return f"{self.source}{', held out' * self.is_held_out}, by {self.mode}"

    @property
    def is_described(self) -> bool:
        return self.mode.startswith(DESCRIBED)

    @property
    def is_report(self) -> bool:
        return self.suite not in ("files", "lines")


def example_of(measures: Measures, paths: Iterable[str], ranges: Sequence[Span], **labels: object) -> Example:
    """Return the example in which `paths` are the right files and `ranges` the right lines."""
    numbers = {path: number for number, path in enumerate(measures.paths)}
    spans = [Span(chunk.path, chunk.start_line, chunk.end_line) for chunk in measures.chunks]
    columns = {name: feature(measures) for name, feature in FEATURES.items()}
    rows: dict[object, int] = {}
    owners = [(each.path, each.symbol) if each.kind in CALLABLE_KINDS else each for each in measures.chunks]
    has_doubts = spans and not measures.question.paste
    return Example(
        situation=ranking.situation_of(measures),
        features={name: np.array(column, np.float16) for name, column in columns.items() if any(column)},
        precedence=np.array(ranking.precedence(measures), np.float32),
        files=np.array([numbers[span.path] for span in spans], np.int32),
        right_files=[numbers.get(path, -1) for path in sorted(set(paths))],
        right_lines=np.array([[span.overlaps(right) for span in spans] for right in ranges], bool),
        doubts=absence.doubts(measures, has_cosines=bool(measures.meaning)) if has_doubts else {},
        is_ruled=not has_doubts or bool(measures.evidence.missing) or absence.is_named(measures),
        functions=np.array([rows.setdefault(owner, len(rows)) for owner in owners], np.int32),
        **labels,
    )


def save(file: Path, examples: list[Example]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(pickle.dumps(examples))


def load(folder: Path) -> list[Example]:
    """Return the examples that collect.py wrote to `folder`."""
    return [example for file in sorted(folder.glob("*.pickle")) for example in pickle.loads(file.read_bytes())]
