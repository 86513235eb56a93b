#!/usr/bin/env python3
"""Time the graph's commands beside CodeGraph's on Django 5.2: by the clock, each in a new process, taking turns."""

import argparse
import itertools
import os
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from lsp_client import REPOMAP
from measuring import medians, row

FILE = "django/db/models/query.py"
SYMBOL = "QuerySet.filter"
REFERENCES = f"references {SYMBOL} --seconds 0", f"callers {SYMBOL} --file {FILE} --limit 100000"
QUESTIONS = [
    REFERENCES,
    (f"impact {SYMBOL} --seconds 0", f"impact {SYMBOL} --file {FILE}"),
    (f"trace {SYMBOL}", f"callees {SYMBOL} --file {FILE}"),
    (f"impact --tests {FILE}", f"affected {FILE}"),
]


def timer(program: str, root: Path, **variables: str) -> Callable[[str], float]:
    def seconds(arguments: str) -> float:
        started, command = time.perf_counter(), [program, *shlex.split(arguments)]
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(command, cwd=root, env=os.environ | variables, check=True, **quiet)
        return time.perf_counter() - started

    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("django", type=Path)
    parser.add_argument("--codegraph", default="codegraph", help="the command of @colbymchenry/codegraph")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--cold-runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cache, numbers = Path(scratch, "cache"), itertools.count()
        our_root, their_root = (shutil.copytree(arguments.django, Path(scratch, side)) for side in ("ours", "theirs"))
        ours = timer(REPOMAP, our_root, REPOMAP_CACHE_DIR=str(cache), REPOMAP_WORDS_ONLY="1")
        theirs = timer(arguments.codegraph, their_root, DO_NOT_TRACK="1")

        def cold() -> tuple[float, float]:
            for folder in (cache, their_root / ".codegraph"):
                shutil.rmtree(folder, ignore_errors=True)
            return ours("index"), theirs("init .")

        def after_a_new_file() -> tuple[float, float]:
            name = f"django/utils/added_{next(numbers)}.py"
            for root in (our_root, their_root):
                (root / name).write_text("from django.utils.text import slugify\n\ndef added():\n    slugify('')\n")
            return ours(REFERENCES[0]), theirs("sync") + theirs(REFERENCES[1])

        def compare(name: str, peer: str, measure: Callable[[], tuple[float, float]], runs: int) -> None:
            mine, others = medians(measure, runs)
            row(name, mine, f"`{peer}`", others, "s")

        compare("Indexing, with all edges", "init", cold, arguments.cold_runs)
        for mine, other in QUESTIONS:
            compare(f"`{mine}`", other.split()[0], lambda a=mine, b=other: (ours(a), theirs(b)), arguments.runs)
        compare("`references` after a new file", "sync` and `callers", after_a_new_file, arguments.runs)


if __name__ == "__main__":
    main()
