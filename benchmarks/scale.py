"""How time and memory grow from a tenth of a large project to all of it."""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from lsp_client import Server, stop_worker
from measuring import PeakMemory, fresh_cache, median_ms

QUESTIONS = [
    "where is the OAuth token refreshed",
    "how are automations triggered",
    "converting temperature units",
    "what marks an entity as unavailable",
    "discovering devices on the network",
    "where is the battery level read",
    "retrying a failed setup",
    "how is the brightness of a light set",
    "purging old history from the database",
    "async_setup_entry",
    "webhook registration",
]
_RUNS = 3


def copy_a_tenth(whole: Path, target: Path) -> Path:
    """Every tenth folder's files, so that the mix of code and data stays the same."""
    for folder in sorted({file.parent for file in whole.rglob("*") if file.is_file()})[::10]:
        (target / folder.relative_to(whole)).mkdir(parents=True, exist_ok=True)
        for file in filter(Path.is_file, folder.iterdir()):
            shutil.copy2(file, target / file.relative_to(whole))
    return target


def measure(root: Path, cache: Path) -> dict[str, float]:
    slowest_status = slowest_question = 0.0
    with Server(root, cache) as server, PeakMemory(server.process.pid, children=True) as peak:
        while True:
            asked = server.age
            status = server.request("repomap/status", {})
            slowest_status = max(slowest_status, server.age - asked)
            if status["state"] != "indexing":
                break
            asked = server.age
            server.where(QUESTIONS[0])
            slowest_question = max(slowest_question, server.age - asked)
        searchable = server.age
        while not server.where(QUESTIONS[0])["coverage"]["embedded"]:
            time.sleep(1)
        question = median_ms(server.where, QUESTIONS)
    stop_worker(cache)
    return {
        "files": status["files"],
        "chunks": status["chunks"],
        "seconds to searchable": searchable,
        "peak MB, with parse children and worker": peak.mb,
        "a question while embedding runs, median ms": question,
        "slowest status while indexing, s": slowest_status,
        "slowest question while indexing, s": slowest_question,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="the unpacked homeassistant 2025.6.0 wheel")
    parser.add_argument("--cache", type=Path, required=True, help="a cache folder that holds the compiled model")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        roots = copy_a_tenth(arguments.project, Path(scratch, "tenth")), arguments.project
        runs = [[measure(root, fresh_cache(Path(scratch), arguments.cache)) for root in roots] for _ in range(_RUNS)]
    tenth, whole = ({name: median(run[name] for run in of) for name in of[0]} for of in zip(*runs, strict=True))
    print("| | a tenth | all | ratio |")
    for name in whole:
        print(f"| {name} | {tenth[name]:,.1f} | {whole[name]:,.1f} | {whole[name] / tenth[name]:.1f} |")


if __name__ == "__main__":
    main()
