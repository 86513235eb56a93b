#!/usr/bin/env python3
"""Compare the calls that repomap lists for each function with those that a compiler resolves to it.

TRUTH comes from truth.py. A listed use counts if the compiler judged a call of that name on that line.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from repomap import RepoMap, Settings
from repomap.index.outline import outline_of
from repomap.index.snapshot import Snapshot
from repomap.resolve.current import graph_of
from repomap.resolve.edges import KINDS, Confidence
from repomap.resolve.nodes import node_of

SymbolKey = tuple[str, str]  # a path and a qualified name
Site = tuple[str, int, str]  # a path, a line and the name that is called
Call = tuple[Site, SymbolKey]

_FUNCTIONS = ("function", "method", "constructor")


def function_at(snapshot: Snapshot, path: str, line: int, name: str) -> SymbolKey | None:
    """Return the function that a compiler places on this line. An overload's stub stands above its body."""
    if path not in snapshot.files or name not in "".join(snapshot.lines(path)[line - 1 : line]):
        return None
    outline = outline_of(snapshot, path)
    around = outline.around(line)
    for symbol in outline.symbols:
        if symbol.kind in _FUNCTIONS and symbol.name == name:
            parent = [outline.symbols[symbol.parent]] if symbol.parent >= 0 else []
            if symbol.name_line == line or (symbol.start_line > line and around[-1:] == parent):
                return path, symbol.qualified_name
    return None


def listed_calls(snapshot: Snapshot) -> Iterator[tuple[Call, Confidence]]:
    """Yield the uses that name a function itself. A compiler does not say which override a call may run."""
    functions = {
        node_of(path, symbol): (path, symbol.qualified_name)
        for path in snapshot.files
        for symbol in snapshot.symbols(path)
        if symbol.kind in _FUNCTIONS
    }
    for node, edges in graph_of(snapshot).into(functions).items():
        for edge in (each for each in edges if KINDS[each.kind].is_reference and KINDS[each.kind].length):
            for line, column, length in edge.positions():
                name = snapshot.lines(edge.path)[line - 1][column : column + length]
                if name and (edge.kind != "construction" or name == functions[node][1].rpartition(".")[2]):
                    yield ((edge.path, line, name), functions[node]), Confidence(edge.confidence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--show", type=int, default=0, help="print this many wrong and this many missed calls")
    args = parser.parse_args()

    with (
        tempfile.TemporaryDirectory() as cache,
        RepoMap(args.root, settings=Settings(cache_dir=Path(cache), words_only=True)) as repo,
    ):
        snapshot = repo._session.graph_answer(lambda snapshot: snapshot)
        judged, true = set[Site](), set[Call]()
        for path, line, name, home, home_line, home_name in map(json.loads, args.truth.read_text().splitlines()):
            if path in snapshot.files:
                judged.add((path, line, name))
                if key := function_at(snapshot, home, home_line, home_name):
                    true.add(((path, line, name), key))
        if not true:
            sys.exit(f"{args.truth} holds no call of a function in {args.root}")
        listed: dict[Call, Confidence] = {}
        for call, confidence in listed_calls(snapshot):
            listed[call] = max(confidence, listed.get(call, confidence))
        report(listed, judged, true)
        checked = {call for call in listed if call[0] in judged}
        for label, calls in (("wrong", sorted(checked - true)), ("missed", sorted(true - checked))):
            for (path, line, name), key in calls[:: max(1, len(calls) // args.show)] if args.show else ():
                sure = listed[(path, line, name), key].name.lower() if label == "wrong" else ""
                print(f"{label} {sure} {key[1]}  {path}:{line}: {snapshot.lines(path)[line - 1].strip()[:110]}")


def report(listed: dict[Call, Confidence], judged: set[Site], true: set[Call]) -> None:
    unjudged = Counter(call[0] not in judged for call in listed)[True]
    print(f"{len(true):,} calls of the project's functions; the compiler did not judge {unjudged:,} that are listed")
    for least in (Confidence.POSSIBLE, Confidence.LIKELY, Confidence.RESOLVED):
        calls = {call for call, confidence in listed.items() if confidence >= least and call[0] in judged}
        right = len(calls & true)
        print(f"at least {least.name.lower():8}  precision {right / len(calls):.3f}  recall {right / len(true):.3f}")


if __name__ == "__main__":
    main()
