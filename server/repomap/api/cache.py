"""The indexes in the cache folder: list them, and remove those that are of no more use."""

import contextlib
import os
import shutil
import time
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from repomap.api.status import folder_bytes
from repomap.base.folders import INDEX_FILE, ROOT_FILE, workspaces_folder
from repomap.base.settings import Settings
from repomap.semantic import release_workspace

_DAY_SECONDS = 86_400


@dataclass(frozen=True, slots=True)
class CachedIndex:
    root: str  # "" if the folder does not say
    cache_dir: str
    cache_bytes: int
    idle_days: int
    vanished: bool
    removed: bool = False


@dataclass(frozen=True, slots=True)
class CacheReport:
    cache_dir: str
    indexes: tuple[CachedIndex, ...]
    model_bytes: int
    vector_bytes: int


def cache_report(settings: Settings, *, prune: bool = False, idle_days: int | None = None) -> CacheReport:
    """Return what the cache holds. `prune` removes indexes not in use: vanished ones, and any idle for `idle_days`."""
    indexes = []
    for folder in _index_folders(settings):
        root = _root_of(folder)
        idle = int(max(0, time.time() - _last_used(folder)) // _DAY_SECONDS)
        entry = CachedIndex(root, str(folder), folder_bytes(folder), idle, _has_vanished(root))
        is_unwanted = entry.vanished or not root or (idle_days is not None and idle >= idle_days)
        indexes.append(replace(entry, removed=_remove(settings, folder)) if prune and is_unwanted else entry)
    models, vectors = (folder_bytes(settings.cache_dir / name) for name in ("models", "vectors"))
    return CacheReport(str(settings.cache_dir), tuple(indexes), models, vectors)


def remove_vanished(settings: Settings) -> None:
    for folder in _index_folders(settings):
        if _has_vanished(_root_of(folder)):
            _remove(settings, folder)


def _index_folders(settings: Settings) -> list[Path]:
    try:
        return sorted(folder for folder in workspaces_folder(settings.cache_dir).iterdir() if folder.is_dir())
    except OSError:
        return []


def _root_of(folder: Path) -> str:
    try:
        return os.fsdecode((folder / ROOT_FILE).read_bytes()).replace("\0", "")
    except OSError:
        return ""


def _last_used(folder: Path) -> float:
    with contextlib.suppress(OSError):
        return (folder / ROOT_FILE).stat().st_mtime
    return time.time()


def _has_vanished(root: str) -> bool:
    return bool(root) and not os.path.isdir(root)


def _remove(settings: Settings, folder: Path) -> bool:
    try:
        with FileLock(folder / f"{INDEX_FILE}.lock", timeout=0):
            if not release_workspace(settings, folder):
                return False
            shutil.rmtree(folder, ignore_errors=True)
    except (Timeout, OSError):
        return False
    return not (folder / INDEX_FILE).exists()
