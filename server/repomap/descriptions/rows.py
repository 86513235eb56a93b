"""The format of the descriptions' file: a header with its version, then one sorted row for each sentence."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from repomap.base.errors import InvalidRequestError, RepoMapError
from repomap.base.limits import MAX_SENTENCE_CHARS
from repomap.descriptions.results import BadRow
from repomap.files.masking import mask_prose
from repomap.files.roles import DESCRIPTIONS_FILE
from repomap.files.text import split_lines

FORMAT = 1
TOP_FOLDER = "./"

_HEADER = f"# repomap descriptions, format {FORMAT}. Model-written. Columns: path, definition, code hash, sentence."
_VERSION = re.compile(r"^# repomap descriptions, format (\d{1,9})", re.MULTILINE)
_ROW = re.compile(r"([^\t]+)\t([^\t]*)\t([0-9a-f]{8})(?:\+([0-9]{1,7}))?\t(.*)")
_CONFLICT_MARK = re.compile(r"(<{7,}|\|{7,}|={7,}|>{7,})(?: |$)")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\U000e0000-\U000e007f]")
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")
_LETTER = re.compile(r"[^\W\d_]")


class Row(NamedTuple):
    path: str  # a folder's ends with "/"
    name: str  # the definition's qualified name; "" for a folder, or for the lines of a file outside its definitions
    offset: int  # which of a long subject's lines the sentence is about, blank ones aside
    code_hash: str  # of the code when the sentence was written
    sentence: str


class Table(NamedTuple):
    rows: list[Row]
    bad_rows: list[BadRow]
    other_lines: list[str]  # comments and bad rows, which a rewrite keeps


class NewerFormatError(RepoMapError):
    pass


def parse(text: str) -> Table:
    """Return the file's rows. Of a merge conflict, both sides count."""
    if (version := max(map(int, _VERSION.findall(text)), default=FORMAT)) > FORMAT:
        raise NewerFormatError(
            f"{DESCRIPTIONS_FILE} has format {version}, and this repomap reads format {FORMAT}. Upgrade repomap."
        )
    table, is_ancestor = Table([], [], []), False
    for number, line in enumerate(split_lines(text), 1):
        match = _ROW.fullmatch(line)
        if not match and (mark := _CONFLICT_MARK.match(line)):
            is_ancestor = mark[1].startswith("|")  # the rows that both sides started from, up to "======="
            if mark[1].startswith("<"):
                table.bad_rows.append(BadRow(number, "A merge conflict. The next write keeps the rows of both sides."))
        elif match and _is_sentence(sentence := printable(match[5])):
            if not is_ancestor:
                table.rows.append(Row(match[1], match[2], int(match[4] or 0), match[3], sentence))
        elif line.strip() and not _VERSION.match(line):
            table.other_lines.append(line)
            if not line.startswith("#"):
                expected = f"a path, a definition, a code hash and a sentence of up to {MAX_SENTENCE_CHARS} characters"
                table.bad_rows.append(BadRow(number, f"Expected {expected}, with tabs between them."))
    return table


def render(rows: Iterable[Row], other_lines: Iterable[str]) -> str:
    lines = (
        f"{row.path}\t{row.name}\t{row.code_hash}{f'+{row.offset}' if row.offset else ''}\t{row.sentence}"
        for row in sorted(set(rows))
    )
    return "\n".join([_HEADER, *other_lines, *lines, ""])


def printable(text: str) -> str:
    """Return the text on one line, without control characters or marks that reorder or hide text."""
    return " ".join(_UNPRINTABLE.sub(" ", _COLOUR_CODE.sub("", text)).split())


def fits_a_column(text: str) -> bool:
    return not _UNPRINTABLE.search(text)


def checked_sentence(text: str) -> str:
    """Return a new sentence as it is stored: printable, and with its credentials masked."""
    sentence = printable(text)
    if not _LETTER.search(sentence):
        raise InvalidRequestError("The sentence has no words.")
    if len(sentence) > MAX_SENTENCE_CHARS:
        raise InvalidRequestError(f"The sentence has {len(sentence):,} characters; the limit is {MAX_SENTENCE_CHARS}.")
    return mask_prose(sentence)


def _is_sentence(text: str) -> bool:
    return 0 < len(text) <= MAX_SENTENCE_CHARS
