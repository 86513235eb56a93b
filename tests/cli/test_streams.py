"""Signals and closed streams, as a shell gives them."""

import os
import signal
import subprocess
import sys

import pytest

from support import REPOMAP, write_files

INTERRUPT_AN_IMPORT = """
import signal, sys
sys.addaudithook(lambda event, details: event == "import" and details[0] == {!r} and signal.raise_signal(signal.SIGINT))
from repomap.cli import main
sys.exit(main(["status"]))
"""


@pytest.mark.parametrize("module", ["argparse", "sqlite3"])
def test_ctrl_c_during_start_up_is_quiet(root, module):
    done = subprocess.run([sys.executable, "-c", INTERRUPT_AN_IMPORT.format(module)], cwd=root, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.parametrize(
    ("command", "status", "output", "error"),
    [
        ("symbols pay >&-", 2, "", "repomap: standard output is closed."),
        ("lsp >&-", 2, "", "repomap: standard output is closed."),
        ("symbols pay 2>&- <&-", 0, "a.py", ""),
        ("symbols pay -C missing 2>&-", 2, "", ""),
        ("lsp <&-", 1, "", ""),
    ],
)
def test_a_closed_stream_gives_no_traceback(root, command, status, output, error):
    write_files(root, {"a.py": "def pay(): ..."})
    done = subprocess.run(["sh", "-c", f'"$0" {command}', REPOMAP], cwd=root, capture_output=True, text=True)
    assert (done.returncode, done.stdout.partition(":")[0], done.stderr.partition(" To ")[0]) == (status, output, error)


def test_where_reads_standard_input_and_a_piped_hit_ends_with_its_source(root, monkeypatch):
    monkeypatch.setenv("REPOMAP_WORDS_ONLY", "1")
    write_files(root, {"café.py": "def brew():\n    raise Empty('no beans left')\n"})
    trace = 'Traceback (most recent call last):\r\n  File "C:\\app\\café.py", line 2, in brew\r\nEmpty\r\n'
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        done = subprocess.run([REPOMAP, "where", "-"], cwd=root, input=trace.encode(encoding), capture_output=True)
        assert done.stdout.decode() == "café.py:2:5: brew: the place named | raise Empty('no beans left')\n"
    for data, error in ((b"", b"is empty"), (b"\x89PNG\0\0\0\x0d" * 9, b"is not text"), (b"word " * 10**6, b"200,000")):
        done = subprocess.run([REPOMAP, "where", "-"], cwd=root, input=data, capture_output=True)
        assert (done.returncode, error in done.stderr) == (2, True), done.stderr


def test_output_is_whole_after_ctrl_z_even_if_python_is_told_not_to_buffer(root, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    write_files(root, {"a.py": "".join(f"def pay_{number}_{'x' * 150}(): ...\n" for number in range(200))})
    command = [REPOMAP, "symbols", "pay", "--limit", "200", "--json"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, bufsize=0) as process:
        start = process.stdout.read(1)  # the rest does not fit the pipe, so the write is still under way
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        process.send_signal(signal.SIGCONT)
        assert (start + process.stdout.read()).count(b'"qualifiedName"') == 200
