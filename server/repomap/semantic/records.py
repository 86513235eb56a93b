"""Small JSON files that are either read as they were written, or not at all."""

import json
import os
import threading
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from repomap.base.errors import CacheError


def unwritable(path: Path, cause: object) -> CacheError:
    return CacheError(f"Cannot write to {path}: {cause}. Free some space, or set REPOMAP_CACHE_DIR to another folder.")


def write_record(path: Path, record: dict[str, Any]) -> None:
    """Replace `path` in one step, for the user alone. Its folder must exist."""
    body = json.dumps(record).encode()
    draft = path.with_name(f"{path.name}.{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(b"%08x\n%s" % (zlib.crc32(body), body))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_record(path: Path) -> dict[str, Any] | None:
    """Return the record, or None if the file is missing or damaged."""
    try:
        checksum, _, body = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    return json.loads(body) if body and checksum == b"%08x" % zlib.crc32(body) else None


def checksums(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Return the size and CRC of each file: empty for one that cannot be read."""
    return {name: _checksum(folder / name) for name in names}


def _checksum(path: Path) -> str:
    crc = 0
    try:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                crc = zlib.crc32(block, crc)
            return f"{file.tell()}:{crc:08x}"
    except OSError:
        return ""
