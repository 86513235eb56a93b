"""Read one file of the workspace, or say why not. All text enters through `judge`, which masks its credentials."""

import hashlib
import os
import stat
import sys
import time
from pathlib import Path
from typing import NamedTuple

from repomap.base.decoding import decode
from repomap.base.limits import MAX_DESCRIPTIONS_BYTES, MAX_FILE_BYTES, MAX_NOTEBOOK_BYTES
from repomap.base.settings import ROLES, Role
from repomap.files import skips
from repomap.files.env_templates import is_env_template, keys_only, values_of
from repomap.files.masking import Masked, mask_file
from repomap.files.notebooks import as_script, is_notebook
from repomap.files.roles import DESCRIPTIONS_FILE
from repomap.files.text import is_binary, normalize

# A second write within one tick of the file system's clock (2 s on FAT) would leave the stamp as it was.
_SETTLING_NS = 2_000_000_000
_HIDDEN_MARK = "-"
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class ListedFile(NamedTuple):
    """A file that its name and place do not rule out."""

    path: str
    stamp: str
    size: int
    included: bool  # named by `include`, so it may be generated or minified
    not_secret: bool  # named by the user's `not_secrets`
    role: Role | None = None  # given by the workspace's settings

    @property
    def treatment(self) -> int:
        """Changes when the settings would judge the same content differently."""
        return self.included + 2 * self.not_secret + 4 * (None, *ROLES).index(self.role)

    @classmethod
    def with_treatment(cls, path: str, treatment: int) -> "ListedFile":
        return cls(path, "", 0, bool(treatment & 1), bool(treatment & 2), (None, *ROLES)[treatment >> 2])


class Content(NamedTuple):
    stamp: str  # "" while too young to be trusted
    digest: str
    text: str
    skip: str
    role: Role | None = None
    warning: str = ""  # how `text` may differ from what an editor shows
    masked: int = 0  # how many credentials `text` hides


def stamp_of(status: os.stat_result) -> str:
    # The change time tells an edit that restored size and mtime, as `cp -p` and `rsync -t` can.
    # Windows gives the creation time in its place, though not from every call.
    changed = 0 if sys.platform == "win32" else status.st_ctime_ns
    return f"{status.st_mtime_ns}:{changed}:{status.st_size}"


def is_link(status: os.stat_result) -> bool:
    """Return whether this is a symbolic link or a Windows junction, which Python reports as a plain folder."""
    if sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return True
    return stat.S_ISLNK(status.st_mode)


def size_limit(path: str) -> int:
    if path == DESCRIPTIONS_FILE:
        return MAX_DESCRIPTIONS_BYTES
    return MAX_NOTEBOOK_BYTES if is_notebook(path) else MAX_FILE_BYTES


def digest_of(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def read(root: Path, candidate: ListedFile) -> Content:
    file = os.path.join(root, candidate.path)
    try:
        # The file, or a folder above it, may have become a link or a pipe since it was listed.
        if _leads_through_link(root, candidate.path):
            return Content("", "", "", skips.LINK)
        with open(os.open(file, _OPEN_FLAGS), "rb") as stream:
            status = os.fstat(stream.fileno())
            if not stat.S_ISREG(status.st_mode):
                return Content("", "", "", skips.SPECIAL)
            data = stream.read(min(status.st_size, size_limit(candidate.path)) + 1)
    except OSError:
        return Content("", "", "", skips.UNREADABLE)
    stamp = stamp_of(status) if abs(time.time_ns() - status.st_mtime_ns) > _SETTLING_NS else ""
    return content_of(candidate, data)._replace(stamp=stamp)


def content_of(candidate: ListedFile, data: bytes) -> Content:
    """Return what the index would hold of a file with these bytes."""
    if len(data) > size_limit(candidate.path):
        return Content("", "", "", skips.TOO_LARGE)
    text, encoding = decode(data)
    if is_binary(data, text):
        return Content("", "", "", skips.BINARY)
    content = judge(candidate, normalize(text))
    return content._replace(warning=f"not UTF-8; read as {encoding}") if encoding and not content.skip else content


def _leads_through_link(root: Path, path: str) -> bool:
    folder = str(root)
    return any(is_link(os.lstat(folder := f"{folder}/{name}")) for name in path.split("/")[:-1])


def judge(candidate: ListedFile, text: str) -> Content:
    """Apply the rules on content, to a file's text or an editor's buffer."""
    name, warning = candidate.path.rpartition("/")[2], ""
    if is_notebook(name):
        if (script := as_script(text)) is None:
            return Content("", "", "", skips.MALFORMED_NOTEBOOK)
        text, warning = (
            script.text,
            "" if script.has_true_lines else "its cells are not saved line by line, so line numbers are approximate",
        )
    if len(text) > (MAX_FILE_BYTES if is_notebook(name) else size_limit(candidate.path)):
        return Content("", "", "", skips.TOO_LARGE)
    if not candidate.not_secret and skips.holds_only_secrets(name, text):
        return Content("", "", "", skips.SECRET)
    if not (candidate.included or candidate.role) and (reason := skips.content_reason(name, text)):
        return Content("", "", "", reason)
    shown, hidden = Masked(text, ()) if candidate.not_secret else _without_credentials(candidate.path, text)
    digest = digest_of(shown) + (f"{_HIDDEN_MARK}{digest_of(repr(hidden))[:16]}" if hidden else "")
    return Content("", digest, shown, "", candidate.role, warning, len(hidden))


def hidden_part(digest: str) -> str:
    """Return the part of a file's digest that stands for its masked values, which its text cannot show to differ."""
    return digest.partition(_HIDDEN_MARK)[2]


def _without_credentials(path: str, text: str) -> Masked:
    if is_env_template(path.rpartition("/")[2]):
        return Masked(keys_only(text), values_of(text))
    return mask_file(path, text)
