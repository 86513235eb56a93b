"""What Windows does differently, as far as it can be staged on any system."""

import errno
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from repomap.base.folders import sqlite_uri
from repomap.semantic.models.watchdog import kill_if_stalled
from support import words_only, write_files


def test_an_index_that_cannot_be_deleted_is_rebuilt_in_place(open_repo, root, monkeypatch):
    editor, command = (open_repo({"a.py": "def pay(): ..."}, settings=words_only(), watch=w) for w in (True, False))
    file = Path(editor.index().cache_dir, "index.sqlite")
    inode, unlink = file.stat().st_ino, Path.unlink

    def refuse(path, **options):
        if path.name in ("index.sqlite", "index.sqlite-wal", "index.sqlite-shm"):
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", refuse)
    assert command.index(force=True).symbols == 1
    write_files(root, {"b.py": "def pay_later(): ..."})
    assert [hit.name for hit in editor.symbols("pay")] == ["pay", "pay_later"]
    assert (editor.index(force=True).symbols, file.stat().st_ino) == (2, inode)


@pytest.mark.parametrize(
    ("path", "uri"),
    [(r"\\nas\home\é #1.db", "file:////nas/home/%C3%A9%20%231.db"), (r"C:\a.db", "file:///C:/a.db")],
)
def test_sqlite_gets_no_authority_in_a_uri(path, uri):
    assert sqlite_uri(PureWindowsPath(path)) == uri


@pytest.mark.parametrize(("code", "stalls"), [("input()", True), ("while time.process_time() < 1.2: pass", False)])
def test_only_a_child_that_hangs_is_killed(code, stalls):
    with subprocess.Popen([sys.executable, "-c", f"import time\n{code}"], stdin=subprocess.PIPE) as child:
        assert kill_if_stalled(child.pid, 0.5 if stalls else 1) is stalls
        assert bool(child.wait()) is stalls
