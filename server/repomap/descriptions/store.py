"""Read and change the descriptions' file on disk. No link is followed, and no other file is touched."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from repomap.base.cancellation import POLL_SECONDS, check_cancelled
from repomap.base.decoding import decode
from repomap.base.errors import RepoMapError
from repomap.base.limits import MAX_DESCRIPTIONS_BYTES
from repomap.base.writing import write_atomically
from repomap.descriptions.placing import Placer
from repomap.descriptions.rows import Row, Table, fits_a_column, parse, render
from repomap.files.roles import DESCRIPTIONS_FILE
from repomap.files.text import is_binary
from repomap.index.snapshot import Snapshot

_LIMIT = f"{MAX_DESCRIPTIONS_BYTES // 1_000_000} MB"


def text_of(data: bytes, name: str) -> str:
    """Return the text of rows, of which the caller has read at most one byte past the limit."""
    if len(data) > MAX_DESCRIPTIONS_BYTES:
        raise RepoMapError(f"{name} is over {_LIMIT}, which is the limit.")
    text = decode(data).text
    if is_binary(data, text) and text.count("\0") > text.count("\n"):  # a stray NUL spoils no row
        raise RepoMapError(f"{name} is not text.")
    return text


def read_table(root: Path) -> Table:
    return parse(_read(root / DESCRIPTIONS_FILE))


def update(root: Path, lock_file: Path, snapshot: Snapshot, new: Sequence[Row], *, prune: bool = False) -> int:
    """Merge `new` rows into the file as it is now, and return how many rows were pruned because their code is gone."""
    file = root / DESCRIPTIONS_FILE
    with _locked(lock_file):
        old_text = _read(file)
        table = parse(old_text)
        rows, gone = _merged(snapshot, table.rows, new)
        text = render(rows if prune else rows + gone, table.other_lines)
        if len(text.encode()) > MAX_DESCRIPTIONS_BYTES:
            raise RepoMapError(f"{DESCRIPTIONS_FILE} would be over {_LIMIT}, which is the limit. It is unchanged.")
        if text != old_text and (new or old_text):
            write_atomically(file, text)
    return len(gone) if prune else 0


def _merged(snapshot: Snapshot, old: Sequence[Row], new: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Return the rows to keep, under the present names of their code, and those whose code is gone.

    A new row replaces its subject's stale rows, and those about the same part of it.
    """
    placer = Placer(snapshot, old)  # without the new rows, so that moved code does not count as described already
    new_placer = Placer(snapshot, new)
    written = {(placed.subject.key, row.offset) for row in new if (placed := new_placer.place(row))}
    rewritten = {key for key, _ in written}
    kept, gone = list(new), list[Row]()
    for row in old:
        if (placed := placer.place(row)) is None:
            (gone if placer.is_gone(row) else kept).append(row)
        elif placed.is_stale:
            kept += [row] * (placed.subject.key not in rewritten)
        elif (placed.subject.key, row.offset) not in written:
            subject = placed.subject
            kept.append(row._replace(path=subject.path, name=subject.name) if fits_a_column(subject.path) else row)
    return kept, gone


def _read(file: Path) -> str:
    if not os.path.lexists(file):
        return ""
    if file.is_symlink() or not file.is_file():
        raise RepoMapError(f"{file} is a link or not a regular file, so it is neither read nor written.")
    try:
        with file.open("rb") as stream:
            return text_of(stream.read(MAX_DESCRIPTIONS_BYTES + 1), DESCRIPTIONS_FILE)
    except OSError as error:
        raise RepoMapError(f"Cannot read {file}: {error.strerror}.") from error


@contextmanager
def _locked(file: Path) -> Iterator[None]:
    lock = FileLock(file, mode=0o600)
    while not lock.is_locked:
        check_cancelled()
        with suppress(Timeout):
            lock.acquire(POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()
