"""install.py. The editors' tests run it from nothing to an answer."""

import os
import runpy
import signal
import subprocess
import sys
import tomllib
import zipfile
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


def test_a_failure_leaves_the_folder_that_was_given(start, tmp_path):
    (tmp_path / "environment").mkdir()
    assert "failed" in start("--wheel", tmp_path / "missing-1.0-py3-none-any.whl", PYTHONPATH="").communicate()[1]
    assert list((tmp_path / "environment").iterdir()) == []


@pytest.mark.parametrize("is_ours", [False, True])
def test_an_environment_that_has_lost_its_python_keeps_its_files(start, tmp_path, is_ours):
    files = {"pyvenv.cfg": "home = /gone", "thesis.txt": "mine", "bin/backup": "mine", "lib/notes.txt": "mine"}
    environment = write_files(tmp_path / "environment", files | ({"bin/repomap": ""} if is_ours else {}))
    (environment / "bin/python").symlink_to(tmp_path / "gone")
    errors = start("--wheel", tmp_path / "missing-1.0-py3-none-any.whl", PYTHONPATH="").communicate()[1]
    assert ("missing-1.0" if is_ours else "has no working Python") in errors
    assert (environment / "bin/python").exists() == is_ours
    assert {(environment / name).read_text() for name in files if name != "pyvenv.cfg"} == {"mine"}


def index_with_torch(folder, version, needs=""):
    name, info = f"torch-{version}-py3-none-any.whl", f"torch-{version}.dist-info"
    write_files(folder, {"torch/index.html": f'<a href="{name}">{name}</a>'})
    with zipfile.ZipFile(folder / "torch" / name, "w") as wheel:
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n{needs}")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")
    return folder.as_uri()


@pytest.mark.parametrize("has_cpu_build", [True, False])
def test_an_extra_index_brings_no_cuda_and_a_mirror_that_does_is_announced(start, tmp_path, has_cpu_build):
    cuda = index_with_torch(tmp_path / "cuda", "2.9.0", "Requires-Dist: nvidia-cublas-cu12\n")
    mirror = index_with_torch(tmp_path / "cpu", "2.8.0+cpu") if has_cpu_build else cuda
    indexes = {"REPOMAP_TORCH_INDEX": mirror, "PIP_EXTRA_INDEX_URL": cuda, "PIP_NO_INDEX": "0", "PYTHONPATH": ""}
    steps, output = start("--wheel", tmp_path / "missing-1.0-py3-none-any.whl", **indexes).communicate()
    assert ("Successfully installed torch-2.8.0+cpu" in output, "CUDA" in steps) == (has_cpu_build, not has_cpu_build)
