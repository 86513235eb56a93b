"""Bound the work of reading routes, and note each place where a bound is reached."""

from collections.abc import Iterator
from contextlib import contextmanager

from repomap.frameworks.model import RouteGap

_MAX_NESTING = 64  # of calls, imports and look-ups in each other
_SPARE_STEPS = 500_000  # beyond one for each character that is read: calls can multiply, as can loops
_TOO_DEEP = "calls and imports lead too deep"
_TOO_MUCH = "calls and loops repeat too often"


class Budget:
    def __init__(self) -> None:
        self.steps_left = _SPARE_STEPS
        self.place = ("", 1)  # the path and the line that are being read
        self.running: list[object] = []
        self._gaps: dict[tuple[str, str], RouteGap] = {}

    @property
    def gaps(self) -> list[RouteGap]:
        return sorted(self._gaps.values())

    def note_gap(self, cause: str, place: tuple[str, int] | None = None) -> None:
        path, line = place or self.place
        self._gaps.setdefault((path, cause), RouteGap(path, line, cause))

    def has_steps(self) -> bool:
        """Return whether work may go on. If not, that is noted as a gap."""
        if self.steps_left <= 0:
            self.note_gap(_TOO_MUCH)
        return self.steps_left > 0

    def renew(self) -> None:
        self.steps_left = _SPARE_STEPS

    @contextmanager
    def at(self, path: str, line: int) -> Iterator[None]:
        """Read the code at a place. If that fills Python's stack, what was found until then is kept."""
        self.place = path, line
        try:
            yield
        except RecursionError:
            self.note_gap(_TOO_DEEP)

    @contextmanager
    def nested(self, subject: object) -> Iterator[bool]:
        """Yield whether to go into `subject`: not in a circle, too deep, or after too much work."""
        self.steps_left -= 1
        may_enter = subject not in self.running and self.has_steps()
        if may_enter and len(self.running) >= _MAX_NESTING:
            self.note_gap(_TOO_DEEP)
            may_enter = False
        self.running.append(subject)
        try:
            yield may_enter
        finally:
            self.running.pop()
