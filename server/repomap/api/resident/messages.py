"""What a command and the resident process send each other, and where they meet."""

import base64
import hashlib
import pickle
import sys
from pathlib import Path
from typing import Any, NamedTuple

from repomap.base.settings import Settings
from repomap.base.version import __version__


class Call(NamedTuple):
    """One call of a `RepoMap` method, with all that its answer depends on besides the files."""

    root: Path
    root_identity: tuple[int, int]  # a container may share the cache, and have another folder at the same path
    settings: Settings
    environment: dict[str, str]  # for git and its ignore files
    method: str
    arguments: tuple[Any, ...]
    options: dict[str, Any]


def identity_of(folder: Path) -> tuple[int, int]:
    status = folder.stat()
    return status.st_dev, status.st_ino


def residents_folder(cache_dir: Path) -> Path:
    return cache_dir / "residents"


def resident_folder(cache_dir: Path) -> Path:
    """Return the folder of this installation's process. No other reads its pickles, so they need no version."""
    installation = ascii((sys.prefix, __file__, __version__)).encode()
    return residents_folder(cache_dir) / hashlib.blake2b(installation, digest_size=4).hexdigest()


def packed(value: object) -> str:
    return base64.b64encode(pickle.dumps(value, pickle.HIGHEST_PROTOCOL)).decode()


def unpacked(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))
