"""A passage's vector from those of its words: their weighted sum, times a matrix that is fitted to the model."""

import functools
import itertools
import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from repomap.index.terms import parts, words_in
from repomap.semantic.models.embedder import MAX_TOKENS, Vector, clean_text, normalised
from repomap.semantic.models.kept_texts import KeptTexts

# Raise it when a change here changes the vectors.
RECIPE = 1
WORDS_FILE = Path(__file__).with_name("common_words.tsv")

_RAREST_SHARE = 1e-3
_RARITY_POWER = 0.35
_NUMBER_WEIGHT = 0.3  # also of a single letter
_BY_POSITION = [1 + 2 / (1 + position / 3) for position in range(MAX_TOKENS)]  # a passage starts with its name
_SAMPLE_SIZE = 1_000
_RIDGE = 10.0
_PRIOR_SLOPE = 0.3


@dataclass(frozen=True)
class WordTable:
    centre: Vector  # what the vectors of all words share
    matrix: Vector  # its last row is a constant

    @classmethod
    def fitted(cls, texts: KeptTexts) -> "WordTable":
        """Return the table whose vectors come closest to those that the model gives for the sample."""
        words, sample = texts.vectors(list(_shares())), _sample()
        centre = np.array(list(words.values()), np.float32).mean(0)
        sums = np.array(_sums([words_of(text) for text in sample], words, centre), np.float64)
        targets = texts.model.embed_passages(sample).astype(np.float64)
        # A ridge regression. The sample is small, so it is drawn towards leaving the sum as it is.
        spread, penalty = sums - sums.mean(0), _RIDGE * np.eye(len(centre))
        slopes = np.linalg.solve(spread.T @ spread + penalty, spread.T @ targets + _PRIOR_SLOPE * penalty)
        return cls(centre, np.vstack([slopes, targets.mean(0) - sums.mean(0) @ slopes]).astype(np.float32))

    def vectors(self, passages: Sequence[Mapping[str, float]], words: Mapping[str, Vector]) -> Vector:
        """Return a row for each result of `words_of`, given the model's vector for each of their words."""
        # One product for each passage: the rounding of a larger one would depend on the passage's place in it.
        rows = [each @ self.matrix[:-1] for each in _sums(passages, words, self.centre)]
        return normalised(np.array(rows) + self.matrix[-1]).astype(np.float16)


def words_of(text: str) -> dict[str, float]:
    """Return how much each word stands out in the text: more if it comes early, or often."""
    found: dict[str, float] = {}
    words = itertools.chain.from_iterable(map(_parts, words_in(clean_text(text))))
    for word, weight in zip(words, _BY_POSITION, strict=False):
        found[word] = found.get(word, 0.0) + weight
    return found


def _sums(passages: Sequence[Mapping[str, float]], words: Mapping[str, Vector], centre: Vector) -> list[Vector]:
    rows = {word: row for row, word in enumerate(words)}
    table = normalised(np.array(list(words.values()), np.float32).reshape(-1, len(centre)) - centre)
    table *= np.array(list(map(_weight, words)), np.float32)[:, None]
    sums = [np.fromiter(passage.values(), np.float32) @ table[[rows[word] for word in passage]] for passage in passages]
    return list(normalised(sums))


def _weight(word: str) -> float:
    rarity = -math.log(max(_shares().get(word, 0.0), _RAREST_SHARE))
    return float(rarity**_RARITY_POWER * (_NUMBER_WEIGHT if len(word) < 2 or word.isdigit() else 1))


def _sample() -> list[str]:
    """Return texts in the shape of passages, made of common words drawn by chance. They are the same every time."""
    chance, words = random.Random(0), list(_shares())
    cumulative = list(itertools.accumulate(share**0.75 for share in _shares().values()))

    def some(fewest: int, most: int) -> str:
        count = fewest + int(chance.random() * (most - fewest + 1))
        return " ".join(chance.choices(words, cum_weights=cumulative, k=count))

    return [f"{some(1, 4)} ({some(2, 2)}): {some(0, 7)}\n{some(2, 20)}" for _ in range(_SAMPLE_SIZE)]


@functools.cache
def _shares() -> dict[str, float]:
    """Return the share of passages that hold each common word, commonest first."""
    rows = (line.split("\t") for line in WORDS_FILE.read_text(encoding="utf-8").splitlines()[1:])
    return {word: int(count) / 1e6 for word, count in rows}


_parts = functools.lru_cache(maxsize=20_000)(parts)
