"""A note of how the last writer left the index's files.

SQLite keeps no checksums, so damage can give wrong answers with no error. Only writers change these files, under the
lock; if the files differ from the note, a writer was killed or something else wrote to them, and they are not trusted.
"""

import os
from pathlib import Path


def write(file: Path) -> None:
    if (state := _state(file)) != _recorded(file):
        _seal_of(file).write_bytes(state)


def is_intact(file: Path) -> bool:
    return _recorded(file) == _state(file)


def _seal_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.seal")


def _recorded(file: Path) -> bytes:
    try:
        return _seal_of(file).read_bytes()
    except OSError:
        return b""


def _state(file: Path) -> bytes:
    return f"{_stamp(str(file))} {_stamp(f'{file}-wal')}".encode()


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return "-"
    return f"{status.st_size}:{status.st_mtime_ns}" if status.st_size else "-"  # a reader may leave an empty log
