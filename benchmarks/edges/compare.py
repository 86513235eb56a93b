"""Compare repomap's edges with those of an independent tool. docs/edge-accuracy.md has the commands and the figures."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import tools

_CODE_KINDS = ("import", "type-import", "use", "mod")


def graph(checkout: Path) -> dict:
    command = [sys.executable, "-m", "repomap", "-C", str(checkout), "graph", "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)


def report(name: str, ours: set[tools.Edge], theirs: set[tools.Edge], shown: int) -> float:
    """Print precision and recall, and return the lower."""
    if not ours or not theirs:
        sys.exit(f"{name}: nothing to compare: repomap has {len(ours)} edges, the tool {len(theirs)}")
    shared = len(ours & theirs)
    precision, recall = shared / len(ours), shared / len(theirs)
    counts = f"repomap {len(ours)}, tool {len(theirs)}, both {shared}"
    print(f"{name}: {counts}; precision {precision:.4f}, recall {recall:.4f}")
    for label, edges in (("only repomap", ours - theirs), ("only the tool", theirs - ours)):
        for source, target in sorted(edges)[:shown]:
            print(f"  {label}: {source} -> {target}")
    return min(precision, recall)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", type=int, default=10, help="how many differences of each kind to list")
    parser.add_argument("--at-least", type=float, default=0, help="fail if precision or recall is lower")
    commands = parser.add_subparsers(dest="tool", required=True)
    for name, (_, argument) in tools.TOOLS.items():
        command = commands.add_parser(name)
        command.add_argument("checkout", type=lambda path: Path(path).resolve())
        command.add_argument("arguments", nargs=argparse.REMAINDER, help=argument)
    options = parser.parse_args()

    edges = {(edge["from"], edge["to"], edge["kind"]) for edge in graph(options.checkout)["edges"]}
    ours = {edge for edge in edges if edge[2] in _CODE_KINDS}
    comparisons = tools.TOOLS[options.tool][0](options.checkout, options.arguments, ours)
    scores = [report(f"{options.checkout.name}, {name}", *sides, options.show) for name, *sides in comparisons]
    return int(min(scores) < options.at_least)


if __name__ == "__main__":
    sys.exit(main())
