"""Find the file that a user named, or say why it is not in the index."""

from collections.abc import Iterable

from repomap.base.errors import UnknownTargetError
from repomap.index.analysis import File
from repomap.index.snapshot import Snapshot


def indexed_file(snapshot: Snapshot, path: str) -> File:
    if file := snapshot.files.get(path):
        return file
    if skipped := skipped_entry(snapshot, path):
        raise UnknownTargetError(f"{path} is not in the index: {skipped} is skipped ({snapshot.skipped[skipped]}).")
    endings = [other for other in snapshot.files if other.endswith(f"/{path}")][:5]
    raise UnknownTargetError(f"{path} is not in the index.{suggestion(endings or nearest(path, snapshot.files))}")


def skipped_entry(snapshot: Snapshot, path: str) -> str:
    """Return the key of `snapshot.skipped` that leaves out a file or folder: itself or a folder above. Else ""."""
    names = path.removesuffix("/").split("/")
    entries = (path, *("/".join(names[:end]) + "/" for end in range(1, len(names) + 1)))
    return next((entry for entry in entries if entry in snapshot.skipped), "")


def nearest(name: str, names: Iterable[str]) -> list[str]:
    from rapidfuzz import fuzz, process  # only errors need it

    return [match[0] for match in process.extract(name, list(names), scorer=fuzz.ratio, limit=3, score_cutoff=50)]


def suggestion(names: list[str]) -> str:
    return f" Nearest: {', '.join(names)}." if names else ""
