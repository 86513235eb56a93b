"""Ways to order entries so that a short list is a broad one."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def varied(items: Iterable[T], kind_of: Callable[[T], Hashable]) -> list[T]:
    """Return the first of each kind, then the second of each, and so on."""
    seen: Counter[Hashable] = Counter()

    def turn(item: T) -> int:
        seen[kind_of(item)] += 1
        return seen[kind_of(item)]

    return sorted(items, key=turn)


def blended(groups: Iterable[Sequence[T]]) -> list[T]:
    """Return the items of all groups in one list.

    Both come best first; a better group gets more of its items in early.
    """
    scored = [(rank * at, item) for rank, group in enumerate(groups, 2) for at, item in enumerate(group, 1)]
    return [item for _, item in sorted(scored, key=lambda entry: entry[0])]
