"""Installed outside the checkout, from a wheel and from a git URL, it answers a question."""

import json
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from support import git, write_files

CHECKOUT = Path(__file__).parents[2]


def call(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_answers(source, tmp_path, root, settings):
    copy = tmp_path / "copy"
    shutil.copytree(CHECKOUT / "server", copy / "server", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, copy)
    if source == "wheel":
        call(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=copy)
        (requirement,) = (copy / "dist").glob("repomap_lsp-*.whl")
    else:
        for arguments in (["init"], ["add", "."], ["commit", "-m", "release"]):
            git(copy, *arguments)
        requirement = f"git+{copy.as_uri()}"

    # The dependencies are borrowed, to save gigabytes. A folder named in a .pth file brings no editable install along.
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(str(Path(pytest.__file__).parents[1]))
    python = environment / "bin" / "python"
    call(
        python,
        "-m",
        "pip",
        "install",
        "--no-build-isolation",
        "--no-deps",
        "--ignore-installed",
        requirement,
        cwd=tmp_path,
    )
    assert call(python, "-c", "import repomap; print(repomap.__file__)", cwd=root).startswith(str(packages))

    write_files(root, {"a.rs": "fn make_thumbnail(photo: Photo) { photo.resize() }", "b.py": "def send_mail(): ..."})
    answer = json.loads(
        call(environment / "bin" / "repomap", "where", "--wait", "--json", "shrinking pictures", cwd=root)
    )
    assert answer["hits"][0]["symbol"] == "make_thumbnail"
