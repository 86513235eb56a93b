"""How one test file is run."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Launch(NamedTuple):
    """Files whose launches differ only in their `filters` share a command."""

    runner: str
    folder: str
    program: tuple[str, ...]  # with its options
    filters: tuple[str, ...] = ()  # select the file's tests; without any, all that `program` finds are run
    spell: Callable[[list[str]], Sequence[str]] = list  # turns the filters of all files into arguments
    batch: str = ""  # keeps the file apart from those of other batches
    may_find_nothing: bool = False  # such a command comes last, so that its failure holds up no other
