"""Read the rows that a writer hands in: a place, a tab, and a sentence."""

import csv
import re
from collections.abc import Callable

from repomap.base.decoding import with_plain_line_endings
from repomap.base.errors import InvalidRequestError, UnknownTargetError
from repomap.base.limits import MAX_ARGUMENT_CHARS
from repomap.descriptions.results import BadRow
from repomap.descriptions.rows import Row, checked_sentence, fits_a_column
from repomap.descriptions.subjects import Subject, folder_subjects, subject_at, subject_of
from repomap.files.roles import DESCRIPTIONS_FILE
from repomap.files.text import split_lines
from repomap.index.lookup import indexed_file
from repomap.index.snapshot import Snapshot

_PLACE = re.compile(r"(.+?)(?::([0-9]{1,9})(?:[:-][0-9]{1,9})?)?:?")  # a column or a last line may follow
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def read_rows(snapshot: Snapshot, text: str, relative: Callable[[str], str]) -> tuple[list[Row], list[BadRow]]:
    """Return the good rows and the bad ones. `relative` turns a typed path into the workspace's."""
    rows, bad_rows = [], []
    for number, line in enumerate(split_lines(with_plain_line_endings(text)), 1):
        is_comment = line.startswith("# ")
        if line.strip() and not is_comment:
            try:
                place, sentence = _fields(line)
                subject, at = _subject(snapshot, place, relative)
                rows.append(subject.row(checked_sentence(sentence), at))
            except (InvalidRequestError, UnknownTargetError) as error:
                bad_rows.append(BadRow(number, str(error)))
    return rows, bad_rows


def _fields(line: str) -> list[str]:
    if len(line) > MAX_ARGUMENT_CHARS:
        raise InvalidRequestError(f"The row has {len(line):,} characters; the limit is {MAX_ARGUMENT_CHARS:,}.")
    fields = [field.strip() for field in line.split("\t") if field.strip()]
    if len(fields) != 2:
        found = f"{len(fields)} columns" if fields[1:] else "one column"
        raise InvalidRequestError(f"Expected PATH:LINE, a tab and a sentence, but found {found}.")
    # A spreadsheet quotes a whole field. Any other quotation mark belongs to the sentence.
    return [next(csv.reader([field]))[0] if _QUOTED.fullmatch(field) else field for field in fields]


def _subject(snapshot: Snapshot, place: str, relative: Callable[[str], str]) -> tuple[Subject, int]:
    """Return what a place names, and its line, which is 0 for a whole file or folder."""
    if not (match := _PLACE.fullmatch(place.replace("\\", "/"))):
        raise InvalidRequestError("The row names no path.")
    path = relative(match[1])
    if not fits_a_column(path) or path == DESCRIPTIONS_FILE:
        raise InvalidRequestError(f"{path!a} cannot have a description.")
    if folder := folder_subjects(snapshot).get(f"{path}/"):
        return folder, 0
    lines = indexed_file(snapshot, path).lines
    if match[2] is None:
        return subject_of(snapshot, path, None), 0
    if not 1 <= (line := int(match[2])) <= lines:
        raise UnknownTargetError(f"{path} has no line {line:,}: its lines are 1 to {lines:,}.")
    return subject_at(snapshot, path, line), line
