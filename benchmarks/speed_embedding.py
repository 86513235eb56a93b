"""The part of speed.py that times how soon a new project's answers are good, beside `windows` being ready."""

import argparse
import time
from pathlib import Path

import questions
from lsp_client import Server, stop_worker
from measuring import fresh_cache, row

_GOOD_SHARE = 0.9
_PAUSE_SECONDS = 2.0  # between rounds of questions, which take the CPU from embedding


def score(server: Server, asked: list[questions.Question]) -> float:
    answered = [(question, server.where(question.text)) for question in asked if question.targets]
    return questions.figures(answered)["lines: MRR@10"][0]


def until_good(arguments: argparse.Namespace, scratch: Path) -> None:
    for root, asked, _ in questions.read_set(arguments.set, arguments.corpora):
        if asked[0].suite != "lines":
            continue
        cache, rounds, state = fresh_cache(scratch, arguments.cache), [], ""
        with Server(root, cache) as server:
            while state != "ready":
                state = server.wait_for("embedding", "ready")["state"]
                rounds.append((score(server, asked), server.age))
                time.sleep(_PAUSE_SECONDS)
        stop_worker(cache)
        with Server(root, cache, f"{arguments.baselines} windows") as server:
            server.wait_for("ready")
            theirs = server.age
        (first, _), (final, _) = rounds[0], rounds[-1]
        ours = next(age for value, age in rounds if value >= _GOOD_SHARE * final)
        name = f"Until `lines` has nine tenths of its score, {root.name} (from {first:.2f} to {final:.2f})"
        row(name, ours, "windows ready", theirs, "s", 0.5)
