"""Tokens read until the first right place, with repomap and with ripgrep; and how much the outline compresses.

python benchmarks/orientation.py CORPORA --set DIR [NAMES]
"""

import argparse
import functools
import re
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from questions import Question, Span, add_arguments, cited, load
from repomap import Hit, RepoMap
from repomap.base.limits import MAX_HITS
from repomap.base.wire import to_wire
from repomap.files.text import normalize, split_lines
from repomap.mcp.answers import hit_text
from repomap.search.question import read_question
from token_estimate import counter

MISS = 32_000
PAGE = 8  # hits in a default answer

Step = tuple[int, bool]  # tokens read, and whether they held the answer


class Reader:
    """The ways to read one project."""

    def __init__(self, root: Path, count: Callable[[str], int]) -> None:
        self._root, self._count = root, count
        self.size = functools.cache(lambda path: count(self._text(path)))

    def hits(self, hits: Sequence[Hit], targets: Sequence[Span]) -> Iterator[Step]:
        """Yield a page of the MCP tool's answer, then each hit's lines, then the next page."""
        for start in range(0, len(hits), PAGE):
            page = hits[start : start + PAGE]
            yield self._count("\n".join(map(hit_text, page))), False
            for hit in page:
                lines = split_lines(self._text(hit.path))[hit.start_line - 1 : hit.end_line]
                yield self._count("\n".join(lines)), any(map(cited(to_wire(hit, self._root)).overlaps, targets))

    def grepped(self, question: str, targets: Sequence[Span]) -> Iterator[Step]:
        """Whole files: those with most keywords first, then those with most matching lines. The list itself is free."""
        keywords, lines = Counter(), Counter()
        for word in read_question(question).words:
            command = ["rg", "--no-config", "--ignore-case", "--fixed-strings", "--count", "--null", "--", word, "."]
            done = subprocess.run(command, cwd=self._root, capture_output=True, text=True)
            if done.returncode > 1:
                sys.exit(done.stderr)
            for row in done.stdout.splitlines():
                path, _, count = row.removeprefix("./").partition("\0")
                keywords[path] += 1
                lines[path] += int(count)
        for path in sorted(keywords, key=lambda path: (-keywords[path], -lines[path], path)):
            yield self.size(path), any(target.path == path for target in targets)

    def _text(self, path: str) -> str:
        return normalize((self._root / path).read_text("utf-8", "replace"))


def cost_of(steps: Iterable[Step]) -> int:
    total = 0
    for tokens, is_right in steps:
        total += tokens
        if is_right or total >= MISS:
            return min(total, MISS)
    return MISS


def costs_of(repo: RepoMap, reader: Reader, question: Question) -> dict[str, int]:
    text, targets = question.text, question.targets
    return {
        "ripgrep": cost_of(reader.grepped(text, targets)),
        "repomap": cost_of(reader.hits(repo.where(text, limit=MAX_HITS).hits, targets)),
        f"repomap, {PAGE} hits only": cost_of(reader.hits(repo.where(text).hits, targets)),
    }


def compression_of(repo: RepoMap, reader: Reader, count: Callable[[str], int]) -> dict[str, float]:
    """Return the tokens of the files that an outline shows, over its own."""
    ratios = {}
    for name, budget in (("default outline", 1500), ("largest outline", 200_000)):
        text = repo.outline(max_tokens=budget).text
        paths = [line for line in text.splitlines() if not re.match(r"\d+ |Left out: ", line)]
        ratios[name] = sum(map(reader.size, paths)) / count(text)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--tokenizer", default="o200k_base")
    args = parser.parse_intermixed_args()

    count, costs, compressions = counter(args.tokenizer), defaultdict(list), []
    for root, questions in load(args).items():
        with RepoMap(root) as repo:
            if (status := repo.index()).state != "ready":
                sys.exit(status.message)
            reader = Reader(repo.root, count)
            for question in (question for question in questions if question.targets):
                costs[question.suite].append(costs_of(repo, reader, question))
            compressions.append(compression_of(repo, reader, count))

    costs["all"] = [cost for suite in costs.values() for cost in suite]
    print("suite", "reader", "questions", "misses", "mean", "median", "share of ripgrep's total", sep="\t")
    for suite, questions in costs.items():
        for name in questions[0]:
            spent = [question[name] for question in questions]
            share = sum(spent) / sum(question["ripgrep"] for question in questions)
            averages = (f"{average(spent):.0f}" for average in (statistics.mean, statistics.median))
            print(suite, name, len(spent), spent.count(MISS), *averages, f"{share:.3f}", sep="\t")
    for name in compressions[0]:
        ratios = [compression[name] for compression in compressions]
        spread = f"median of {len(ratios)}; {min(ratios):.1f} to {max(ratios):.1f}"
        print(f"{name}: {statistics.median(ratios):.1f} times smaller ({spread})")


if __name__ == "__main__":
    main()
