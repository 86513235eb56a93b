"""Commands that the resident process answers."""

import dataclasses
import os
import shutil
import subprocess
import sys

import psutil
import pytest

from repomap import Settings
from repomap.api.resident.messages import resident_folder
from repomap.semantic import worker_pid
from support import eventually, has_exited, run, run_json, write_files

FILES = {
    "shop/prices.py": "def total(items):\n    return sum(items)\n",
    "shop/cart.py": "from shop.prices import total\n\n\ndef checkout(items):\n    return total(items)\n",
}


@pytest.fixture(autouse=True)
def project(isolated, root, monkeypatch):
    monkeypatch.setenv("REPOMAP_RESIDENT", "1")
    monkeypatch.setenv("REPOMAP_WORDS_ONLY", "1")
    write_files(root, FILES)


def resident_pid():
    settings = Settings.load()
    return worker_pid(dataclasses.replace(settings, cache_dir=resident_folder(settings.cache_dir)))


def users(root):
    return [each["path"] for each in run_json(root, "references", "total", "--seconds", "0")["references"]]


def test_it_answers_as_the_command_would_and_sees_each_change(root, isolated, monkeypatch):
    commands = [("where", "total"), ("impact", "shop/prices.py", "--json"), ("impact", "nothing_like_it"), ("map",)]

    def outputs():
        done = [run(root, *command) for command in commands]
        (root / "repo-map.md").unlink()
        return [(each.returncode, each.stdout, each.stderr) for each in done]

    with monkeypatch.context() as alone:
        alone.delenv("REPOMAP_RESIDENT")
        expected = outputs()
        assert resident_pid() is None  # the project is small
    assert outputs() == expected
    pid = resident_pid()
    assert any("index.sqlite" in file.path for file in psutil.Process(pid).open_files())

    write_files(root, {"shop/bill.py": "from shop.prices import total\n"})
    assert "shop/bill.py" in users(root)
    (isolated / "config.toml").write_text('secrets = ["bill.py"]\n')
    assert "shop/bill.py" not in users(root)
    assert resident_pid() == pid

    assert run_json(root, "stop") == {"stopped": True}
    assert has_exited(pid)


def test_commands_go_on_when_it_is_killed_or_its_files_are_damaged(root, isolated):
    expected = users(root)
    psutil.Process(killed := resident_pid()).kill()
    eventually(lambda: has_exited(killed))
    assert users(root) == expected
    pid = resident_pid()

    (index,) = (isolated / "cache").glob("workspaces/*/index.sqlite")
    index.write_bytes(os.urandom(20_000))
    assert users(root) == expected
    assert resident_pid() == pid

    shutil.rmtree(isolated / "cache")
    eventually(lambda: has_exited(pid))


def test_it_exits_when_idle(root, monkeypatch):
    monkeypatch.setenv("REPOMAP_IDLE_SECONDS", "0.5")
    assert users(root)
    assert list(resident_folder(Settings.load().cache_dir).rglob("lock"))
    eventually(lambda: resident_pid() is None)


def test_it_searches_by_meaning(root, settings, monkeypatch):
    monkeypatch.delenv("REPOMAP_WORDS_ONLY")
    for options in (["--wait"], []):
        answer = run_json(root, "where", "adding up what the goods cost", *options)
        assert answer["state"] == "ready"
        assert answer["coverage"]["embedded"] == answer["coverage"]["embeddable"] > 0
    assert resident_pid()


def test_a_command_loads_no_index_before_it_asks():
    script = "import sys, repomap.cli.entry as entry; entry.build_parser(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "repomap.cli.wiring_commands" in loaded
    assert not {"repomap.index", "repomap.graph", "repomap.languages"}.intersection(loaded)
