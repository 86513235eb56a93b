"""Time repomap beside semble, on the Django 5.2 source distribution."""

import argparse
import os
import shlex
import shutil
import tempfile
import time
from pathlib import Path

import speed_embedding
from lsp_client import Server, stop_worker
from measuring import PeakMemory, fresh_cache, in_turn_ms, median_ms, medians, resident_mb, row, worker_of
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


def first_answer(server: Server) -> float:
    """Return the seconds from the start of the process to an answer from the whole index."""
    server.wait_for("embedding", "ready")
    assert server.where(QUESTIONS[0])["hits"]
    return server.age


def start_and_ask(root: Path, cache: Path, *command: str) -> float:
    with Server(root, cache, *command) as server:
        seconds = first_answer(server)
    stop_worker(cache)  # or it would slow the next start down
    return seconds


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
        repo.index(wait=False)
        return median_ms(lambda _: repo._session.answer(lambda snapshot: None), range(50))


def cold(arguments: argparse.Namespace, scratch: Path) -> None:
    root, semble = shutil.copytree(arguments.django, scratch / "cold"), f"{arguments.baselines} semble"

    def start(*command: str) -> float:
        return start_and_ask(root, fresh_cache(scratch, arguments.cache), *command)

    ours, theirs = medians(lambda: (start(), start(semble)), arguments.cold_runs)
    row("Cold start to the first answer", ours, "semble", theirs, "s", 0.4)
    with Server(root, cache := fresh_cache(scratch, arguments.cache)) as server:
        first_answer(server)
        saved = median_ms(lambda number: save_to_searchable(server, number), range(_RUNS))
    stop_worker(cache)
    row("A saved file is searchable", saved / 1000, "semble's cold start", theirs, "s", 0.01)
    row("The check for changes", freshness_check_ms(root, cache), "a `stat` of each", stat_every_file_ms(root), "ms")
    stop_worker(cache)


def warm(arguments: argparse.Namespace, scratch: Path) -> None:
    root, cache = arguments.django, arguments.cache
    semble, their_cache = f"{arguments.baselines} semble", scratch / "semble"
    server = Server(root, their_cache, semble)
    with PeakMemory(server.process.pid, children=False) as peak, server:  # it indexes before its first reply
        first_answer(server)
    ours, theirs = medians(lambda: (start_and_ask(root, cache), start_and_ask(root, their_cache, semble)), _RUNS)
    row("Reopened, to the first answer", ours, "semble", theirs, "s", 0.35)
    with Server(root, their_cache, semble) as peer, Server(root, cache) as server:
        server.wait_for("ready")
        time.sleep(2)  # it warms up once it is idle
        for name in ("A short question", "The same question again"):
            ours, theirs = in_turn_ms(*((each.where, QUESTIONS) for each in (server, peer)))
            row(name, ours, "semble", theirs, "ms", 3)
        ours, theirs = in_turn_ms((server.symbols, SYMBOLS), (peer.where, QUESTIONS))
        row("`workspace/symbol`", ours, "semble's question", theirs, "ms")
        memory = resident_mb([server.process.pid, worker_of(cache)])
        row("Server and worker, resident", memory, "semble's peak", peak.mb, "MB", 0.85)
    stop_worker(cache)


def main() -> None:
    parts = {
        "cold": cold,
        "warm": warm,
        "embedding": speed_embedding.until_good,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--django", type=Path, required=True, help="the unpacked source distribution")
    parser.add_argument("--cache", type=Path, required=True, help="a cache folder; Django's vectors are kept in it")
    parser.add_argument("--python", required=True, help="the Python of the environment that holds the baselines")
    parser.add_argument("--corpora", type=Path, help="for `embedding`: the folder that checkout.py filled")
    parser.add_argument("--set", type=Path, help="for `embedding`: the folder that holds corpora.tsv and questions/")
    parser.add_argument("--cold-runs", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    if "embedding" in arguments.only and not (arguments.corpora and arguments.set):
        parser.error("`embedding` needs --corpora and --set; or leave it out with --only")
    arguments.baselines = shlex.join([arguments.python, str(Path(__file__).resolve().with_name("baselines.py"))])
    if arguments.only != ["cold"] or not (arguments.cache / "models").exists():  # a cold start needs no vectors
        speed_embedding.seconds_until_ready(arguments.django, arguments.cache)
    print("| | repomap | Beside | Ratio | Aim |")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.only:
            parts[name](arguments, Path(scratch))


if __name__ == "__main__":
    main()
