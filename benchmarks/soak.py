"""Kill the server, the worker or both at seeded moments, and check each time that the answers are a fresh index's."""

import argparse
import contextlib
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import psutil

from lsp_client import Server, stop_worker
from repomap import Settings
from repomap.semantic import worker_pid

VERBS = ["parse", "send", "render", "retry", "store", "merge", "sign", "cache", "queue", "verify"]
NOUNS = ["invoice", "photo", "session", "route", "token", "report", "order", "letter", "socket", "theme"]
QUESTIONS = ["checking a bill", "drawing pictures", "retry_socket", "where are letters sent"]
FILES = 12
_LONGEST_DELAY_SECONDS = 2.0


def rewrite(root: Path, chance: random.Random, count: int) -> None:
    for number in chance.sample(range(FILES), count):
        names = [(chance.choice(VERBS), chance.choice(NOUNS), chance.choice(NOUNS)) for _ in range(6)]
        functions = [f"def {verb}_{noun}({other}):\n    return {other}.{verb}()\n\n\n" for verb, noun, other in names]
        # Bulk that is parsed but not embedded, so that a kill can land inside a write to the index.
        (root / f"table{number}.csv").write_text(f"{chance.random()},{number},some,more,cells\n" * 4000)
        (root / f"module{number}.py").write_text("".join(functions))


def answers(server: Server) -> Any:
    status = server.wait_for("ready")
    hits = [[(hit["path"], hit["startLine"], hit["why"]) for hit in server.where(q, 3)["hits"]] for q in QUESTIONS]
    return [status[count] for count in ("files", "symbols", "chunks", "embedded")], hits


def kill_worker(cache: Path) -> bool:
    with contextlib.suppress(psutil.NoSuchProcess):
        if pid := worker_pid(Settings(cache_dir=cache)):
            psutil.Process(pid).kill()
            return True
    return False


def one_round(root: Path, cache: Path, chance: random.Random) -> tuple[str, Any]:
    """Returns who was killed, and the answers afterwards."""
    victim = chance.choice(["server", "worker", "both"])
    with Server(root, cache) as server:
        rewrite(root, chance, chance.randint(1, FILES))
        time.sleep(chance.random() ** 2 * _LONGEST_DELAY_SECONDS)
        while victim != "server" and not kill_worker(cache):
            time.sleep(0.05)
        if victim == "worker":
            if not server.where("parse order")["hits"]:
                sys.exit("word search stopped with the worker")
            time.sleep(0.2)  # until the server has seen the connection close
            return victim, answers(server)
        server.process.kill()
        server.process.wait()
    with Server(root, cache) as server:
        return victim, answers(server)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cache", type=Path, help="a cache folder that holds the compiled model, to save compiling it")
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    victims: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        root, cache, clean_cache = (Path(scratch, name) for name in ("project", "cache", "clean"))
        root.mkdir()
        if arguments.cache:
            for folder in (cache, clean_cache):
                shutil.copytree(arguments.cache / "models", folder / "models")
        rewrite(root, chance, FILES)
        try:
            for kill in range(1, arguments.kills + 1):
                victim, healed = one_round(root, cache, chance)
                victims[victim] += 1
                # A new path has a new index and collection, in a cache that no kill has touched.
                with Server(shutil.copytree(root, Path(scratch, f"fresh{kill}")), clean_cache) as server:
                    fresh = answers(server)
                if healed != fresh:
                    sys.exit(f"after kill {kill}, of the {victim}:\n{healed}\nbut a fresh index gives\n{fresh}")
        finally:
            stop_worker(cache)
            stop_worker(clean_cache)
    print(f"{arguments.kills} kills ({dict(victims)}); each time the answers were those of a fresh index")


if __name__ == "__main__":
    main()
