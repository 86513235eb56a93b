"""The child process that brings a workspace's store of commits up to `HEAD`. Arguments: the store and the workspace."""

import sqlite3
import sys
from pathlib import Path

from filelock import FileLock

from repomap.base.processes import lower_priority
from repomap.files.git import Git
from repomap.history import store
from repomap.index import database


def main(file: Path, root: Path) -> None:
    lower_priority()
    git = Git(root)
    with FileLock(f"{file}.lock", mode=0o600):
        head = git.head()
        if head and head != store.stored_head(file):
            try:
                store.update(file, git, head)
            except sqlite3.DatabaseError:
                database.delete(file)
                store.update(file, git, head)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
