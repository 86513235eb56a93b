"""What a sentence can be about: a definition, the rest of a file, or a folder. Each has a hash of its code."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from repomap.descriptions.rows import TOP_FOLDER, Row, printable
from repomap.files.reading import digest_of
from repomap.files.roles import DESCRIPTIONS_FILE
from repomap.index.chunking import LONGEST_CHUNK
from repomap.index.snapshot import Snapshot
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS, Symbol

_HASH_CHARS = 8
_CONTAINER_KINDS = TYPE_KINDS | {"module", "section"}


class Subject(NamedTuple):
    path: str  # a folder's ends with "/"
    symbol: Symbol | None
    lines: Sequence[int]  # those that are its own: not blank, and for a type or a file not its members'
    code_hash: str

    @property
    def name(self) -> str:
        return name_of(self.symbol)

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/")

    @property
    def line(self) -> int:
        """The line that stands for the whole of it; 0 for a folder."""
        return self.symbol.name_line if self.symbol else self.lines[0] if self.lines else int(not self.is_folder)

    @property
    def key(self) -> tuple[str, str, int]:
        """Tells it from its namesakes, within one snapshot."""
        return self.path, self.name, self.line

    def row(self, sentence: str, line: int = 0) -> Row:
        """Return a row for a sentence about `line`. Only a long definition or a file has parts."""
        has_parts = not self.symbol or len(self.lines) > LONGEST_CHUNK
        offset = min(sum(own < line for own in self.lines), len(self.lines) - 1) if line > self.line else 0
        return Row(self.path, self.name, max(0, offset) if has_parts else 0, self.code_hash, sentence)

    def line_of(self, row: Row) -> int:
        return self.lines[row.offset] if 0 < row.offset < len(self.lines) else self.line


def name_of(symbol: Symbol | None) -> str:
    return printable(symbol.qualified_name) if symbol else ""


def subject_at(snapshot: Snapshot, path: str, line: int) -> Subject:
    """Return the innermost definition that holds a line or has it in its comment, or else the file."""
    symbols = snapshot.symbols(path)
    holders = [each for each in symbols if each.lead_line <= line <= each.end_line and not _is_local(each, symbols)]
    named_here = next((each for each in holders if each.name_line == line), None)  # and not its first parameter
    return subject_of(snapshot, path, named_here or (holders[-1] if holders else None))


def subject_of(snapshot: Snapshot, path: str, symbol: Symbol | None) -> Subject:
    """Return a definition, or for None the file. Its hash leaves out its name, its layout and its members' code."""
    text, symbols = snapshot.lines(path), snapshot.symbols(path)
    numbers = set(range(symbol.start_line, min(symbol.end_line, len(text)) + 1) if symbol else range(1, len(text) + 1))
    members = []
    if symbol is None or symbol.kind in _CONTAINER_KINDS:
        at = symbols.index(symbol) if symbol else -1
        members = [each for each in symbols if each.parent == at and each.kind in CALLABLE_KINDS | _CONTAINER_KINDS]
    numbers -= {line for member in members for line in range(member.lead_line, member.end_line + 1)}
    lines = [number for number in sorted(numbers) if text[number - 1].strip()]
    code = " ".join([*(text[number - 1] for number in lines), *sorted(member.name for member in members)])
    if symbol and symbol.name:
        code = "".join(piece for piece in re.split(r"(\W)", code) if piece != symbol.name)
    return Subject(path, symbol, lines, _hash(["".join(code.replace("'", '"').split())]))


def folder_subjects(snapshot: Snapshot) -> Mapping[str, Subject]:
    """Return each folder that holds an indexed file. Its hash is of the names of the code and folders in it."""
    return snapshot.memo(_folder_subjects)


def _folder_subjects(snapshot: Snapshot) -> dict[str, Subject]:
    names: dict[str, set[str]] = {}
    for file in snapshot.files.values():
        path = file.path
        while path and path != DESCRIPTIONS_FILE:
            path, name = posixpath.split(path)
            names.setdefault(f"{path}/" if path else TOP_FOLDER, set()).update([name] * (file.role == "code"))
    return {folder: Subject(folder, None, (), _hash(sorted(inside))) for folder, inside in names.items()}


def _is_local(symbol: Symbol, symbols: Sequence[Symbol]) -> bool:
    is_declaration = symbol.kind not in CALLABLE_KINDS | _CONTAINER_KINDS
    return is_declaration and symbol.parent >= 0 and symbols[symbol.parent].kind in CALLABLE_KINDS


def _hash(pieces: Iterable[str]) -> str:
    return digest_of("/".join(pieces))[:_HASH_CHARS]
