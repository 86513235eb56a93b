"""Background work that waits for a quiet moment."""

import threading
import time
from collections.abc import Callable

_LONGEST_DEFERRAL_SECONDS = 3.0
_RECHECK_SECONDS = 0.05


class Debouncer:
    """Runs `work` on a thread once `seconds` have passed since the last call of `schedule`.

    While `is_busy`, it waits a little longer: threads share one interpreter, so the work would slow an answer down.
    """

    def __init__(self, seconds: float, work: Callable[[], object], is_busy: Callable[[], bool]) -> None:
        self._seconds = seconds
        self._work = work
        self._is_busy = is_busy
        self._thread: threading.Thread | None = None
        self._cancelled = threading.Event()

    @property
    def is_pending(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    def schedule(self) -> None:
        self.cancel()
        cancelled = self._cancelled = threading.Event()
        thread = self._thread = threading.Thread(target=self._run, args=(cancelled,), daemon=True)
        thread.start()

    def cancel(self) -> None:
        self._cancelled.set()

    def _run(self, cancelled: threading.Event) -> None:
        due = time.monotonic() + self._seconds
        cancelled.wait(self._seconds)
        while defers(due, self._is_busy) and not cancelled.wait(_RECHECK_SECONDS):
            pass
        if not cancelled.is_set():
            self._work()


def defers(due: float, is_busy: Callable[[], bool]) -> bool:
    """Return whether background work that is due at a monotonic time should still wait."""
    late = time.monotonic() - due
    return late < 0 or (late < _LONGEST_DEFERRAL_SECONDS and is_busy())
