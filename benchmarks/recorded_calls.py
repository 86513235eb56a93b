#!/usr/bin/env python3
"""Compare the uses that `references` lists, without jedi, with the calls that a Python project made under its tests.

RECORDING has a row of four columns for each call site and function called there, with tabs between them:

    call    CALLEE_PATH:FIRST_LINE    CALLEE_NAME    CALLER_PATH:LINE

A function given to `sys.settrace` sees these as `co_firstlineno`, `co_qualname` and the caller's `f_lineno`. Paths are
relative to the project, and neither side is in a test. Rows that start with another word are passed over.

A site counts as listed if a use is listed anywhere in its statement, which may have several lines. Of an `if`, `for`
or `with`, only the header counts. The strict figure wants the use on the recorded line itself.
"""

import argparse
import re
import sys
import tempfile
import tokenize
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from repomap import Cursor, InvalidRequestError, RepoMap, Settings, UnknownTargetError


class Line(NamedTuple):
    path: str
    number: int

    def __str__(self) -> str:
        return f"{self.path}:{self.number}"


class Function(NamedTuple):
    start: Line  # of its first decorator, if it has one
    name: str


class ListedUse(NamedTuple):
    line: Line
    confidence: str
    in_test: bool


class Call(NamedTuple):
    site: Line
    callee: Function
    uses: list[ListedUse]  # those of the callee in the site's statement


def line_named(text: str) -> Line:
    path, _, number = text.rpartition(":")
    return Line(path, int(number))


def read_recording(recording: Path) -> dict[Function, set[Line]]:
    """Return the call sites of each function."""
    sites: dict[Function, set[Line]] = defaultdict(set)
    for row in recording.read_text("utf-8").splitlines():
        if row.startswith("call\t"):
            _, start, name, site = row.split("\t")
            sites[Function(line_named(start), name)].add(line_named(site))
    return sites


@cache
def source_of(file: Path) -> list[str]:
    with tokenize.open(file) as source:
        return source.readlines()


@cache
def statements_of(file: Path) -> dict[int, range]:
    """Return the lines of the statement that holds each line. Tokens serve for syntax newer than this Python's."""
    statements: dict[int, range] = {}
    first = 0
    for token in tokenize.generate_tokens(iter(source_of(file)).__next__):
        if token.type == tokenize.NEWLINE:
            lines, first = range(first, token.start[0] + 1), 0
            statements |= dict.fromkeys(lines, lines)
        elif token.type not in (tokenize.NL, tokenize.COMMENT):
            first = first or token.start[0]
    return statements


def cursor_on(root: Path, function: Function) -> Cursor:
    path, first = function.start
    header = re.compile(rf"\s*(?:async\s+)?def\s+({re.escape(function.name.rpartition('.')[2])})\b")
    for number, text in enumerate(source_of(root / path)[first - 1 :], first):
        if found := header.match(text):
            return Cursor(path, number, found.start(1))
    sys.exit(f"{function.name} is not at {function.start}. Was the recording made at another commit?")


def listed_uses(repo: RepoMap, function: Function) -> list[ListedUse]:
    try:
        answer = repo.references(cursor_on(repo.root, function), seconds=0)
    except (InvalidRequestError, UnknownTargetError) as error:
        print(f"{function.name} at {function.start} counts as having no user: {error}", file=sys.stderr)
        return []
    return [ListedUse(Line(use.path, use.line), use.confidence, use.test) for use in answer.references]


def uses_at(root: Path, site: Line, uses: list[ListedUse]) -> list[ListedUse]:
    statement = statements_of(root / site.path)[site.number]
    return [use for use in uses if use.line.path == site.path and use.line.number in statement]


def report(calls: list[Call], listed: dict[Function, list[ListedUse]]) -> None:
    found = sum(bool(call.uses) for call in calls)
    strict = sum(any(use.line == call.site for use in call.uses) for call in calls)
    unused = sum(not uses for uses in listed.values())
    counts = Counter(use.confidence for uses in listed.values() for use in uses if not use.in_test)
    print(f"{len(calls):,} recorded call sites of {len(listed):,} functions")
    print(f"sites listed: {found / len(calls):.3f} in the statement, {strict / len(calls):.3f} on the line itself")
    print(f"functions with no user at all: {unused / len(listed):.3f}")
    print(f"uses listed outside tests, for each recorded site: {counts.total() / len(calls):.2f}")
    for confidence, count in sorted(counts.items()):
        share = sum(any(use.confidence == confidence for use in call.uses) for call in calls) / len(calls)
        print(f"  {confidence:10} {count / len(calls):.2f}, which list {share:.3f} of the sites")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each missed site, its source line and its callee")
    args = parser.parse_args()

    if not (sites := read_recording(args.recording)):
        sys.exit(f"{args.recording} holds no call.")
    with (
        tempfile.TemporaryDirectory() as folder,
        RepoMap(args.project, settings=Settings(cache_dir=Path(folder), words_only=True)) as repo,
    ):
        root, listed = repo.root, {function: listed_uses(repo, function) for function in sites}
    calls = sorted(
        Call(site, callee, uses_at(root, site, listed[callee])) for callee in sites for site in sites[callee]
    )
    for site, callee, uses in calls:
        if args.misses and not uses:
            print(site, source_of(root / site.path)[site.number - 1].strip(), callee.name, callee.start, sep="\t")
    report(calls, listed)


if __name__ == "__main__":
    main()
