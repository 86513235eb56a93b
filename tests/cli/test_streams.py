"""Signals and closed streams, as a shell gives them."""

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
