"""Fit the weights of the ranking and of "not found" to what collect.py measured, and print how well they carry over.

Each figure comes from weights that were fitted without the example's project.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import examples
import judging
import softmax
from examples import Example
from repomap.search import weights as tables
from repomap.search.features import FEATURES
from repomap.search.ranking import BY_WORDS, REPEAT

FOLDS = 4
MODES = ("meaning", "words", "hints")
REPEATS = (0, -0.5, -1, -1.5, -2, -3, -4, -6, -8, -12)
MAIN_FIGURES = ("NDCG@10", "MRR@10", "top 30", "file Acc@5", "function Acc@10")
FALSE_ALARMS = 0.017  # the share of answerable questions that may get "not found"
DOUBT_DECAY = 0.5

Scored = list[tuple[Example, softmax.Floats]]


def fold_of(all_examples: Sequence[Example]) -> dict[str, int]:
    """Return a fold for each project, so that each suite is spread over the folds."""
    projects = sorted({(example.suite, example.project) for example in all_examples})
    return {project: position % FOLDS for position, (_, project) in enumerate(projects)}


def left_out_scores(fitted: Sequence[Example], features: Sequence[str]) -> Scored:
    folds, scored = fold_of(fitted), []
    for fold in range(FOLDS):
        weights = softmax.fit([example for example in fitted if folds[example.project] != fold], features)
        left_out = [example for example in fitted if folds[example.project] == fold]
        scored += [(example, judging.scores_of(example, features, weights)) for example in left_out]
    return scored


def fit_repeat(scored: Scored) -> dict[str, float]:
    """Return the cost of a further hit in one file, for each situation, by trying each on the figures themselves."""

    def merit(some: Scored, repeat: float) -> float:
        return sum(
            softmax.IMPORTANCE.get(each.suite, 1) * value
            for each, scores in some
            for name, value in judging.judged(each, judging.order_of(each, scores, repeat)).items()
            if name in MAIN_FIGURES and each.mode in ("meaning", "words")
        )

    by_situation: dict[str, Scored] = {name: [] for name in scored[0][0].situation}
    for example, scores in scored:
        by_situation[max(example.situation, key=example.situation.get).removesuffix(BY_WORDS)] += [(example, scores)]
    best = {name: max(REPEATS, key=lambda repeat: merit(some, repeat)) for name, some in by_situation.items()}
    return {name: best[name.removesuffix(BY_WORDS)] for name in best}


def figures_of(scored: Scored, repeat: dict[str, float]) -> dict[str, tuple[float, int]]:
    return judging.figures(
        (example, judging.order_of(example, scores, sum(repeat[name] * at for name, at in example.situation.items())))
        for example, scores in scored
    )


def fit_absence(asked: Sequence[Example]) -> dict[str, float]:
    """Return a logistic regression's weights, with the constant moved to where false alarms are rare enough."""
    judged = [example for example in asked if example.doubts and not example.is_report]
    doubts = np.array([list(example.doubts.values()) for example in judged])
    is_absent = np.array([not example.right_files for example in judged])

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = doubts @ weights
        loss = np.logaddexp(0, np.where(is_absent, -odds, odds)).sum() + DOUBT_DECAY * weights[1:] @ weights[1:]
        return loss, doubts.T @ (expit(odds) - is_absent) + 2 * DOUBT_DECAY * np.array([0, *weights[1:]])

    weights = minimize(objective, np.zeros(doubts.shape[1]), jac=True, method="L-BFGS-B").x
    is_answerable = np.array([example.suite == "lines" for example in judged]) & ~is_absent
    weights[0] -= np.quantile((doubts @ weights)[is_answerable], 1 - FALSE_ALARMS)
    return dict(zip(judged[0].doubts, weights.tolist(), strict=True))


def absence_figures(fitted: Sequence[Example], held_out: Sequence[Example]) -> dict[str, tuple[float, int]]:
    folds, said = fold_of(fitted), {}
    for mode in MODES:
        asked = [example for example in fitted if example.mode.endswith(mode)]
        for fold in range(FOLDS + 1):
            weights = fit_absence([example for example in asked if folds[example.project] != fold])
            for example in [e for e in asked if folds[e.project] == fold] if fold < FOLDS else held_out:
                if example.mode == mode and example.suite in ("lines", "files"):
                    name = (
                        f"{example.suite}, by {mode}: not found, when {'present' if example.right_files else 'absent'}"
                    )
                    doubt = sum(weights[feature] * value for feature, value in example.doubts.items())
                    said.setdefault(name + ", held out" * example.is_held_out, []).append(doubt > 0)
    return {name: (float(np.mean(values)), len(values)) for name, values in sorted(said.items())}


def with_report_weights_kept(table: tables.Table) -> tables.Table:
    """Return the table with the package's weights for reports, of which questions alone can teach nothing."""
    kept = tables.read_table("ranking")
    return {
        name: row | {column: kept.get(name, {}).get(column, 0.0) for column in row if column.startswith("report")}
        for name, row in table.items()
    }


def write(name: str, table: tables.Table) -> None:
    rows = [["feature", *next(iter(table.values()))]]
    rows += [[feature, *(f"{round(weight, 2) + 0.0:g}" for weight in row.values())] for feature, row in table.items()]
    (tables.FOLDER / f"{name}.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")


def show(title: str, figures: dict[str, tuple[float, int]]) -> None:
    print(f"\n{title}", *(f"{name}\t{value:.3f}\tn={count}" for name, (value, count) in figures.items()), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder given to collect.py")
    parser.add_argument("--without", nargs="*", default=[], metavar="NAME", help="leave out features that start so")
    parser.add_argument("--write", action="store_true", help="replace the weights in the package")
    arguments = parser.parse_args()
    features = [name for name in FEATURES if not name.startswith(tuple(arguments.without))]
    loaded = examples.load(arguments.work / "examples")
    fitted, held_out = ([each for each in loaded if each.is_held_out == side] for side in (False, True))
    answerable = [example for example in fitted if example.right_files]

    scored = left_out_scores(answerable, features)
    repeat = fit_repeat(scored)
    show("Projects left out in turn", figures_of(scored, repeat))
    weights = softmax.fit(answerable, features)
    unseen = [(each, judging.scores_of(each, features, weights)) for each in held_out if each.right_files]
    show("Applications held out of every fit", figures_of(unseen, repeat))
    show("Not found", absence_figures(fitted, held_out))
    if arguments.write:
        rows = {name: dict(zip(repeat, row, strict=True)) for name, row in zip(features, weights.tolist(), strict=True)}
        rows[REPEAT] = repeat
        if not any(example.is_report for example in fitted):
            rows = with_report_weights_kept(rows)
        write("ranking", rows)
        columns = {f"by {mode}": fit_absence([e for e in fitted if e.mode.endswith(mode)]) for mode in MODES}
        write("absence", {name: {column: of[name] for column, of in columns.items()} for name in columns["by words"]})


if __name__ == "__main__":
    main()
