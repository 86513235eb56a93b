"""How time and memory grow from a tenth of a large project to all of it."""

import argparse
import os
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

from lsp_client import REPOMAP, Server, stop_worker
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
COMMANDS = [
    "index",
    "where where is the OAuth token refreshed",
    "references homeassistant/core.py::callback --seconds 0",
    "impact homeassistant/core.py::callback --seconds 0",
    "impact homeassistant/core.py --seconds 0",
    "trace HomeAssistant.async_run",
    "diagram",
    "map --output -",
    "outline",
    "context --file homeassistant/core.py --tier deep",
]


def copy_a_tenth(whole: Path, target: Path) -> Path:
    """Copy every tenth folder's files, so that the mix of code and data stays the same."""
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


def measure_commands(root: Path, cache: Path, commands: Sequence[str] = COMMANDS) -> dict[str, float]:
    """Return what each command costs by words alone, in a process of its own that has nothing in memory."""
    settings = {"REPOMAP_CACHE_DIR": str(cache), "REPOMAP_WORDS_ONLY": "1"}
    figures = {}
    for command in commands:
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        process = subprocess.Popen([REPOMAP, *shlex.split(command)], cwd=root, env=os.environ | settings, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        assert os.waitstatus_to_exitcode(status) in (0, 1), command
        figures[f"`{command}`, CPU s"] = usage.ru_utime + usage.ru_stime
        figures[f"`{command}`, MB"] = usage.ru_maxrss / 1e3
    return figures


def print_growth(tenth: Mapping[str, float], whole: Mapping[str, float]) -> None:
    print("| | a tenth | all | ratio |")
    for name in whole:
        print(f"| {name} | {tenth[name]:,.1f} | {whole[name]:,.1f} | {whole[name] / tenth[name]:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="the unpacked homeassistant 2025.6.0 wheel")
    parser.add_argument("--cache", type=Path, required=True, help="a cache folder that holds the compiled model")
    parser.add_argument("--commands", action="store_true", help="measure shell commands in place of a server")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    run = measure_commands if arguments.commands else measure
    with tempfile.TemporaryDirectory() as scratch:
        roots = copy_a_tenth(arguments.project, Path(scratch, "tenth")), arguments.project
        runs = [
            [run(root, fresh_cache(Path(scratch), arguments.cache)) for root in roots] for _ in range(arguments.runs)
        ]
    print_growth(*({name: median(each[name] for each in of) for name in of[0]} for of in zip(*runs, strict=True)))


if __name__ == "__main__":
    main()
