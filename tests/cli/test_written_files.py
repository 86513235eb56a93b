"""A file that a command writes is whole, or else the old one is still there."""

import resource
import signal
import subprocess

import pytest

from support import REPOMAP, run, write_files

FILES = {"shop/cart.py": "import store.rows\n", "store/rows.py": "def load(): ...\n"}


def test_a_full_disk_leaves_the_old_page(root):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) - 1, len(before) - 1))

    assert run(write_files(root, FILES), "diagram", "--html", "../page.html").returncode == 0
    before = (root.parent / "page.html").read_bytes()
    command = [REPOMAP, "diagram", "--html", "../page.html"]
    done = subprocess.run(command, cwd=root, preexec_fn=limit_file_size, capture_output=True, text=True)
    assert (done.returncode, "page.html: File too large" in done.stderr) == (2, True)
    assert {file.name: file.read_bytes() for file in root.parent.iterdir() if file.is_file()} == {"page.html": before}


@pytest.mark.parametrize(("link", "is_followed"), [("page.html", False), ("../page.html", True)])
def test_only_a_link_outside_the_workspace_is_followed(root, link, is_followed):
    target = write_files(root.parent, {"private.txt": "mine"}) / "private.txt"
    target.chmod(0o600)
    (write_files(root, FILES) / link).symlink_to(target)
    assert run(root, "diagram", "--html", link).returncode == 0
    assert (root / link).read_text().startswith("<!doctype html>")
    assert (target.read_text() != "mine", target.stat().st_mode & 0o777) == (is_followed, 0o600)
