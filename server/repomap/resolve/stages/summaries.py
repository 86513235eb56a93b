"""The last stage makes a file's edges. Beside them it keeps what answers need to know about all files at once."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from repomap.resolve.nodes import Node
from repomap.resolve.steps import Stage, decoded

TYPE_IMPORT = "type-import"
DOCUMENT_LINK = "link"
MODULE_DECLARATION = "mod"
USE = "use"
IMPLEMENTATION = "implementation"
WIRE_KINDS = frozenset({"request", "name", "file", "runs", "fixture", IMPLEMENTATION})


@dataclass(frozen=True, slots=True)
class Dependency:
    """All that one file takes from another."""

    from_: str
    to: str
    kind: str  # as Link.kind, or one of WIRE_KINDS
    line: int  # of the first import of that kind
    names: tuple[str, ...]  # empty if any import takes the whole file
    reexport: bool  # some of it is passed on


@dataclass(frozen=True, slots=True)
class Unresolved:
    path: str
    line: int
    specifier: str
    kind: str


class FileLinks(NamedTuple):
    """A file's edges, folded into one for each other file."""

    dependencies: Sequence[tuple[str, str, str, int, tuple[str, ...], bool]]  # the fields of each Dependency
    unresolved: Sequence[tuple[str, int, str, str]]  # those of each Unresolved
    interfaces: Sequence[Node]  # that its classes declare


class FileSummary(NamedTuple):
    imports: tuple[int, int, int]  # how many lead into the workspace, out of it, and nowhere
    holds_tests: bool
    unserved_requests: Sequence[int]  # the lines of those that no route is known to serve
    packed_links: bytes  # only the diagram and its like need them

    def links(self) -> FileLinks:
        return FileLinks._make(decoded(self.packed_links))


def packed_links(links: FileLinks) -> bytes:
    return pickle.dumps(tuple(links))


SUMMARIES: Stage[tuple[Any, ...]] = Stage("edges")  # a FileSummary's fields: plain tuples load much faster
