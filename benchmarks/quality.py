"""Score a server's answers to labelled questions."""

import argparse
import sys
from pathlib import Path

import questions
from lsp_client import REPOMAP_SERVER, Server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    questions.add_arguments(parser)
    parser.add_argument("--cache", type=Path, required=True, help="where to keep indexes and vectors")
    parser.add_argument("--server", default=REPOMAP_SERVER, help="a server's command line; see baselines.py")
    parser.add_argument("--hints", action="store_true", help="send each question's hints with it")
    parser.add_argument("--bounds", type=Path, help="fail unless each figure in this file lies within its two bounds")
    arguments = parser.parse_intermixed_args()
    answered = []
    for root, asked in questions.load(arguments).items():
        with Server(root, arguments.cache, arguments.server) as server:
            server.wait_for("ready")
            for question in asked:
                params = {"query": question.text, "limit": questions.DEPTH}
                params |= {"hints": question.hints} if arguments.hints else {}
                answered.append((question, server.request("repomap/where", params)))
    figures = questions.figures(answered)
    for name, (value, count) in figures.items():
        print(f"{name}\t{value:.3f}\tn={count}")
    for row in arguments.bounds.read_text(encoding="utf-8").splitlines() if arguments.bounds else ():
        name, least, most = row.split("\t")
        if not float(least) <= figures[name][0] <= float(most):
            sys.exit(f"{name} is {figures[name][0]:.3f}, and should be from {least} to {most}.")


if __name__ == "__main__":
    main()
