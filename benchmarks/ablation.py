"""What each ranking signal is worth: the figures with its weight set to zero."""

import argparse
from collections import defaultdict
from unittest import mock

import questions
from repomap import RepoMap
from repomap.base.wire import to_wire
from repomap.search import ranking

COLUMNS = ("files: NDCG@10", "lines: MRR@10", "lines: MRR@10, paraphrase")
NO_VECTORS = "vectors altogether (the first seconds)"
UNEXERCISED = {"route"}  # no question names one


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    questions.add_arguments(parser)
    arguments = parser.parse_intermixed_args()
    left_out = ["nothing", NO_VECTORS, *(name for name in ranking.WEIGHTS if name not in UNEXERCISED)]
    answered = defaultdict(list)
    for root, asked in questions.load(arguments).items():
        with RepoMap(root, watch=True) as repo:
            repo.index()
            for name in left_out:
                if name == NO_VECTORS:
                    change = mock.patch("repomap.search.where.neighbours", return_value={})
                else:
                    change = mock.patch.dict(ranking.WEIGHTS, {name: 0.0} if name in ranking.WEIGHTS else {})
                with change:
                    answers = [
                        to_wire(repo.where(question.text, limit=questions.DEPTH), root.resolve()) for question in asked
                    ]
                answered[name] += zip(asked, answers, strict=True)

    print("| Without |", " | ".join(COLUMNS), "|")
    for name in left_out:
        figures = questions.figures(answered[name])
        print(f"| {name} |", " | ".join(f"{figures[c][0]:.3f}" if c in figures else "" for c in COLUMNS), "|")


if __name__ == "__main__":
    main()
