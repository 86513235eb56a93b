import doctest
import re
import subprocess
import sys
from pathlib import Path

import repomap
from context.shop import SHOP
from support import PATIENCE_SECONDS, git, write_files

PAGE = Path(__file__).parents[2] / "docs" / "python-api.md"
TEXT = PAGE.read_text(encoding="utf-8")


def test_the_examples_run_and_the_script_needs_no_main_guard(root, tmp_path, settings, monkeypatch):
    write_files(root, SHOP)
    for command in (["init"], ["add", "."], ["commit", "-m", "start"]):
        git(root, *command)
    (script := tmp_path / "script.py").write_text(re.search(r"```python\n(.*?)```", TEXT, re.DOTALL)[1])
    done = subprocess.run([sys.executable, script], cwd=root, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert (done.stdout, done.stderr) == ("shop/web/views.py:4 check_password\n", "")

    monkeypatch.chdir(root)
    results = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted) == (0, TEXT.count("\n>>> "))


def test_the_page_names_every_public_method_and_type():
    methods = [name for name in dir(repomap.RepoMap) if not name.startswith("_")]
    assert [name for name in (*methods, *repomap.__all__) if not re.search(rf"[`=]{name}\b", TEXT)] == []
