"""The figures that a table of weights earns on examples."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import mean

import numpy as np

from examples import Example
from questions import DEPTH, gain
from repomap.search.ranking import repeat_share
from reports import HITS
from softmax import Floats, matrix_of


def scores_of(example: Example, features: Sequence[str], weights: Floats) -> Floats:
    return matrix_of(example, features) @ (weights @ np.array(list(example.situation.values()))) + example.precedence


def hits_of(example: Example, scores: Floats, repeat: float) -> dict[int, float]:
    """Return the positions of the first hits in order, each with its score after the cost of a repeat."""
    seen: Counter[int] = Counter()
    spread = []
    best = np.argsort(-scores, kind="stable")[: 4 * HITS]
    for position, file, score in zip(best.tolist(), example.files[best].tolist(), scores[best].tolist(), strict=True):
        spread.append((-score - repeat * repeat_share(seen[file]), position))
        seen[file] += 1
    return {position: -cost for cost, position in sorted(spread)}


def order_of(example: Example, scores: Floats, repeat: float) -> list[int]:
    """Return the positions of the first hits, with one for each function."""
    first: dict[int, int] = {}
    for position in hits_of(example, scores, repeat):
        first.setdefault(example.functions[position], position)
    return list(first.values())[:HITS]


def is_right(example: Example, positions: list[int]) -> bool:
    """Return whether one of these hits is right: by its lines if the question is about lines, else by its file."""
    if example.suite == "lines":
        return bool(example.right_files) and bool(example.right_lines[:, positions].any())
    return not set(example.right_files).isdisjoint(example.files[positions].tolist())


def judged(example: Example, order: list[int]) -> dict[str, float]:
    """Return what one answer adds to each figure."""
    files = example.files[order].tolist()
    if example.suite == "files":
        ranks = [files.index(file) + 1 for file in example.right_files if file in files[:DEPTH]]
        return {"NDCG@10": gain(ranks) / gain(range(1, min(DEPTH, len(example.right_files)) + 1))}
    if example.suite == "lines":
        right = example.right_lines.any(axis=0)
        rank = next((rank for rank, position in enumerate(order, 1) if right[position]), math.inf)
        reciprocal = (rank <= DEPTH) / rank
        return {"MRR@10": reciprocal, f"MRR@10, {example.category}": reciprocal, "top 30": rank <= HITS}
    distinct = list(dict.fromkeys(files))
    figures = {f"file Acc@{k}": float(set(example.right_files) <= set(distinct[:k])) for k in (1, 5)}
    if len(example.right_lines):
        figures["function Acc@10"] = float(example.right_lines[:, order[:10]].any(axis=1).all())
    if example.category == "one file changed":
        figures |= {f"{name}, one file changed": value for name, value in figures.items()}
    return figures


def figures(ordered: Iterable[tuple[Example, list[int]]]) -> dict[str, tuple[float, int]]:
    """Return each figure, with the number of values behind it."""
    values = defaultdict(list)
    for example, order in ordered:
        for name, value in judged(example, order).items():
            values[f"{example.label}: {name}"].append(float(value))
    return {name: (mean(of), len(of)) for name, of in sorted(values.items())}
