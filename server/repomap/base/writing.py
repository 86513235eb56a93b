"""Write a file for the user, whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path

from repomap.base.errors import RepoMapError


def write_atomically(file: Path, text: str) -> None:
    """Replace `file` in one step, so that a failure leaves the old one. A link is replaced, not written through."""
    draft = file.parent / f".repomap-{secrets.token_hex(8)}.tmp"
    try:
        if file.exists() and not file.is_file():
            raise RepoMapError(f"Cannot write {file}: it is not a regular file.")
        try:
            with draft.open("xb") as stream:
                if file.is_file() and not file.is_symlink():
                    shutil.copymode(file, draft)
                stream.write(text.encode(errors="replace"))
                stream.flush()
                os.fsync(stream.fileno())  # some file systems report a full disk only now
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RepoMapError(f"Cannot write {file}: {error.strerror}.") from error
