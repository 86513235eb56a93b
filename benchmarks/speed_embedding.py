"""Time how soon a project is searched by meaning. Run alone: Django until `ready`, beside semble's cold start."""

import argparse
import shlex
import tempfile
import time
from pathlib import Path

import questions
from lsp_client import Server, stop_worker
from measuring import fresh_cache, medians, row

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


def seconds_until_ready(root: Path, cache: Path, *command: str) -> float:
    with Server(root, cache, *command) as server:
        server.wait_for("ready")
        seconds = server.age
    stop_worker(cache)
    return seconds


def until_ready(django: Path, other: Path, semble: str) -> tuple[float, float, float]:
    """Return the seconds after the `other` project, those with only the model's download cached, and semble's."""
    with tempfile.TemporaryDirectory() as scratch:
        used, new, theirs = (Path(scratch, name) for name in ("used", "new", "semble"))
        seconds_until_ready(other, used)
        after_other = seconds_until_ready(django, used)
        of_semble = seconds_until_ready(django, theirs, semble)
        return after_other, seconds_until_ready(django, new), of_semble


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--django", type=Path, required=True, help="the unpacked source distribution")
    parser.add_argument("--other", type=Path, required=True, help="any project, which is opened first")
    parser.add_argument("--python", required=True, help="the Python of the environment that holds the baselines")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    semble = shlex.join([arguments.python, str(Path(__file__).resolve().with_name("baselines.py")), "semble"])
    after_other, new, theirs = medians(lambda: until_ready(arguments.django, arguments.other, semble), arguments.runs)
    row("Until `ready`, after another project", after_other, "semble's cold start", theirs, "s", 3)
    row("Until `ready`, with only the model's download cached", new, "semble's cold start", theirs, "s", 8)


if __name__ == "__main__":
    main()
