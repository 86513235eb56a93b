"""install.py. The editors' tests run it from nothing to an answer."""

import os
import runpy
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from offline_install import offline_variables
from support import write_files

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def start(tmp_path):
    variables = os.environ | offline_variables(tmp_path / "offline")

    def start(*arguments, **more):
        command = [sys.executable, CHECKOUT / "install.py", tmp_path / "environment", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, env=variables | more, text=True, **pipes)

    return start


def test_it_asks_for_what_the_package_declares():
    script = runpy.run_path(str(CHECKOUT / "install.py"))
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    assert project["requires-python"] == f">=3.{script['OLDEST_MINOR']},<3.{script['NEWEST_MINOR'] + 1}"
    assert script["TORCH"] in project["dependencies"]


def test_a_failure_names_its_cause_and_leaves_nothing(start, tmp_path):
    installer = start("--wheel", tmp_path / "missing-1.0-py3-none-any.whl", PYTHONPATH="")
    steps, errors = installer.communicate()
    assert (installer.returncode, (tmp_path / "environment").exists()) == (1, False)
    assert "cannot be used, so torch comes from your usual index" in steps
    cause = errors.splitlines()[-1]
    assert cause.startswith("Installing repomap and its libraries failed: ERROR") and "missing-1.0" in cause


def test_a_cancelled_installation_leaves_nothing(start, tmp_path):
    installer = start()
    while not installer.stdout.readline().startswith("Installing"):
        assert installer.poll() is None
    installer.send_signal(signal.SIGTERM)
    assert installer.communicate()[1].endswith("The installation was cancelled.\n")
    assert not (tmp_path / "environment").exists()


def test_a_folder_with_other_files_is_left_alone(start, tmp_path):
    write_files(tmp_path, {"environment/thesis.txt": "mine"})
    assert "is not a virtual environment" in start().communicate()[1]
    assert (tmp_path / "environment/thesis.txt").read_text() == "mine"
