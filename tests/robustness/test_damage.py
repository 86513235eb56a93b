"""Whatever happens to the word index, the next use answers as a fresh index does, or says what is wrong."""

import errno
import os
import resource
import shutil
import signal
from pathlib import Path

import pytest

from repomap import RepoMap
from repomap.files import watcher
from repomap.index import parse_pool
from support import children_with, eventually, run, write_files

FILES = {f"m{number}.py": f"def pay_{number}():\n    return {'1 + ' * 200}1\n" for number in range(40)}


def overwrite(file, start, data):
    with file.open("r+b") as stream:
        stream.seek(start)
        stream.write(data)


def flip_a_name(file):
    data = file.read_bytes()
    if b"pay_7" in data:
        overwrite(file, 0, data.replace(b"pay_7", b"pay_x"))


DAMAGES = {
    "delete": Path.unlink,
    "empty": lambda file: os.truncate(file, 0),
    "halve": lambda file: os.truncate(file, file.stat().st_size // 2),
    "zero": lambda file: overwrite(file, 0, bytes(file.stat().st_size)),
    "zero the end": lambda file: overwrite(file, file.stat().st_size // 2, bytes(file.stat().st_size // 2)),
    "change a name": flip_a_name,
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_each_damaged_file_heals(open_repo, root, damage):
    with open_repo(FILES) as repo:
        expected, folder = repo.symbols("pay"), Path(repo.status().cache_dir)
    names = [file.name for file in folder.iterdir()]
    assert "index.sqlite" in names
    for name in names:
        if (folder / name).exists():
            DAMAGES[damage](folder / name)
        with RepoMap(root) as repo:
            assert repo.symbols("pay") == expected, name


@pytest.mark.parametrize("damage", ["delete", "zero", "the whole cache"])
def test_a_running_server_heals(open_repo, settings, damage):
    repo = open_repo(FILES, watch=True)
    folder = Path(repo.index().cache_dir)
    expected = repo.symbols("pay")
    shutil.rmtree(folder) if damage == "the whole cache" else DAMAGES[damage](folder / "index.sqlite")
    assert repo.symbols("pay") == expected
    assert repo.index().state == "ready"
    assert repo.where("pay").coverage.embedded == len(FILES)


def test_a_full_disk_is_named_and_loses_nothing(root):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    done = run(write_files(root, FILES), "symbols", "pay", preexec_fn=limit_file_size)
    assert done.returncode == 2
    assert "Free some disk space" in done.stderr
    assert len(run(root, "symbols", "pay", "-n", 99).stdout.splitlines()) == len(FILES)


def test_a_cache_that_cannot_be_written_is_named(root, monkeypatch):
    monkeypatch.setenv("REPOMAP_CACHE_DIR", "/proc/repomap")  # read-only for root too
    done = run(write_files(root, FILES), "where", "pay")
    assert done.returncode == 2
    assert "Cannot write to /proc/repomap" in done.stderr
    assert "REPOMAP_CACHE_DIR" in done.stderr


def test_killed_parse_children_cost_nothing(root, monkeypatch):
    monkeypatch.setattr(parse_pool, "_IN_PROCESS_BYTES", 0)
    monkeypatch.setattr(parse_pool, "_BATCH_BYTES", 1)
    killed = []

    def kill_children(activity):
        if activity.done == 1:
            killed.extend(children_with("repomap.index.parse_worker"))
            for child in killed:
                child.kill()

    with RepoMap(write_files(root, FILES), on_progress=kill_children) as repo:
        status = repo.status()
    assert killed
    assert (status.symbols, status.unparsed) == (len(FILES), {})


def test_at_the_watch_limit_files_are_polled(open_repo, root, settings, monkeypatch):
    def refuse(*_):  # the real limit is the whole machine's, so no test may reach it
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("inotify_simple.INotify.add_watch", refuse)
    repo = open_repo({"a.py": "def before(): ..."}, watch=True)
    assert any("limit on watches" in notice and "max_user_watches" in notice for notice in repo.index().notices)
    write_files(root, {"new/b.py": "def after(): ..."})
    assert eventually(lambda: repo.symbols("after"))[0].path == "new/b.py"


def test_a_cited_file_is_checked_even_if_its_event_is_lost(open_repo, root, settings, monkeypatch):
    monkeypatch.setattr(watcher.Watcher, "drain", lambda self: set())
    repo = open_repo({"a.py": "def pay(): ...\n#\n"}, watch=True)
    repo.index()
    before = (root / "a.py").stat()
    (root / "a.py").write_text("#\ndef pay(): ...\n")
    os.utime(root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.where("pay").hits[0].location.line == 2
