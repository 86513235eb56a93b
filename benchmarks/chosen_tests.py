#!/usr/bin/env python3
"""Compare the test files that `impact --tests` chooses for each function with those that really run it.

The truth is the data file of `pytest --cov=SOURCE --cov-context=test`, run at the top of the same Python project.
"""

import argparse
import ast
import sqlite3
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from repomap import RepoMap, Settings

Function = tuple[str, int, str]  # a path, the line of `def`, and a name


def tests_by_line(coverage: Path, repo: RepoMap) -> dict[str, dict[int, set[str]]]:
    """Return for each line of each file the test files that run it, in a test or in its set-up."""
    found: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    with closing(sqlite3.connect(coverage)) as database:
        joined = "JOIN file ON file.id = file_id JOIN context ON context.id = context_id WHERE context != ''"
        for path, context, bits in database.execute(f"SELECT path, context, numbits FROM line_bits {joined}"):
            for line in (8 * at + bit for at, byte in enumerate(bits) for bit in range(8) if byte >> bit & 1):
                found[path][line].add(context.partition("::")[0])
        for path, context, line in database.execute(f"SELECT path, context, tono FROM arc {joined}"):
            found[path][line].add(context.partition("::")[0])
    return {relative: lines for path, lines in found.items() if (relative := in_project(Path(path), repo.root))}


def in_project(path: Path, root: Path) -> str:
    """Return the longest end of a path that is a file of the project, which may have been run in a copy."""
    ends = (Path(*path.parts[start:]) for start in range(path.is_absolute(), len(path.parts)))
    return next((end.as_posix() for end in ends if (root / end).is_file()), "")


def functions_in(
    body: list[ast.stmt], prefix: str = ""
) -> Iterator[tuple[str, ast.FunctionDef | ast.AsyncFunctionDef]]:
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from functions_in(node.body, f"{prefix}{node.name}.")


def truth_of(coverage: Path, repo: RepoMap) -> tuple[dict[Function, set[str]], set[str]]:
    """Return the test files of each function and method of the implementation that some test runs, and the suite."""
    by_line, truth = tests_by_line(coverage, repo), dict[Function, set[str]]()
    suite = {test for lines in by_line.values() for tests in lines.values() for test in tests}
    for path, lines in sorted(by_line.items()):
        if path.endswith(".py") and not {"tests", "test", "migrations"} & set(Path(path).parts) and path not in suite:
            for name, node in functions_in(ast.parse((repo.root / path).read_bytes()).body):
                inside = range(max(node.body[0].lineno, node.lineno + 1), (node.end_lineno or 0) + 1)
                if tests := {test for line in inside for test in lines.get(line, ())}:
                    truth[path, node.lineno, name] = tests
    return truth, suite


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("coverage", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask about every Nth function")
    parser.add_argument("--each", action="store_true", help="print a line for each function")
    args = parser.parse_args()

    rows = []
    with (
        tempfile.TemporaryDirectory() as cache,
        RepoMap(args.project, settings=Settings(cache_dir=Path(cache), words_only=True)) as repo,
    ):
        truth, suite = truth_of(args.coverage, repo)
        for (path, line, name), wanted in list(truth.items())[:: args.every]:
            chosen = {row.path for row in repo.impact(f"{path}:{line}", tests=True).tests}
            rows.append((len(chosen & wanted), len(wanted), len(chosen & suite), len(chosen - suite)))
            if args.each:
                print(f"{path}::{name}", *rows[-1][:3], *sorted(wanted - chosen)[:2], sep="\t")
    found, wanted_counts, chosen_counts, others = zip(*rows, strict=True)
    print(f"{len(rows)} functions, {len(suite)} test files")
    print(f"recall: {statistics.mean(row[0] / row[1] for row in rows):.3f} for a function on average")
    print(f"        {sum(found) / sum(wanted_counts):.3f} of all pairs of a function and a test file")
    print(f"functions for which no right file is chosen: {found.count(0) / len(rows):.1%}")
    print(f"share of the suite: {statistics.mean(chosen_counts) / len(suite):.1%} chosen", end=", ")
    print(f"{statistics.mean(wanted_counts) / len(suite):.1%} needed")
    print(f"files chosen that the run does not hold: {statistics.mean(others):.1f} on average")


if __name__ == "__main__":
    main()
