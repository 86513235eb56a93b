"""Background work that waits for a quiet moment."""

import threading
from collections.abc import Callable


class Debouncer:
    """Runs `work` on a thread once `seconds` have passed since the last call of `schedule`."""

    def __init__(self, seconds: float, work: Callable[[], object]) -> None:
        self._seconds = seconds
        self._work = work
        self._timer: threading.Timer | None = None

    @property
    def is_pending(self) -> bool:
        return bool(self._timer and self._timer.is_alive())

    def schedule(self) -> None:
        self.cancel()
        timer = self._timer = threading.Timer(self._seconds, self._work)
        timer.daemon = True
        timer.start()

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
