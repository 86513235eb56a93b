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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpora", type=Path, help="the folder that checkout.py filled")
    parser.add_argument("names", nargs="*", help="corpora or suites (files, lines); default: all")
    parser.add_argument("--set", type=Path, required=True, help="the folder that holds corpora.tsv and questions/")


def load(arguments: argparse.Namespace) -> dict[Path, list[Question]]:
    """The questions about each chosen corpus."""
    with (arguments.set / "corpora.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    chosen = [row for row in rows if not arguments.names or {row["name"], row["suite"]} & set(arguments.names)]
    if not chosen:
        sys.exit(f"No corpus or suite is named {' or '.join(arguments.names)}.")
    return {
        arguments.corpora / row["name"]: _read(arguments.set / "questions" / f"{row['name']}.tsv", row["suite"])
        for row in chosen
    }


def cited(hit: dict[str, Any]) -> Span:
    return Span(hit["path"], hit["startLine"], min(hit["endLine"], hit["startLine"] + _CREDITED_LINES - 1))


def figures(answered: Iterable[tuple[Question, dict[str, Any]]]) -> dict[str, tuple[float, int]]:
    """Each figure, with the number of values behind it."""
    values: dict[str, list[float]] = defaultdict(list)
    for question, answer in answered:
        suite, hits = question.suite, answer["hits"][:DEPTH]
        values[f"{suite}: not found, when {'present' if question.targets else 'absent'}"].append(not answer["found"])
        if not question.targets:
            continue
        firsts = (next((n for n, hit in enumerate(hits, 1) if cited(hit).overlaps(t)), 0) for t in question.targets)
        ranks = set(firsts) - {0}
        if suite == "files":
            ideal = _gain(range(1, min(DEPTH, len(question.targets)) + 1))
            metric, value = "files: NDCG@10", _gain(ranks) / ideal
        else:
            metric, value = "lines: MRR@10", 1 / min(ranks, default=math.inf)
            values["lines: hit length, median"] += [hit["endLine"] - hit["startLine"] + 1 for hit in hits]
            if ranks:
                values["lines: cursor in the answer"].append(_lands(hits[min(ranks) - 1], question.targets))
        values[metric].append(value)
        values[f"{metric}, {question.category}"].append(value)
    return {name: ((median if "median" in name else mean)(of), len(of)) for name, of in sorted(values.items())}


def _read(file: Path, suite: str) -> list[Question]:
    rows = (line.split("\t") for line in file.read_text(encoding="utf-8").splitlines())
    return [
        Question(suite, category, text, tuple(_target(label) for label in labels.split() if label != "-"))
        for category, text, labels in rows
    ]


def _target(label: str) -> Span:
    match = re.fullmatch(r"(.+):(\d+)-(\d+)", label)
    return Span(match[1], int(match[2]), int(match[3])) if match else Span(label, 1, sys.maxsize)


def _gain(ranks: Iterable[int]) -> float:
    return sum(1 / math.log2(rank + 1) for rank in ranks)


def _lands(hit: dict[str, Any], targets: Iterable[Span]) -> bool:
    line = hit["location"]["range"]["start"]["line"] + 1 if "location" in hit else hit["startLine"]
    return any(Span(hit["path"], line - _CURSOR_SLACK, line + _CURSOR_SLACK).overlaps(target) for target in targets)
