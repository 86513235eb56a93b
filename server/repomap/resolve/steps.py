"""What each stage has made of each file: the stored results, with newer ones laid over them in memory."""

import pickle
import sqlite3
import weakref
from array import array
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from repomap.index.stored import Stored
from repomap.resolve.lookups import Key, hashed

V = TypeVar("V")

Offers = Iterable[tuple[Key, object]]


@dataclass(frozen=True)
class Stage(Generic[V]):
    name: str
    # What other files can look up in one file's result: each key with a summary that leaves out line numbers.
    offers: Callable[[str, V], Offers] = lambda path, value: ()


class Step(NamedTuple):
    """One stage's result for one file, as it is stored."""

    value: bytes | None
    looked_up: bytes

    @classmethod
    def of(cls, value: object, looked_up: Iterable[Key] = ()) -> "Step":
        keys = array("I", map(hashed, looked_up)).tobytes()
        return cls(pickle.dumps(value, pickle.HIGHEST_PROTOCOL) if value else None, keys)


NO_STEP = Step(None, b"")
NewerSteps = Mapping[str, Mapping[str, Step]]  # by stage, then by path


class Steps:
    def __init__(self, stored: Stored, newer: NewerSteps) -> None:
        self._stored: Stored = weakref.proxy(stored)  # a cycle of references must not keep its transaction open
        self.newer = {stage: dict(steps) for stage, steps in newer.items()}

    def put(self, stage: Stage[V], path: str, step: Step) -> None:
        self.newer.setdefault(stage.name, {})[path] = step

    def encoded_value(self, stage: Stage[V], path: str) -> bytes | None:
        if step := self.newer.get(stage.name, {}).get(path):
            return step.value
        rows = self._stored.rows("SELECT value FROM steps WHERE stage = ? AND path = ?", stage.name, path)
        return rows[0][0] if rows else None

    def value(self, stage: Stage[V], path: str) -> V | None:
        value: V | None = decoded(self.encoded_value(stage, path))
        return value

    def values(self, stage: Stage[V]) -> dict[str, V]:
        """Return the result of each file that has one, in order of path."""
        found = dict(self._stored.rows("SELECT path, value FROM steps WHERE stage = ? AND value NOTNULL", stage.name))
        found |= {path: step.value for path, step in self.newer.get(stage.name, {}).items()}
        return {path: decoded(found[path]) for path in sorted(found) if found[path]}

    def readers(self, stage: Stage[V], keys: Set[int]) -> set[str]:
        """Return the files for which a stage has looked up any of the hashed keys."""
        if not keys:
            return set()
        looked_up = dict(self._stored.rows("SELECT path, looked_up FROM steps WHERE stage = ?", stage.name))
        looked_up |= {path: step.looked_up for path, step in self.newer.get(stage.name, {}).items()}
        return {path for path, data in looked_up.items() if not keys.isdisjoint(array("I", data))}


def decoded(data: bytes | None) -> Any:
    try:
        return None if data is None else pickle.loads(data)
    except Exception as error:  # damaged bytes can make pickle raise anything
        raise sqlite3.DatabaseError(f"a part of the graph cannot be read: {error!r}") from error
