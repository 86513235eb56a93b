"""Labelled questions, and the figures that answers to them earn. docs/benchmarks.md describes the files."""

import argparse
import csv
import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple

DEPTH = 10
_CREDITED_LINES = 80  # so that citing whole files does not win
_CURSOR_SLACK = 3


class Span(NamedTuple):
    path: str
    first: int
    last: int

    def overlaps(self, other: "Span") -> bool:
        return self.path == other.path and self.first <= other.last and other.first <= self.last


@dataclass(frozen=True)
class Question:
    suite: str
    category: str
    text: str
    targets: tuple[Span, ...]  # none if the feature is absent
    hints: tuple[str, ...] = ()


class Corpus(NamedTuple):
    root: Path
    questions: list[Question]
    is_held_out: bool  # of every fit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpora", type=Path, help="the folder that checkout.py filled")
    parser.add_argument("names", nargs="*", help="corpora, suites (files, lines) or splits (fit, test); default: all")
    parser.add_argument("--set", type=Path, required=True, help="the folder that holds corpora.tsv and questions/")


def load(arguments: argparse.Namespace) -> dict[Path, list[Question]]:
    """Return the questions about each chosen corpus."""
    chosen = {
        root: asked
        for root, asked, is_held_out in read_set(arguments.set, arguments.corpora)
        if not arguments.names or {root.name, asked[0].suite, "test" if is_held_out else "fit"} & set(arguments.names)
    }
    if not chosen:
        sys.exit(f"No corpus, suite or split is named {' or '.join(arguments.names)}.")
    return chosen


def read_set(folder: Path, corpora: Path) -> list[Corpus]:
    with (folder / "corpora.tsv").open(encoding="utf-8") as table:
        return [
            Corpus(corpora / row["name"], _read(folder, row["name"], row["suite"]), row.get("split") == "test")
            for row in csv.DictReader(table, delimiter="\t")
        ]


def cited(hit: dict[str, Any]) -> Span:
    return Span(hit["path"], hit["startLine"], min(hit["endLine"], hit["startLine"] + _CREDITED_LINES - 1))


def figures(answered: Iterable[tuple[Question, dict[str, Any]]]) -> dict[str, tuple[float, int]]:
    """Return each figure, with the number of values behind it."""
    values: dict[str, list[float]] = defaultdict(list)
    for question, answer in answered:
        suite, hits = question.suite, answer["hits"][:DEPTH]
        values[f"{suite}: not found, when {'present' if question.targets else 'absent'}"].append(not answer["found"])
        if not question.targets:
            continue
        firsts = (next((n for n, hit in enumerate(hits, 1) if cited(hit).overlaps(t)), 0) for t in question.targets)
        ranks = set(firsts) - {0}
        if suite == "files":
            ideal = gain(range(1, min(DEPTH, len(question.targets)) + 1))
            metric, value = "files: NDCG@10", gain(ranks) / ideal
        else:
            metric, value = "lines: MRR@10", 1 / min(ranks, default=math.inf)
            values["lines: hit length, median"] += [hit["endLine"] - hit["startLine"] + 1 for hit in hits]
            if ranks:
                values["lines: cursor in the answer"].append(_lands(hits[min(ranks) - 1], question.targets))
        values[metric].append(value)
        values[f"{metric}, {question.category}"].append(value)
    return {name: ((median if "median" in name else mean)(of), len(of)) for name, of in sorted(values.items())}


def _read(folder: Path, name: str, suite: str) -> list[Question]:
    def rows(kind: str) -> list[list[str]]:
        file = folder / kind / f"{name}.tsv"
        return [line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()]

    hints = {text: (words,) for text, words in rows("hints")} if (folder / "hints").exists() else {}
    return [
        Question(suite, category, text, tuple(map(_target, labels.strip("-").split())), hints.get(text, ()))
        for category, text, labels in rows("questions")
    ]


def _target(label: str) -> Span:
    match = re.fullmatch(r"(.+):(\d+)-(\d+)", label)
    return Span(match[1], int(match[2]), int(match[3])) if match else Span(label, 1, sys.maxsize)


def gain(ranks: Iterable[int]) -> float:
    return sum(1 / math.log2(rank + 1) for rank in ranks)


def _lands(hit: dict[str, Any], targets: Iterable[Span]) -> bool:
    line = hit["location"]["range"]["start"]["line"] + 1 if "location" in hit else hit["startLine"]
    return any(Span(hit["path"], line - _CURSOR_SLACK, line + _CURSOR_SLACK).overlaps(target) for target in targets)
