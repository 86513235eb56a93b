"""What a writer sees of a subject: its code in pieces, each of which gets one sentence."""

import math
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from repomap.context.describing.choosing import LONGEST_SUBJECT
from repomap.context.wording import one_line
from repomap.descriptions.results import Wanted
from repomap.descriptions.rows import TOP_FOLDER
from repomap.descriptions.subjects import Subject
from repomap.index.chunking import LONGEST_CHUNK
from repomap.index.snapshot import Snapshot

_PIECE_CHARS = 2_600
_LINE_CHARS = 160
_COMMENT_LINES = 6
_ENTRIES = 30
_NAMES_PER_FILE = 4


class Piece(NamedTuple):
    subject: Subject
    line: int  # where it begins; 0 for the first piece, which stands for the whole
    text: str

    @property
    def wanted(self) -> Wanted:
        subject = self.subject
        whole = f"{subject.path}:{subject.line}" if subject.symbol else subject.path
        return Wanted(whole, f"{subject.path}:{self.line}" if self.line else whole, subject.name, self.text)


def pieces_of(snapshot: Snapshot, subject: Subject) -> list[Piece]:
    if subject.is_folder:
        return [Piece(subject, 0, _fitted(_listing(snapshot, subject.path)))]
    text, symbol, own = snapshot.lines(subject.path), subject.symbol, subject.lines[:LONGEST_SUBJECT]
    size = math.ceil(len(own) / math.ceil(len(own) / LONGEST_CHUNK)) if own else 1
    comment = range(symbol.lead_line, symbol.start_line)[:_COMMENT_LINES] if symbol else ()
    pieces = []
    for at in range(0, len(own) or 1, size):
        numbers = [*(() if at else comment), *own[at : at + size]]
        pieces.append(Piece(subject, own[at] if at else 0, _fitted([text[number - 1] for number in numbers])))
    return pieces


def _listing(snapshot: Snapshot, folder: str) -> list[str]:
    """Return a line for each subfolder and source file, with the file's first definitions."""
    prefix, entries = folder.removeprefix(TOP_FOLDER), dict[str, str]()
    for path, file in snapshot.files.items():
        if file.role == "code" and path.startswith(prefix) and len(entries) < _ENTRIES:
            name, slash, _ = path.removeprefix(prefix).partition("/")
            tops = () if slash else [each.name for each in snapshot.symbols(path) if each.parent < 0]
            entries[name] = f"{name}{slash} {', '.join(tops[:_NAMES_PER_FILE])}"
    return list(entries.values())


def _fitted(lines: Sequence[str]) -> str:
    shown = "\n".join(one_line(line.expandtabs(2)[:_LINE_CHARS]).rstrip() for line in lines)
    return textwrap.dedent(shown)[:_PIECE_CHARS]
