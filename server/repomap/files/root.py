"""Which folders may be a workspace."""

import os
from pathlib import Path

from repomap.base.errors import WorkspaceError


def checked_root(folder: str | os.PathLike[str]) -> Path:
    root = Path(os.path.realpath(os.path.expanduser(folder)))
    if not os.path.isdir(root):
        raise WorkspaceError(f"{root} {'is not a folder' if os.path.exists(root) else 'does not exist'}.")
    home = Path(os.path.realpath(os.path.expanduser("~")))
    if root == root.parent or home.is_relative_to(root):
        what = "is your home folder" if root == home else "holds your home folder"
        what = "is the root of the file system" if root == root.parent else what
        raise WorkspaceError(f"{root} {what}, not a project, so it is not indexed. Open a project's folder.")
    return root
