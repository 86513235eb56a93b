"""Print, for each checkout, the share of imports in code that repomap cannot resolve."""

import sys
from pathlib import Path

from compare import graph


def main() -> None:
    print("| Checkout | Imports | In the workspace | External | Unresolved | Share |\n|---|---|---|---|---|---|")
    for checkout in map(Path, sys.argv[1:]):
        coverage = graph(checkout)["coverage"]
        counts = " | ".join(f"{coverage[key]:,}" for key in ("total", "resolved", "external", "unresolved"))
        print(f"| {checkout.name} | {counts} | {coverage['unresolved'] / max(coverage['total'], 1):.1%} |")


if __name__ == "__main__":
    main()
