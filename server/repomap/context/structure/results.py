"""What a structure holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

BoxKind = Literal["folder", "group", "file"]


@dataclass(frozen=True, slots=True)
class Box:
    key: str  # its path; a group has that of its first member, after its nesting level and a colon
    path: str  # "" for the top folder; a group has its folder's
    label: str
    kind: BoxKind
    parent: int  # an index into the boxes; -1 for the top folder
    test: bool  # it holds only tests or examples
    purpose: str
    routes: tuple[str, ...]  # the few shortest that it serves
    most_used: tuple[str, ...]  # the names that code outside it imports most
    entries: tuple[str, ...]  # its first few other entry points, each as its kind and name
    entry_counts: Mapping[str, int]  # by kind, routes too


class FileImport(NamedTuple):
    """A tuple, since a large project has a hundred thousand of them."""

    importer: int  # an index into the boxes
    imported: int
    line: int
    kind: str
    from_test: bool


@dataclass(frozen=True, slots=True)
class Structure:
    boxes: tuple[Box, ...]  # each before what it holds, and importers before what they import
    imports: tuple[FileImport, ...]
