"""Time `impact --depth 32` of Django's symbols against that of their files in an earlier release, in CPU seconds.

Each symbol is asked once in a new process, and once of a resident process that has answered for those before it.
"""

import argparse
import random
import tempfile
from pathlib import Path
from statistics import median

from lsp_client import REPOMAP, stop_worker
from repomap import RepoMap, Settings
from speed_shell import run

CENTRAL = [
    "django/utils/timezone.py::now",
    "django/db/models/base.py::Model",
    "django/utils/functional.py::cached_property",
]
_AIM = 2


def sampled_symbols(django: Path, cache: Path, count: int, seed: int) -> list[str]:
    with RepoMap(django, settings=Settings(cache_dir=cache, words_only=True)) as repo:
        snapshot = repo._session.answer(lambda snapshot: snapshot)
        paths = [path for path in snapshot.files if path.startswith("django/") and path.endswith(".py")]
        kinds = ("function", "method", "class")
        every = [f"{path}::{s.qualified_name}" for path in paths for s in snapshot.symbols(path) if s.kind in kinds]
    return random.Random(seed).sample(every, count)


def measure(django: Path, cache: Path, earlier: str, targets: list[str]) -> None:
    def cost(program: str, folder: Path, target: str, **variables: str) -> float:
        command = f"impact {target} --depth 32 --seconds 0"
        return run(django, folder, program, command, REPOMAP_WORDS_ONLY="1", **variables)[1]

    cost(earlier, cache / "earlier", CENTRAL[0].partition("::")[0])  # it builds the index
    ratios: dict[str, list[float]] = {"In a new process": [], "Resident": []}
    print("| Symbol | Its file, earlier | In a new process | Resident |")
    for target in targets:
        theirs = cost(earlier, cache / "earlier", target.partition("::")[0])
        ours = cost(REPOMAP, cache, target, REPOMAP_RESIDENT="0"), cost(REPOMAP, cache, target)
        for each, seconds in zip(ratios.values(), ours, strict=True):
            each.append(seconds / theirs)
        print(f"| {target} | {theirs:.1f} | {ours[0]:.1f} | {ours[1]:.1f} |", flush=True)
    for name, each in ratios.items():
        missed = sum(ratio > _AIM for ratio in each)
        print(f"{name}: first {each[0]:.1f}, median {median(each):.1f}, most {max(each):.1f}; {missed} over {_AIM}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("django", type=Path)
    parser.add_argument("--earlier", required=True, help="the `repomap` command of the release to compare with")
    parser.add_argument("--sample", type=int, default=30, help="how many symbols to draw, besides three central ones")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch)
        run(arguments.django, cache, REPOMAP, "index", REPOMAP_WORDS_ONLY="1")
        sample = sampled_symbols(arguments.django, cache, arguments.sample, arguments.seed)
        try:
            measure(arguments.django, cache, arguments.earlier, [*CENTRAL, *sample])
        finally:
            for each in (cache, cache / "earlier"):
                stop_worker(each)


if __name__ == "__main__":
    main()
