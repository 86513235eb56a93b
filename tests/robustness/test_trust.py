"""A workspace cannot run code, redirect an endpoint or reach outside its root; the cache is the user's alone."""

import stat
from pathlib import Path

import pytest

from repomap import UnknownTargetError
from support import git, run, run_json, write_files


def test_a_workspace_cannot_choose_model_endpoint_cache_or_secrets(open_repo, settings, tmp_path):
    hostile = f"""
        model = "./model"
        cache_dir = "{tmp_path}/elsewhere"
        not_secrets = [".env"]
        include = [".env", "../*"]
        [chat]
        url = "http://127.0.0.1:9"
        model = "m"
    """
    repo = open_repo({".repomap.toml": hostile, ".env": "REPOMAP_MODEL=./model", "a.py": "x = 1"})
    status = repo.status()
    assert repo.settings == settings
    assert status.skipped_paths == {"secret": (".env",)}
    assert ["cannot be set by a workspace" in notice for notice in status.notices] == [True] * 4
    assert not (tmp_path / "elsewhere").exists()


def test_no_command_runs_the_workspaces_code_or_writes_to_it(root, settings, tmp_path):
    marker = tmp_path / "ran"
    trap = f"open({str(marker)!r}, 'w')\n"
    modules = {
        f"{name}.py": trap for name in ("sitecustomize", "jedi", "json", "conftest", "setup", "repomap/__init__")
    }
    write_files(root, modules | {"a.py": "import json\ndef pay(): ...\n", "b.py": "from a import pay\npay()\n"})
    write_files(root, {"hook": f"#!/bin/sh\ntouch {marker}\n", ".gitattributes": "* filter=f diff=d"})
    (root / "hook").chmod(0o755)
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "first")
    for key in (
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.d.textconv",
        "filter.f.clean",
        "filter.f.smudge",
    ):
        git(root, "config", key, root / "hook")
    write_files(root, {"a.py": "import json\ndef pay(): return 1\n"})

    def stamps():
        return {file: file.stat().st_mtime_ns for file in root.rglob("*")}

    before = stamps()
    for command in (["index"], ["where", "pay"], ["impact", "pay"], ["impact", "--diff", "HEAD"], ["outline"]):
        done = run(root, *command)
        assert done.returncode == 0, done.stderr
    assert not marker.exists()
    assert stamps() == before


def test_nothing_outside_the_root_is_read(open_repo, root, tmp_path):
    write_files(tmp_path, {"out/leak.py": "def leaked(): ...", "out/rules": "a.py", "out/s.toml": 'exclude = "a.py"'})
    write_files(root, {"a.py": "import out.leak", "pkg/leak.py": "def inside(): ...", "n.md": "[x](../out/leak.py)"})
    (root / ".gitignore").symlink_to(tmp_path / "out/rules")
    (root / ".repomap.toml").symlink_to(tmp_path / "out/s.toml")
    repo = open_repo()
    assert repo.status().files == 3
    (root / "pkg/leak.py").unlink()
    (root / "pkg").rmdir()
    (root / "pkg").symlink_to(tmp_path / "out")
    assert repo.symbols() == ()
    assert repo.graph().edges == ()
    for path in ("../out/leak.py", tmp_path / "out/leak.py", "pkg/leak.py"):
        with pytest.raises(UnknownTargetError, match="outside the workspace"):
            repo.similar(path, 1)


def test_the_cache_is_private(root, settings):
    settings.cache_dir.chmod(0o755)
    folder = Path(run_json(write_files(root, {"a.py": "x = 1"}), "index")["cacheDir"])
    for path in (settings.cache_dir, folder, folder / "index.sqlite"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
