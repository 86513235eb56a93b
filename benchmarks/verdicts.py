"""Fit the two verdicts on an answer, "not found" and "sure". Each is a logistic regression."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

import judging
from examples import Example
from repomap.search import sureness
from repomap.search.weights import Table
from softmax import Floats

FALSE_ALARMS = 0.03  # the share of answerable questions that may get "not found"
SURE_FROM = 0.68  # the chance that one of the first three hits is right
_DECAY = 0.5
_SENTENCE = "sentence"  # is in the name of each feature that needs descriptions


class Case(NamedTuple):
    example: Example
    values: dict[str, float]
    holds: bool  # the feature is absent; or, one of the first three hits is right
    ruled: bool | None = None  # the verdict, if a rule gives it

    @property
    def column(self) -> str:
        return f"by {self.example.mode.split()[-1] if self.example.doubts else 'report'}"


def absence_cases(asked: Iterable[Example]) -> list[Case]:
    return [
        Case(each, each.doubts, not each.right_files, False if each.is_ruled else None) for each in asked if each.doubts
    ]


def sureness_case(example: Example, scores: Floats, repeat: float) -> Case:
    hits = judging.hits_of(example, scores, repeat)
    order = judging.order_of(example, scores, repeat)
    values = sureness.signs(list(hits.values()), example.situation, example.doubts)
    is_named = example.precedence[order[0]] > sureness.NAMED_OUTRIGHT
    return Case(example, values, judging.is_right(example, order[: sureness.FIRST_HITS]), is_named or None)


def fit_absence(cases: Sequence[Case]) -> Table:
    """Return the weights, with each constant moved to where false alarms are rare enough."""

    def threshold(plain: Sequence[Case], odds: NDArray[np.float64]) -> float:
        return np.quantile(odds[[case.example.suite == "lines" and not case.holds for case in plain]], 1 - FALSE_ALARMS)

    return _table(cases, threshold)


def fit_sureness(cases: Sequence[Case]) -> Table:
    return _table(cases, lambda *_: logit(SURE_FROM))


def verdict(case: Case, table: Table) -> bool:
    if case.ruled is not None:
        return case.ruled
    return sum(table[name][case.column] * value for name, value in case.values.items()) > 0


def _table(cases: Sequence[Case], threshold: Callable[[Sequence[Case], NDArray[np.float64]], float]) -> Table:
    """Return a column for each way of asking. Workspaces with descriptions set only the weights that need them."""
    names = list(max(cases, key=lambda case: len(case.values)).values)
    columns = {}
    for column in dict.fromkeys(case.column for case in cases):
        own = [case for case in cases if case.column == column and case.ruled is None]
        plain, described = ([case for case in own if case.example.is_described == side] for side in (False, True))
        weights = _regression(plain, names, np.zeros(len(names)), [True] * len(names))
        shift = threshold(plain, _matrix(plain, names) @ weights)
        if described:
            weights = _regression(described, names, weights, [_SENTENCE in name for name in names])
        weights[names.index("constant")] -= shift
        columns[column] = weights.tolist()
    return {name: {column: of[row] for column, of in columns.items()} for row, name in enumerate(names)}


def _matrix(cases: Sequence[Case], names: Sequence[str]) -> NDArray[np.float64]:
    return np.array([[case.values.get(name, 0.0) for name in names] for case in cases])


def _regression(
    cases: Sequence[Case], names: Sequence[str], start: NDArray[np.float64], is_free: Sequence[bool]
) -> NDArray[np.float64]:
    values, holds = _matrix(cases, names), np.array([case.holds for case in cases])
    decay = _DECAY * (np.array(names) != "constant")

    def objective(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = values @ weights
        loss = np.logaddexp(0, np.where(holds, -odds, odds)).sum() + decay @ weights**2
        return loss, values.T @ (expit(odds) - holds) + 2 * decay * weights

    bounds = [(None, None) if free else (weight, weight) for weight, free in zip(start, is_free, strict=True)]
    return minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds).x
