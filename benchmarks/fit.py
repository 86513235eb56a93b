"""Fit the weights of the ranking, "not found" and "sure" to what collect.py measured, and print how they carry over.

Each figure comes from weights that were fitted without the example's project.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean

import examples
import judging
import softmax
import verdicts
from examples import Example
from repomap.search import weights as tables
from repomap.search.features import FEATURES
from repomap.search.ranking import BY_WORDS, REPEAT
from verdicts import Case

FOLDS = 4
REPEATS = (0, -0.5, -1, -1.5, -2, -3, -4, -6, -8)
MAIN_FIGURES = ("NDCG@10", "MRR@10", "top 30", "file Acc@5", "function Acc@10")

Scored = list[tuple[Example, softmax.Floats]]
Figures = dict[str, tuple[float, int]]


def splits(all_examples: Sequence[Example]) -> Iterator[tuple[Callable[[Example], bool], Callable[[Example], bool]]]:
    """Yield, for each fold of the projects, which examples may be fitted and which are then judged.

    Few applications have descriptions, so those that are held out do set the weights that only descriptions use.
    """
    projects = sorted({(not each.is_described, each.source, each.project) for each in all_examples})
    folds: dict[str, int] = {}
    for *_, project in projects:
        folds.setdefault(project, len(folds) % FOLDS)
    for fold in range(FOLDS):
        yield (
            lambda each, fold=fold: folds[each.project] != fold and may_be_fitted(each),
            lambda each, fold=fold: folds[each.project] == fold,
        )


def may_be_fitted(example: Example) -> bool:
    return example.is_described or not example.is_held_out


def fit_ranking(fitted: Sequence[Example], features: Sequence[str]) -> softmax.Floats:
    plain, described = ([each for each in fitted if each.is_described == side] for side in (False, True))
    weights = softmax.fit(plain, features)
    return softmax.fit(described, features, weights, free="descriptions") if described else weights


def left_out_scores(loaded: Sequence[Example], sampled: Sequence[Example], features: Sequence[str]) -> Scored:
    scored = []
    for is_fitted, is_judged in splits(loaded):
        weights = fit_ranking(list(filter(is_fitted, sampled)), features)
        scored += [(example, judging.scores_of(example, features, weights)) for example in filter(is_judged, loaded)]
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
    for each, scores in scored:
        if each.right_files and not each.is_held_out:
            by_situation[max(each.situation, key=each.situation.get).removesuffix(BY_WORDS)].append((each, scores))
    best = {name: max(REPEATS, key=lambda repeat: merit(some, repeat)) for name, some in by_situation.items()}
    return {name: best[name.removesuffix(BY_WORDS)] for name in best}


def repeat_of(example: Example, repeat: dict[str, float]) -> float:
    return sum(repeat[name] * share for name, share in example.situation.items())


def ranking_figures(scored: Scored, repeat: dict[str, float]) -> Figures:
    return judging.figures(
        (each, judging.order_of(each, scores, repeat_of(each, repeat))) for each, scores in scored if each.right_files
    )


def left_out_verdicts(cases: Sequence[Case], fit: Callable[[Sequence[Case]], tables.Table]) -> list[tuple[Case, bool]]:
    said = []
    for is_fitted, is_judged in splits([case.example for case in cases]):
        table = fit([case for case in cases if is_fitted(case.example)])
        said += [(case, verdicts.verdict(case, table)) for case in cases if is_judged(case.example)]
    return said


def verdict_figures(absence: Sequence[Case], sureness: Sequence[Case]) -> Figures:
    values = defaultdict(list)
    for case, is_absent in left_out_verdicts(absence, verdicts.fit_absence):
        values[f"{case.example.label}: not found, when {'absent' if case.holds else 'present'}"].append(is_absent)
    for case, is_sure in left_out_verdicts(sureness, verdicts.fit_sureness):
        values[f"{case.example.label}: sure, when present"] += [is_sure] * bool(case.example.right_files)
        values[f"{case.example.label}: right in the first three, when sure"] += [case.holds] * bool(is_sure)
    return {name: (mean(map(float, of)), len(of)) for name, of in sorted(values.items()) if of}


def shipped_scores(example: Example) -> softmax.Floats:
    weights = tables.weights_for("ranking", example.situation)
    return sum((weights.get(name, 0) * column for name, column in example.features.items()), example.precedence)


def write(name: str, table: tables.Table) -> None:
    rows = [["feature", *next(iter(table.values()))]]
    rows += [[feature, *(f"{round(weight, 2) + 0.0:g}" for weight in row.values())] for feature, row in table.items()]
    (tables.FOLDER / f"{name}.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")


def show(title: str, figures: Figures) -> None:
    print(f"\n{title}", *(f"{name}\t{value:.3f}\tn={count}" for name, (value, count) in figures.items()), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder given to collect.py")
    parser.add_argument("--without", nargs="*", default=[], metavar="NAME", help="leave out features that start so")
    parser.add_argument("--write", action="store_true", help="replace the weights in the package")
    arguments = parser.parse_args()
    features = [name for name in FEATURES if not name.startswith(tuple(arguments.without))]
    loaded = [example for example in examples.load(arguments.work / "examples") if len(example.files)]
    sampled = [softmax.sampled(example, shipped_scores(example)) for example in loaded if example.right_files]

    scored = left_out_scores(loaded, sampled, features)
    repeat = fit_repeat(scored)
    show("Ranking", ranking_figures(scored, repeat))
    absence = verdicts.absence_cases(loaded)
    sureness = [verdicts.sureness_case(example, scores, repeat_of(example, repeat)) for example, scores in scored]
    show("Not found, and sure", verdict_figures(absence, sureness))
    if arguments.write:
        if not any(example.is_report for example in loaded):
            parser.error("--write needs reports too; mine.py makes some.")
        weights = fit_ranking([each for each in loaded if each.right_files and may_be_fitted(each)], features)
        rows = {name: dict(zip(repeat, row, strict=True)) for name, row in zip(features, weights.tolist(), strict=True)}
        write("ranking", rows | {REPEAT: repeat})
        write("absence", verdicts.fit_absence([case for case in absence if may_be_fitted(case.example)]))
        write("sureness", verdicts.fit_sureness([case for case in sureness if may_be_fitted(case.example)]))


if __name__ == "__main__":
    main()
