#!/usr/bin/env python3
"""Print the CPU time of graph answers on a checkout of Django: at first, again, and after a keystroke."""

import argparse
import gc
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from repomap import RepoMap, Settings

EDITED = "django/contrib/auth/forms.py"
CALLS: dict[str, Callable[[RepoMap], object]] = {
    "diagram": lambda repo: repo.diagram(),
    "impact of make_password": lambda repo: repo.impact("make_password", seconds=0),
    "impact of aggregates.py": lambda repo: repo.impact("django/db/models/aggregates.py", seconds=0),
    "impact of timezone.now, depth 32": lambda repo: repo.impact("django/utils/timezone.py::now", depth=32, seconds=0),
    "impact of timezone.py, depth 32": lambda repo: repo.impact("django/utils/timezone.py", depth=32, seconds=0),
    "outline": lambda repo: repo.outline(),
}


def cpu_seconds(call: Callable[[RepoMap], object], repo: RepoMap) -> float:
    """Return the time of this process and its children."""

    def now() -> float:
        return time.process_time() + sum(os.times()[2:4])

    started = now()
    call(repo)
    return now() - started


def store_uses(repo: RepoMap) -> None:
    repo._session.answer(lambda snapshot: snapshot.prepare_uses(snapshot.files))
    repo._session.answer(lambda snapshot: snapshot.prepare_strings(snapshot.files))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("django", type=Path)
    root = parser.parse_args().django
    gc.set_threshold(50_000)  # as the command does
    with tempfile.TemporaryDirectory() as cache:
        settings = Settings(cache_dir=Path(cache), words_only=True)
        with RepoMap(root, settings=settings) as repo:
            print(f"words and symbols: {cpu_seconds(lambda repo: repo.symbols('now'), repo):.1f} s")
            print(f"all uses and strings: {cpu_seconds(store_uses, repo):.1f} s")
        for name, call in CALLS.items():
            with RepoMap(root, settings=settings) as repo:
                first, again = cpu_seconds(call, repo), cpu_seconds(call, repo)
                repo.set_buffer(EDITED, "\n" + (root / EDITED).read_text("utf-8"))
                print(f"{name}: {first:.2f} s, {again:.2f} s, {cpu_seconds(call, repo):.2f} s", flush=True)


if __name__ == "__main__":
    main()
