"""Read and write the file that holds a map."""

import os
import shutil
from pathlib import Path

from repomap.base.errors import RepoMapError


def read_map(file: Path) -> str | None:
    """Return the map's text, with the line endings that git may have changed put back.

    A link could lead anywhere, and is not followed.
    """
    if file.is_symlink() or not file.is_file():
        return None
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise RepoMapError(f"Cannot read {file}: {error.strerror}.") from error


def write_map(file: Path, markdown: str) -> None:
    """Write the map whole or not at all. A link is replaced, not written through."""
    if file.exists() and not file.is_file() and not file.is_symlink():
        raise RepoMapError(f"Cannot write {file}: it is not a regular file. `--output -` prints the map.")
    draft = file.with_name(f".{file.name}.{os.getpid()}.tmp")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                stream.write(markdown.encode())
            if file.is_file() and not file.is_symlink():
                shutil.copymode(file, draft)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RepoMapError(f"Cannot write {file}: {error.strerror}.") from error
