"""Time repomap beside semble on the Django 5.2 source distribution, or beside `windows` until ready."""

import argparse
import os
import shlex
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from lsp_client import Server, stop_worker
from measuring import PeakMemory, fresh_cache, in_turn_ms, median_ms, resident_mb, worker_of
from repomap import RepoMap, Settings

QUESTIONS = [
    "where are passwords hashed",
    "how is the CSRF token checked",
    "what decides the order in which migrations run",
    "how does a queryset become SQL",
    "where are uploaded files written to disk",
    "session expiry",
    "how are URL patterns matched",
    "where is the template cache",
    "sending email over SMTP",
    "what stops clickjacking",
    "database connection pooling",
    "how are admin permissions checked",
    "where are static files given hashed names",
    "form field validation errors",
    "how does the development server reload",
    "select_related",
    "where is the active language chosen",
    "rolling back a transaction to a savepoint",
    "pagination",
    "escaping HTML in templates",
    "how are signals dispatched to receivers",
]
SYMBOLS = [
    "chkpass",
    "QuerySet",
    "get_obj",
    "mdladm",
    "render",
    "csrf",
    "Model.save",
    "HttpResp",
    "as_sql",
    "migex",
    "r",
]
_RUNS = 7
_COLD_RUNS = 3


def row(name: str, ours: float, theirs: float, unit: str, target: float) -> None:
    print(f"| {name} | {ours:.3g} {unit} | {theirs:.3g} {unit} | {ours / theirs:.3g} | {target} |", flush=True)


def first_answer(server: Server) -> float:
    """From the start of the process to an answer from the whole index."""
    server.wait_for("embedding", "ready")
    assert server.where(QUESTIONS[0])["hits"]
    return server.age


def start_and_ask(root: Path, cache: Path, *command: str) -> float:
    with Server(root, cache, *command) as server:
        seconds = first_answer(server)
    stop_worker(cache)  # or it would slow the next start down
    return seconds


def median_pair(measure: Callable[[], tuple[float, float]], runs: int) -> tuple[float, float]:
    ours, theirs = zip(*(measure() for _ in range(runs)), strict=True)
    return median(ours), median(theirs)


def save_to_searchable(server: Server, number: int) -> None:
    file = server.root / "django" / "contrib" / "auth" / "hashers.py"
    name = f"just_saved_{number}"
    file.write_text(f"{file.read_text()}\n\ndef {name}():\n    pass\n")
    while not server.where(name)["found"]:
        pass


def stat_every_file_ms(root: Path) -> float:
    files = [os.path.join(folder, name) for folder, _, names in os.walk(root) for name in names]
    return median_ms(lambda _: [os.stat(file) for file in files], range(5))


def freshness_check_ms(root: Path, cache: Path) -> float:
    with RepoMap(root, settings=Settings(cache_dir=cache), watch=True) as repo:
        repo.index()
        return median_ms(lambda _: repo._session.answer(lambda snapshot: None), range(50))


def on_django(source: Path, scratch: Path, compiled: Path, baselines: str) -> None:
    root = shutil.copytree(source, scratch / "django")
    semble, their_cache = f"{baselines} semble", scratch / "semble"
    cold = median_pair(
        lambda: (
            start_and_ask(root, fresh_cache(scratch, compiled)),
            start_and_ask(root, fresh_cache(scratch, compiled), semble),
        ),
        _COLD_RUNS,
    )
    row("cold start to first answer", *cold, "s", 0.6)
    server = Server(root, their_cache, semble)
    with PeakMemory(server.process.pid, children=False) as peak, server:  # it indexes before its first reply
        first_answer(server)

    cache = fresh_cache(scratch, compiled)
    with Server(root, cache) as server:
        first_answer(server)
        while not server.where("vectors")["coverage"]["embedded"]:
            time.sleep(1)
        while_embedding = median_ms(server.where, QUESTIONS)
        server.wait_for("ready")
        print(f"(ready after {server.age:.0f} s)")
    stop_worker(cache)
    reopened = median_pair(lambda: (start_and_ask(root, cache), start_and_ask(root, their_cache, semble)), _RUNS)
    row("reopened, to first answer", *reopened, "s", 0.5)
    with Server(root, their_cache, semble) as theirs, Server(root, cache) as server:
        server.wait_for("ready")
        question, their_question = in_turn_ms((server.where, QUESTIONS), (theirs.where, QUESTIONS))
        row("a question with words and meaning", question, their_question, "ms", 3)
        row("a question while embedding runs", while_embedding, their_question, "ms", 10)
        row("`workspace/symbol`", *in_turn_ms((server.symbols, SYMBOLS), (theirs.where, QUESTIONS)), "ms", 0.5)
        row("server plus worker, resident", resident_mb([server.process.pid, worker_of(cache)]), peak.mb, "MB", 1)
        saved = median_ms(lambda number: save_to_searchable(server, number), range(7))
        row("a saved file is searchable", saved / 1000, cold[1], "s", 0.01)
    row("freshness check", freshness_check_ms(root, cache), stat_every_file_ms(root), "ms", 0.1)
    stop_worker(cache)


def until_ready(root: Path, scratch: Path, compiled: Path, baselines: str) -> None:
    cache = fresh_cache(scratch, compiled)
    times = []
    for command in ((), (f"{baselines} windows",)):
        with Server(root, cache, *command) as server:
            server.wait_for("ready")
            times.append(server.age)
        stop_worker(cache)
    row(f"cold start to `ready`, {root.name}", *times, "s", 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--django", type=Path, help="the unpacked source distribution")
    parser.add_argument("--ready", type=Path, nargs="+", default=[], metavar="CORPUS", help="time these until ready")
    parser.add_argument("--cache", type=Path, required=True, help="a cache folder that holds the compiled model")
    parser.add_argument("--python", required=True, help="the Python of the environment that holds the baselines")
    arguments = parser.parse_args()
    baselines = shlex.join([arguments.python, str(Path(__file__).resolve().with_name("baselines.py"))])
    print("| | repomap | baseline | ratio | target |")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.django:
            on_django(arguments.django, Path(scratch), arguments.cache, baselines)
        for root in arguments.ready:
            until_ready(root, Path(scratch), arguments.cache, baselines)


if __name__ == "__main__":
    main()
