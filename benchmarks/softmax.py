"""Fit the ranking's weights: a softmax over each example's chunks, and another over its files."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from examples import DESCRIBED, Example
from repomap.search.ranking import BY_WORDS

Floats = NDArray[np.float32]

_LABEL_NOISE = 0.005  # so that a wrong label, or a rule that overrides the features, cannot pull without bound
_DECAY = 0.00003
_TIE = 0.0001  # a situation departs from the common weights only as far as its own examples show
_TWIN_TIE = 0.0006  # and from the same situation with or without vectors even less
IMPORTANCE = {"files": 3, "mined": 0.3, "meaning": 1, "words": 0.5, "hints": 0.15, "poor hints": 0.15}
_BY_CATEGORY = {"plain": 2.5, "paraphrase": 0.8}  # the sets have four paraphrases to a plain question; users do not
_EITHER_SIGN = ("shape", "role")  # any other feature is evidence, which cannot count against a chunk
_STEPS = 120
_KEPT = 40
_KEPT_OF_A_FILE = 4
_SAMPLING = 10


@dataclass
class Choices:
    """Sets of options, of which some are right. The options of a set are consecutive."""

    options: NDArray[np.intp]  # which score each option has
    starts: NDArray[np.intp]
    is_right: Floats
    importance: Floats

    @classmethod
    def of(cls, sets: Sequence[tuple[int, NDArray[np.bool_], float]]) -> "Choices":
        """Join sets, each given as the position of its first score, its right options and its importance."""
        sizes = [len(right) for _, right, _ in sets]
        return cls(
            np.concatenate([np.arange(first, first + len(right)) for first, right, _ in sets]),
            np.cumsum([0, *sizes[:-1]]),
            np.concatenate([right for _, right, _ in sets]).astype(np.float32),
            np.array([importance for _, _, importance in sets], np.float32),
        )

    def loss(self, scores: Floats) -> tuple[float, Floats]:
        """Return the negative log probability of choosing a right option, and its gradient by each score."""
        sizes = np.diff([*self.starts, len(self.options)])
        own = scores[self.options]
        odds = np.exp(own - np.repeat(np.maximum.reduceat(own, self.starts), sizes))
        chance = odds / np.repeat(np.add.reduceat(odds, self.starts), sizes)
        right = np.add.reduceat(chance * self.is_right, self.starts)
        scale = np.repeat(self.importance / (right + _LABEL_NOISE), sizes)
        slope = scale * chance * (np.repeat(right, sizes) - self.is_right)
        loss = -float(self.importance @ np.log(right + _LABEL_NOISE))
        return loss, np.bincount(self.options, slope, len(scores)).astype(np.float32)


def matrix_of(example: Example, features: Sequence[str]) -> Floats:
    matrix = np.zeros((len(example.files), len(features)), np.float32)
    for column, name in enumerate(features):
        if name in example.features:
            matrix[:, column] = example.features[name]
    return matrix


def sampled(example: Example, scores: Floats) -> Example:
    """Return the example with its best and its right candidates, and a few that stand for all the others.

    A fit on these takes a quarter of the time. `scores` are those of any fair ranking.
    """
    order = np.argsort(-scores, kind="stable")
    is_right = example.right_lines.any(axis=0) if len(example.right_lines) else np.zeros(len(scores), bool)
    of_files = [order[example.files[order] == file][:_KEPT_OF_A_FILE] for file in example.right_files]
    kept = np.unique(np.concatenate([order[:_KEPT], np.flatnonzero(is_right), *of_files]))
    others = order[~np.isin(order, kept)][_SAMPLING // 2 :: _SAMPLING]
    rows = np.sort(np.concatenate([kept, others]))
    files, numbers = np.unique(example.files[rows], return_inverse=True)
    return dataclasses.replace(
        example,
        features={name: column[rows] for name, column in example.features.items()},
        precedence=example.precedence[rows] + np.isin(rows, others) * np.float32(np.log(_SAMPLING)),
        files=numbers,
        right_files=[int(np.searchsorted(files, file)) if file >= 0 else -1 for file in example.right_files],
        right_lines=example.right_lines[:, rows] if len(example.right_lines) else example.right_lines,
    )


def fit(examples: Sequence[Example], features: Sequence[str], kept: Floats | None = None, free: str = "") -> Floats:
    """Return a row of weights for each feature, with a column for each situation. A file scores as its best chunk.

    Given `kept` weights, only those of the features that start with `free` are fitted.
    """
    examples = [example for example in examples if max(example.right_files, default=-1) >= 0]
    sizes = [len(example.files) for example in examples]
    matrix = np.concatenate([matrix_of(example, features) for example in examples])
    situations = np.repeat(np.array([list(each.situation.values()) for each in examples], np.float32), sizes, axis=0)
    offsets = np.concatenate([example.precedence for example in examples])
    opens_file = np.concatenate([np.diff(example.files, prepend=-1) for example in examples]).astype(bool)
    file_starts, file_of = np.flatnonzero(opens_file), np.cumsum(opens_file) - 1
    chunks, files = _choices(examples)
    shape = (len(features), situations.shape[1])
    names = list(examples[0].situation)
    twins = [names.index(name.removesuffix(BY_WORDS) if BY_WORDS in name else name + BY_WORDS) for name in names]

    def objective(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights = flat.reshape(shape)
        scores = np.einsum("ij,ij->i", matrix @ weights.astype(np.float32), situations) + offsets
        best = np.maximum.reduceat(scores, file_starts)
        chunk_loss, slope = chunks.loss(scores)
        file_loss, file_slope = files.loss(best)
        is_best = (scores == best[file_of]).astype(np.float32)
        slope += is_best * (file_slope / np.add.reduceat(is_best, file_starts))[file_of]
        pull = _DECAY * weights + _TIE * (weights - weights.mean(axis=1, keepdims=True))
        pull += _TWIN_TIE * (weights - weights[:, twins])
        penalty = float((pull * weights).sum())
        gradient = matrix.T @ (slope[:, None] * situations) + 2 * pull
        return chunk_loss + file_loss + penalty, gradient.ravel()

    first = (np.zeros(shape) if kept is None else kept).ravel()
    bounds = [
        (None if name.startswith(_EITHER_SIGN) else 0, None) if name.startswith(free) else (weight, weight)
        for name, weight in zip(np.repeat(features, shape[1]), first, strict=True)
    ]
    result = minimize(objective, first, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": _STEPS})
    return result.x.reshape(shape).astype(np.float32)


def _choices(examples: Sequence[Example]) -> tuple[Choices, Choices]:
    """Return the choices among chunks and among files. A project with many examples counts less for each."""
    per_project = Counter((example.project, example.mode) for example in examples)
    chunks, files, first_chunk, first_file = [], [], 0, 0
    for example in examples:
        importance = min(1.0, (40 / per_project[example.project, example.mode]) ** 0.5) / 1000
        importance *= IMPORTANCE.get(example.suite, 1) * IMPORTANCE[example.mode.removeprefix(DESCRIBED)]
        importance *= _BY_CATEGORY.get(example.category, 1)
        count = int(example.files[-1]) + 1
        if example.suite == "lines":  # any of its ranges answers it
            rows = [example.right_lines.any(axis=0)]
        else:
            rows = list(example.right_lines)
            right = [number for number in example.right_files if number >= 0]
            files += [(first_file, np.arange(count) == number, importance / len(right)) for number in right]
        chunks += [(first_chunk, row, importance / len(rows)) for row in rows if row.any()]
        first_chunk, first_file = first_chunk + len(example.files), first_file + count
    return Choices.of(chunks), Choices.of(files or [(0, np.ones(1, bool), 0.0)])
