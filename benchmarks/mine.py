"""Write the recent fixes of public projects as reports: each commit's message, and the functions that it changed.

All of a project's reports are posed at one commit before them, so one index serves them all.
"""

import argparse
import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import reports
from questions import Span
from repomap import languages
from repomap.index.analysis import role_for
from reports import Report, git

_COMMITS_BACK = 700
_MOST_FILES = 2
_MOST_FUNCTIONS = 3
_FEWEST_WORDS = 15
_FIX = re.compile(r"\b(fix(e[sd])?|bug|crash(es)?|regression|incorrect(ly)?|wrong(ly)?|broken|fail(s|ed)?)\b", re.I)
_CHORE = re.compile(r"\b(typos?|lint\w*|docs?|tests?|ci|build|bump|revert|warnings?|clippy|comments?|style)\b", re.I)
_TRAILER = re.compile(r"^([\w-]+-by|Change-Id|PR-URL|Refs|Fixes|Closes):.*$|\(#\d+\)|^-{3,}$", re.I | re.M)
_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? ", re.M)


def fixes(github: str, clones: Path) -> Iterator[Report]:
    """Yield the fixes that followed one commit, the earliest first."""
    clone = reports.clone_of(github, clones)
    line = git(clone, "rev-list", "--first-parent", f"--max-count={_COMMITS_BACK}", "HEAD").split()
    base = line[-1] if len(line) == _COMMITS_BACK else line[len(line) // 2]
    log = git(clone, "log", "--no-merges", "--reverse", "--format=%H %B%x00", f"{base}..HEAD")
    for entry in log.split("\0")[:-1]:
        commit, _, message = entry.strip().partition(" ")
        text = _TRAILER.sub("", message).strip()
        title, _, body = text.partition("\n")
        if body and len(text.split()) >= _FEWEST_WORDS and _FIX.search(text) and not _CHORE.search(title):
            fix = _fix(github, clone, commit, text)
            if fix and (moved := reports.posed_at(fix, base, clones)):
                yield moved


def _fix(github: str, clone: Path, commit: str, text: str) -> Report | None:
    """Return the commit as a report on its parent, if it changed only a few functions of the implementation."""
    changed = git(clone, "diff-tree", "--no-commit-id", "-r", "-z", "--name-only", commit).split("\0")[:-1]
    paths = [path for path in changed if role_for(path, languages.detect(path, "")) == "code"]
    if not 0 < len(paths) <= _MOST_FILES:
        return None
    functions: set[Span] = set()
    for path in paths:
        defined = reports.functions_in(clone, f"{commit}^", path).values()
        for start, count in _HUNK.findall(
            git(clone, "diff", "-U0", f"{commit}^", commit, "--", path) if defined else ""
        ):
            hunk = Span(path, int(start), int(start) + max(0, int(count or 1) - 1))
            functions.update(filter(hunk.overlaps, defined))
    if len(functions) > _MOST_FUNCTIONS or {function.path for function in functions} != set(paths):
        return None
    return Report(commit, github, f"{commit}^", text, frozenset(paths), tuple(sorted(functions)), "mined")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="holds a git clone of each project at OWNER+NAME/repo")
    parser.add_argument("projects", nargs="+", metavar="OWNER/NAME", help="none that a set of real reports is about")
    parser.add_argument("--most", type=int, default=25, help="reports for each project")
    arguments = parser.parse_args()
    for github in arguments.projects:
        sys.stdout.writelines(map(reports.as_row, itertools.islice(fixes(github, arguments.clones), arguments.most)))


if __name__ == "__main__":
    main()
