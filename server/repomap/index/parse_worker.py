"""A child of the parse pool: reads jobs from stdin, and writes their outcomes to stdout."""

import gc
import os
import pickle
import signal
import sys
from pathlib import Path
from typing import NamedTuple

from repomap.files import reading
from repomap.index.analysis import analyse
from repomap.index.rows import Outcome, rows_of


class ParseJob(NamedTuple):
    candidate: reading.ListedFile
    known_digest: str
    parse: bool = True
    with_late_rows: bool = True

    @property
    def path(self) -> str:
        return self.candidate.path

    @property
    def size(self) -> int:
        return self.candidate.size

    def run(self, root: Path) -> Outcome:
        content = reading.read(root, self.candidate)
        is_new = not content.skip and content.digest != self.known_digest
        analysis = analyse(self.path, content, parse=self.parse, with_late_rows=self.with_late_rows) if is_new else None
        rows = rows_of(analysis) if analysis else None
        return Outcome(self.candidate, content.stamp, content.skip, rows, content.warning, content.masked)

    def without_parsing(self) -> "ParseJob":
        return self._replace(parse=False)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    gc.set_threshold(50_000)
    root = Path(sys.argv[1])
    try:
        while True:
            outcomes = [job.run(root) for job in pickle.load(sys.stdin.buffer)]
            pickle.dump(outcomes, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
            sys.stdout.buffer.flush()
    except (EOFError, BrokenPipeError):
        os._exit(0)


if __name__ == "__main__":
    serve()
