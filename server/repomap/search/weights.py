"""Tables of fitted weights: a row for each feature, and a column for each situation. benchmarks/fit.py writes them."""

import functools
from collections.abc import Mapping
from pathlib import Path

Table = dict[str, dict[str, float]]

FOLDER = Path(__file__).parent


def weights_for(name: str, situation: Mapping[str, float]) -> dict[str, float]:
    """Return each feature's weight: the sum of its row, each column taken as far as its situation holds."""
    return {
        feature: sum(weight * situation[column] for column, weight in row.items())
        for feature, row in read_table(name).items()
    }


@functools.cache
def read_table(name: str) -> Table:
    header, *rows = (line.split("\t") for line in (FOLDER / f"{name}.tsv").read_text(encoding="utf-8").splitlines())
    return {feature: dict(zip(header[1:], map(float, values), strict=True)) for feature, *values in rows}
