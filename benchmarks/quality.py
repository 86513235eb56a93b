"""Score a server's answers to labelled questions."""

import argparse
from pathlib import Path

import questions
from lsp_client import REPOMAP_SERVER, Server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    questions.add_arguments(parser)
    parser.add_argument("--cache", type=Path, required=True, help="where to keep indexes and vectors")
    parser.add_argument("--server", default=REPOMAP_SERVER, help="a server's command line; see baselines.py")
    arguments = parser.parse_intermixed_args()
    answered = []
    for root, asked in questions.load(arguments).items():
        with Server(root, arguments.cache, arguments.server) as server:
            server.wait_for("ready")
            answered += [(question, server.where(question.text, questions.DEPTH)) for question in asked]
    for name, (value, count) in questions.figures(answered).items():
        print(f"{name}\t{value:.3f}\tn={count}")


if __name__ == "__main__":
    main()
