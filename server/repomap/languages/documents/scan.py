"""What reading a document's lines yields."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Heading(NamedTuple):
    title: str
    level: int
    first_row: int  # rows count from 0; this is the overline, if there is one
    title_row: int
    last_row: int


@dataclass
class Scan:
    headings: list[Heading] = field(default_factory=list)
    links: list[tuple[int, str]] = field(default_factory=list)  # line and target
    prose_rows: set[int] = field(default_factory=set)  # neither code nor markup
