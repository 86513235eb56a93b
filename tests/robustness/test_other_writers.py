"""A process that holds the index's lock, and even one that is suspended with it, leaves no command waiting."""

import signal
import subprocess
import sys

import pytest

from repomap import Settings
from repomap.base.folders import INDEX_FILE, workspace_folder
from support import REPOMAP, run, write_files

FILES = {"pay.py": "def charge(): ...\n", "shop.py": "from pay import charge\ndef buy():\n    charge()\n"}
WRITER = """
import sys
from pathlib import Path
from repomap.index.write_lock import WriteLock
with WriteLock(Path(sys.argv[1])).held():
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def start_writer(root, monkeypatch):
    monkeypatch.setenv("REPOMAP_WORDS_ONLY", "1")
    folder, writers = workspace_folder(Settings.load().cache_dir, write_files(root, FILES)), []

    def start_writer():
        folder.mkdir(parents=True, exist_ok=True)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        writers.append(subprocess.Popen([sys.executable, "-c", WRITER, folder / INDEX_FILE], **pipes))
        writers[-1].stdout.readline()
        return writers[-1]

    start_writer.folder = folder
    yield start_writer
    for writer in writers:
        writer.kill()
        writer.communicate()


def users(root):
    return {line.partition(":")[0] for line in run(root, "references", "charge", "--seconds", "0").stdout.splitlines()}


def test_a_question_answers_from_the_stored_index_and_the_changes_since(root, start_writer):
    assert users(root) == {"shop.py"}
    start_writer()
    (root / "shop.py").rename(root / "store.py")
    assert users(root) == {"store.py"}


def test_a_first_build_that_is_suspended_is_not_waited_for(root, start_writer):
    start_writer().send_signal(signal.SIGSTOP)
    assert users(root) == {"shop.py"}
    assert not list(start_writer.folder.glob("standby-*"))


def test_a_wait_for_a_first_build_names_the_process(root, start_writer):
    writer, pipes = start_writer(), {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([REPOMAP, "symbols", "charge"], cwd=root, text=True, **pipes) as command:
        assert str(writer.pid) in command.stderr.readline()
        writer.kill()
        assert command.communicate()[0].startswith("pay.py:1:")
