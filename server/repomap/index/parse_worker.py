"""A child of the parse pool: reads jobs from stdin, and writes their outcomes to stdout."""

import gc
import os
import pickle
import signal
import sys
from pathlib import Path
from typing import NamedTuple

from repomap.files import reading
from repomap.index.analysis import Outcome, analyse


class ParseJob(NamedTuple):
    candidate: reading.Candidate
    known_digest: str
    parse: bool = True


def run_job(root: Path, job: ParseJob) -> Outcome:
    content = reading.read(root, job.candidate)
    is_new = not content.skip and content.digest != job.known_digest
    analysis = analyse(job.candidate.path, content, parse=job.parse) if is_new else None
    return Outcome(job.candidate, content.stamp, content.skip, analysis, content.warning)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    gc.set_threshold(50_000)
    root = Path(sys.argv[1])
    try:
        while True:
            outcomes = [run_job(root, job) for job in pickle.load(sys.stdin.buffer)]
            pickle.dump(outcomes, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
            sys.stdout.buffer.flush()
    except (EOFError, BrokenPipeError):
        os._exit(0)


if __name__ == "__main__":
    serve()
