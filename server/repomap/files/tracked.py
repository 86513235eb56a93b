"""The paths that git tracks, which no ignore rule hides. Read from its index file, so no git config can run code."""

import bisect
import struct
from functools import cached_property
from pathlib import Path

_LARGEST_INDEX_BYTES = 100_000_000
_STAT_BYTES = 40
_EXTENDED = 0x4000


class Tracked:
    def __init__(self, top: Path) -> None:
        self._file = top / ".git" / "index"

    def holds(self, path: str, is_folder: bool) -> bool:
        """`path` starts at the top of the repository. A folder counts if anything in it is tracked."""
        wanted = path.encode(errors="replace") + b"/" * is_folder
        at = bisect.bisect_left(self._paths, wanted)
        found = self._paths[at] if at < len(self._paths) else b""
        return found.startswith(wanted) if is_folder else found == wanted

    @cached_property
    def _paths(self) -> list[bytes]:
        """In git's order, which is that of their bytes. Empty for a format that is not known."""
        try:
            if self._file.is_symlink() or not self._file.is_file() or self._file.stat().st_size > _LARGEST_INDEX_BYTES:
                return []
            return _parse(self._file.read_bytes())
        except (OSError, ValueError, IndexError, struct.error):
            return []


def _parse(data: bytes) -> list[bytes]:
    """Versions 2 to 4 with SHA-1, as in gitformat-index(5)."""
    signature, version, count = struct.unpack_from(">4sII", data)
    if signature != b"DIRC" or version not in (2, 3, 4):
        return []
    paths = []
    at, path = 12, b""
    for _ in range(count):
        start = at
        (flags,) = struct.unpack_from(">H", data, at + _STAT_BYTES + 20)
        at += _STAT_BYTES + 22 + (2 if flags & _EXTENDED else 0)
        kept = b""
        if version == 4:  # the path continues the one before it, less some of its end
            dropped = data[at] & 0x7F
            while data[at] & 0x80 and dropped < len(path):
                at += 1
                dropped = (dropped + 1) << 7 | data[at] & 0x7F
            at += 1
            kept = path[: len(path) - dropped]
        end = data.index(b"\0", at)
        path = kept + data[at:end]
        if len(path) != flags & 0xFFF:
            return []
        paths.append(path)
        at = end + 1 if version == 4 else start + (end - start + 8) // 8 * 8
    return paths
