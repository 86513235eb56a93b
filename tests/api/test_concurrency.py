"""What threads share: memos and cancellation."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from repomap.base.cancellation import Cancellation, Cancelled, check_cancelled, on_cancel
from repomap.base.memo import Memoizing
from support import PATIENCE_SECONDS


def test_eight_threads_build_a_memo_once():
    owner, builds, together = Memoizing(), [], threading.Barrier(8)

    def build(_, key):
        builds.append(key)
        threading.Event().wait(0.05)  # long enough for every other thread to ask
        return object()

    def ask(_):
        together.wait()
        return owner.memo(build, "key")

    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(ask, range(8)))) == 1
    assert builds == ["key"]


def test_a_cancelled_build_stores_nothing():
    owner, cancellation = Memoizing(), Cancellation()

    def build(_):
        cancellation.cancel()
        check_cancelled()
        return "built"

    with pytest.raises(Cancelled):
        cancellation.run(lambda: owner.memo(build))
    assert owner.memo(build) == "built"


def test_cancelling_interrupts_the_wait_for_a_child():
    cancellation, waiting = Cancellation(), threading.Event()

    def wait():
        with on_cancel(child.kill):
            waiting.set()
            child.wait()

    with ThreadPoolExecutor(1) as threads, subprocess.Popen([sys.executable, "-c", "input()"], stdin=-1) as child:
        job = threads.submit(cancellation.run, wait)
        waiting.wait()
        cancellation.cancel()
        assert isinstance(job.exception(PATIENCE_SECONDS), Cancelled)
