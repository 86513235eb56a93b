#!/usr/bin/env python3
"""How time and memory grow with ten times as many overrides of one name, each with a caller of unknown type."""

import argparse
import tempfile
from pathlib import Path

from scale import measure_commands, print_growth

COMMANDS = ["index", "references Base.run --seconds 0", "impact shared --seconds 0", "impact --tests shared"]
_FILES = {
    "jobs/job_#.py": "from base import Base, shared\nclass Job#(Base):\n    def run(self):\n        shared()\n"
    "def start_#(job):\n    job.run()\n",
    "tests/test_#.py": "from jobs.job_# import Job#, start_#\ndef test_it():\n    start_#(Job#())\n",
}


def write_project(root: Path, count: int) -> Path:
    for folder in ("jobs", "tests"):
        (root / folder).mkdir(parents=True)
    (root / "base.py").write_text("class Base:\n    def run(self): ...\ndef shared(): ...\n")
    for number in map(str, range(count)):
        for path, text in _FILES.items():
            (root / path.replace("#", number)).write_text(text.replace("#", number))
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=4_000)
    count = parser.parse_args().count
    with tempfile.TemporaryDirectory() as scratch:
        roots = [write_project(Path(scratch, str(each)), each) for each in (count // 10, count)]
        print_growth(*(measure_commands(root, Path(scratch, "cache"), COMMANDS) for root in roots))


if __name__ == "__main__":
    main()
