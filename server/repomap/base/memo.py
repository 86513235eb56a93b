"""The one way to cache what is derived from an object that threads share."""

import threading
from collections.abc import Callable
from typing import Any, Self, TypeVar, TypeVarTuple

from repomap.base.cancellation import holding

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Memoizing:
    """A base for immutable objects, whose derived values live as long as they do."""

    def __init__(self) -> None:
        self._memos: dict[object, Any] = {}
        self._memo_locks: dict[object, threading.RLock] = {}

    def memo(self, build: Callable[[Self, *Arguments], T], *arguments: *Arguments) -> T:
        """Return `build(self, *arguments)`, computed once however many threads ask.

        Each value has its own lock, so one build may use others. A build that raises, or is cancelled, stores nothing.
        """
        memos, key = self._memos, (build, *arguments) if arguments else build
        if key not in memos:
            with holding(self._memo_locks.setdefault(key, threading.RLock())):
                if key not in memos:
                    memos[key] = build(self, *arguments)
                self._memo_locks.pop(key, None)
        value: T = memos[key]
        return value

    def forget(self) -> None:
        """Drop the memos. Those that refer back to this object would otherwise keep it until a garbage collection."""
        self._memos = {}
