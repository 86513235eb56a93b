"""A cache that release 0.1.0 wrote still opens, and keeps its vectors.

cache-0.1.0.tar.xz holds `project`, and the `vectors` and `workspaces` folders that `repomap index` and `repomap stop`
of that release left for it.
"""

import os
import shutil
import tarfile
from pathlib import Path

import pytest

from repomap import RepoMap
from repomap.base.folders import ROOT_FILE, workspace_folder
from repomap.index import seal
from support import write_files


@pytest.mark.parametrize("lost", ["nothing", "vectors", "workspaces/*/chroma-*"])
def test_only_new_text_is_embedded(settings, tmp_path, lost):
    """Each of the two stores of vectors must be readable without the other."""
    with tarfile.open(Path(__file__).with_name("cache-0.1.0.tar.xz")) as archive:
        archive.extractall(settings.cache_dir, filter="data")
    for folder in settings.cache_dir.glob(lost):
        shutil.rmtree(folder)
    root = Path(shutil.move(settings.cache_dir / "project", tmp_path / "old"))
    (folder,) = (settings.cache_dir / "workspaces").iterdir()
    folder = folder.rename(workspace_folder(settings.cache_dir, root))
    (folder / ROOT_FILE).write_bytes(os.fsencode(root))
    seal.write(folder / "index.sqlite")  # unpacking changed its times, and it must not be dropped for that

    write_files(root, {"new.py": "def send_mail(letter):\n    smtp.send(letter)\n"})
    with RepoMap(root, settings=settings) as repo:
        status = repo.index()
        assert (status.state, status.files, status.computed) == ("ready", 6, 1)
        assert status.embedded == status.embeddable > 6
        assert repo.where("shrinking pictures").hits[0].symbol == "make_thumbnail"
