"""The time that each phase of the work takes, which `--verbose` shows."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("repomap.phases")


@contextmanager
def phase(name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    log.info("%7.3f s  %s", time.perf_counter() - started, name)
