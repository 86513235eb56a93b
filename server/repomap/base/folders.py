"""Where things live in the cache folder."""

import hashlib
import os
import re
from pathlib import Path, PurePath

from repomap.base.errors import CacheError

INDEX_FILE = "index.sqlite"
ROOT_FILE = "root.txt"


def workspaces_folder(cache_dir: Path) -> Path:
    return cache_dir / "workspaces"


def workspace_folder(cache_dir: Path, root: Path) -> Path:
    """Return the folder that holds everything stored for the workspace at `root`."""
    digest = hashlib.blake2b(os.fsencode(root), digest_size=8).hexdigest()
    readable = re.sub(r"[^A-Za-z0-9_-]+", "_", root.name)[:32]
    return workspaces_folder(cache_dir) / f"{readable}-{digest}"


def sqlite_uri(file: PurePath) -> str:
    """Return a file's URI as SQLite takes it: the server of a UNC path belongs in the path, not the authority."""
    return re.sub("^file://(?=[^/])", "file:////", file.as_uri())


def make_private(folder: Path) -> Path:
    """Create `folder` and its missing parents for the user alone: the cache holds copies of source code."""
    try:
        for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
            missing.mkdir(mode=0o700, exist_ok=True)
        if os.name == "posix":
            status = folder.stat()
            if status.st_uid != os.geteuid():
                raise CacheError(f"{folder} belongs to another user. Set REPOMAP_CACHE_DIR to a folder of your own.")
            if status.st_mode & 0o077:
                folder.chmod(0o700)
    except OSError as error:
        raise CacheError(
            f"Cannot write to {folder}: {error.strerror}. Set REPOMAP_CACHE_DIR to a writable folder."
        ) from error
    return folder
