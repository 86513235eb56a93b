"""Paste real bug reports into a server, and score its hits against the code that each fix changed.

docs/benchmarks.md describes the file of reports.
"""

import argparse
import json
import math
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, median

from lsp_client import Server
from questions import Span
from repomap import languages
from repomap.languages.model import CALLABLE_KINDS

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


def as_row(report: Report) -> str:
    """Return the line that `load` reads."""
    gold = [
        {"path": path, "functions": [{"lines": each[1:]} for each in report.functions if each.path == path]}
        for path in sorted(report.files)
    ]
    row = {"id": report.id, "github": report.github, "commit": report.commit, "text": report.text, "gold": gold}
    return json.dumps(row) + "\n"


def check_out(report: Report, clones: Path, work: Path) -> Path:
    """Return a work tree at the report's commit. It has no branches, so no history that it reaches holds the fix."""
    tree = work / report.folder
    if not tree.exists():
        subprocess.run(["git", "init", "-q", tree], check=True)
        objects = git(clone_of(report.github, clones), "rev-parse", "--absolute-git-dir") + "/objects"
        (tree / ".git/objects/info/alternates").write_text(objects, encoding="utf-8")
    # git fails, after writing the rest, if the clone lacks a very large file.
    subprocess.run(["git", "-C", tree, "read-tree", "--reset", "-u", report.commit], capture_output=True)
    git(tree, "update-ref", "--no-deref", "HEAD", report.commit)
    return tree


def clone_of(github: str, clones: Path) -> Path:
    return clones / github.replace("/", "+") / "repo"


def functions_in(clone: Path, commit: str, path: str) -> dict[tuple[str, int], Span]:
    """Return a file's outermost functions, each by its qualified name and the number of earlier ones so named."""
    text = _content(clone, commit, path) or ""
    language = languages.detect(path, text)
    found: dict[tuple[str, int], Span] = {}
    seen: Counter[str] = Counter()
    end = 0
    for symbol in languages.parse(language, text).symbols if language else ():
        if symbol.kind in CALLABLE_KINDS and symbol.start_line > end:
            end = symbol.end_line
            found[symbol.qualified_name, seen[symbol.qualified_name]] = Span(path, symbol.start_line, end)
            seen[symbol.qualified_name] += 1
    return found


def posed_at(report: Report, commit: str, clones: Path) -> Report | None:
    """Return the report with the lines of an earlier commit; None if that lacks something which the fix changed."""
    if commit == report.commit:
        return report
    clone, functions = clone_of(report.github, clones), set()
    for path in report.files:
        if _content(clone, commit, path) is None:
            return None
        then = functions_in(clone, commit, path)
        for name, span in functions_in(clone, report.commit, path).items():
            if any(map(span.overlaps, report.functions)):
                if name not in then:
                    return None
                functions.add(then[name])
    return replace(report, commit=commit, functions=tuple(sorted(functions)))


def sharing_commits(all_reports: Sequence[Report], clones: Path, most: int) -> Iterator[Report]:
    """Yield the reports in groups of up to `most` that are close in time, posed at an ancestor of their commits."""
    for github in dict.fromkeys(report.github for report in all_reports):
        clone = clone_of(github, clones)
        own = [report for report in all_reports if report.github == github]
        own.sort(key=lambda report: int(git(clone, "log", "-1", "--format=%ct", report.commit)))
        size = math.ceil(len(own) / math.ceil(len(own) / most))
        for group in (own[start : start + size] for start in range(0, len(own), size)):
            base = git(clone, "merge-base", "--octopus", *(report.commit for report in group))
            yield from filter(None, (posed_at(report, base, clones) for report in group))


def accuracy(report: Report, cursors: Sequence[tuple[str, int]]) -> dict[str, bool]:
    """Return each Acc@k, given each hit's path and line: whether all that the fix changed is among the first k."""
    files = list(dict.fromkeys(path for path, _ in cursors))
    figures = {f"file Acc@{k}": report.files <= set(files[:k]) for k in (1, 5)}
    if report.functions:
        first = [Span(path, line, line) for path, line in cursors[:10]]
        figures["function Acc@10"] = all(any(map(function.overlaps, first)) for function in report.functions)
    return figures


def git(folder: Path, *arguments: str) -> str:
    output = subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True).stdout
    return output.decode(errors="replace").strip()


def _content(clone: Path, commit: str, path: str) -> str | None:
    shown = subprocess.run(["git", "-C", clone, "cat-file", "blob", f"{commit}:{path}"], capture_output=True)
    return None if shown.returncode else shown.stdout.decode(errors="replace")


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
