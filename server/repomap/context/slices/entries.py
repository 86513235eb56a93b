"""The sections of a slice, and ways to order their entries."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum
from typing import TypeVar

from repomap.context.packing import Line
from repomap.context.wording import clipped

T = TypeVar("T")

_ENTRY_CHARS = 400


class Section(Enum):
    SIGNATURES = "Signatures"
    RULES = "Rules and decisions"
    DOCUMENTS = "Documents"
    TESTS = "Tests"
    INTERNALS = "Internals"
    DEPENDENTS = "Dependents"
    DEPENDENCIES = "Depends on"
    SOURCE = "Source"

    @property
    def heading(self) -> Line:
        return Line((1 + list(Section).index(self),), f"## {self.value}")

    def entries(self, texts: Iterable[str]) -> list[Line]:
        heading = self.heading
        return [
            Line((*heading.place, at), f"- {clipped(text, _ENTRY_CHARS)}", (heading,)) for at, text in enumerate(texts)
        ]


def varied(items: Iterable[T], kind_of: Callable[[T], Hashable]) -> list[T]:
    """The first of each kind, then the second of each, and so on."""
    seen: Counter[Hashable] = Counter()

    def turn(item: T) -> int:
        seen[kind_of(item)] += 1
        return seen[kind_of(item)]

    return sorted(items, key=turn)


def blended(groups: Iterable[Sequence[T]]) -> list[T]:
    """Groups and their items come best first; a better group gets more of its items in early."""
    scored = [(rank * at, item) for rank, group in enumerate(groups, 2) for at, item in enumerate(group, 1)]
    return [item for _, item in sorted(scored, key=lambda entry: entry[0])]
