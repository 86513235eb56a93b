"""Debounce the events of files that are written all the time, such as a log that git does not ignore."""

from collections.abc import Iterable

_QUIET_SECONDS = 1.0
_LONGEST_DELAY_SECONDS = 30.0
_PROMPT_EVENTS = 3  # an editor's save can take this many


class BusyFiles:
    """Holds back a file whose events keep coming, until they pause. Times are in seconds. Not thread-safe."""

    def __init__(self) -> None:
        self._bursts: dict[str, tuple[int, float]] = {}  # the number of events so far, and the time of the last
        self._held_since: dict[str, float] = {}

    def due(self, paths: Iterable[str], now: float) -> set[str]:
        """Note an event for each of `paths`, and return the files to index now, some of them held back before."""
        self._bursts = {path: burst for path, burst in self._bursts.items() if now - burst[1] < _QUIET_SECONDS}
        due = set()
        for path in paths:
            count = self._bursts.get(path, (0, now))[0] + 1
            self._bursts[path] = count, now
            if count > _PROMPT_EVENTS:
                self._held_since.setdefault(path, now)
            else:
                due.add(path)
        for path, since in list(self._held_since.items()):
            if path not in self._bursts or now - since > _LONGEST_DELAY_SECONDS:
                del self._held_since[path]
                due.add(path)
        return due

    def flush(self) -> set[str]:
        """Return the files that are held back, for a question that must see them."""
        held, self._held_since = set(self._held_since), {}
        return held
