"""Paste real bug reports into a server, and score its hits against the code that each fix changed.

docs/benchmarks.md describes the file of reports.
"""

import argparse
import json
import subprocess
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

from lsp_client import Server
from questions import Span

HITS = 30


@dataclass(frozen=True)
class Report:
    id: str
    github: str
    commit: str  # the one before the fix
    text: str
    files: frozenset[str]
    functions: tuple[Span, ...]
    suite: str

    @property
    def folder(self) -> str:
        return self.github.replace("/", "+")


def load(file: Path) -> list[Report]:
    rows = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    return [
        Report(
            *(row[field] for field in ("id", "github", "commit", "text")),
            frozenset(change["path"] for change in row["gold"]),
            tuple(Span(change["path"], *each["lines"]) for change in row["gold"] for each in change["functions"]),
            file.stem,
        )
        for row in rows
    ]


def check_out(report: Report, clones: Path, work: Path) -> Path:
    """Return a work tree at the report's commit. It has no branches, so no history that it reaches holds the fix."""
    tree = work / report.folder
    if not tree.exists():
        subprocess.run(["git", "init", "-q", tree], check=True)
        objects = _git(clones / report.folder / "repo", "rev-parse", "--absolute-git-dir") + "/objects"
        (tree / ".git/objects/info/alternates").write_text(objects, encoding="utf-8")
    # git fails, after writing the rest, if the clone lacks a very large file.
    subprocess.run(["git", "-C", tree, "read-tree", "--reset", "-u", report.commit], capture_output=True)
    _git(tree, "update-ref", "--no-deref", "HEAD", report.commit)
    return tree


def accuracy(report: Report, cursors: Sequence[tuple[str, int]]) -> dict[str, bool]:
    """Return each Acc@k, given each hit's path and line: whether all that the fix changed is among the first k."""
    files = list(dict.fromkeys(path for path, _ in cursors))
    figures = {f"file Acc@{k}": report.files <= set(files[:k]) for k in (1, 5)}
    if report.functions:
        first = [Span(path, line, line) for path, line in cursors[:10]]
        figures["function Acc@10"] = all(any(map(function.overlaps, first)) for function in report.functions)
    return figures


def _git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True, text=True).stdout.strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, help="a .jsonl file")
    parser.add_argument("clones", type=Path, help="holds a git clone of each project at OWNER+NAME/repo")
    parser.add_argument("work", type=Path, help="for checkouts and indexes")
    parser.add_argument("names", nargs="*", help="only reports whose id holds one of these")
    arguments = parser.parse_args()
    values, seconds = defaultdict(list), []
    for report in load(arguments.reports):
        if arguments.names and not any(name in report.id for name in arguments.names):
            continue
        with Server(check_out(report, arguments.clones, arguments.work), arguments.work / "cache") as server:
            server.request("repomap/where", {"query": "settings", "wait": True})
            started = time.perf_counter()
            answer = server.where(report.text, HITS)
            seconds.append(time.perf_counter() - started)
        cursors = [(hit["path"], hit["location"]["range"]["start"]["line"] + 1) for hit in answer["hits"]]
        for name, value in (accuracy(report, cursors) | {"not found": not answer["found"]}).items():
            values[name].append(value)
            values[f"{name}, one file changed"] += [value] * (len(report.files) == 1)
    for name, of in sorted(values.items()):
        print(f"{name}\t{mean(of) if of else 0:.3f}\tn={len(of)}")
    print(f"seconds, median\t{median(seconds):.3f}")


if __name__ == "__main__":
    main()
