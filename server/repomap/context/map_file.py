"""Read and write the file that holds a map."""

from pathlib import Path

from repomap.base.errors import RepoMapError
from repomap.base.writing import write_atomically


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
    """Write the map, and any folder that it needs."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RepoMapError(f"Cannot write {file}: {error.strerror}.") from error
    write_atomically(file, markdown)
