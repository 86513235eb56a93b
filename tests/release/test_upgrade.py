"""A cache that release 0.1.0 wrote still opens, and keeps its vectors.

cache-0.1.0.tar.xz holds `project`, and the `vectors` and `workspaces` folders that `repomap index` and `repomap stop`
of that release left for it.
"""

import os
import shutil
import socket
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

from repomap import RepoMap
from repomap.base.folders import ROOT_FILE, workspace_folder
from repomap.base.settings import Endpoint
from repomap.index import seal
from support import write_files


@pytest.fixture
def old_project(settings, tmp_path):
    with tarfile.open(Path(__file__).with_name("cache-0.1.0.tar.xz")) as archive:
        archive.extractall(settings.cache_dir, filter="data")
    root = Path(shutil.move(settings.cache_dir / "project", tmp_path / "old"))
    (folder,) = (settings.cache_dir / "workspaces").iterdir()
    folder = folder.rename(workspace_folder(settings.cache_dir, root))
    (folder / ROOT_FILE).write_bytes(os.fsencode(root))
    seal.write(folder / "index.sqlite")  # unpacking changed its times, and it must not be dropped for that
    return write_files(root, {"new.py": "def send_mail(letter):\n    smtp.send(letter)\n"})


@pytest.mark.parametrize("lost", ["nothing", "vectors", "workspaces/*/chroma-*"])
def test_where_passages_still_go_through_the_model_only_new_text_is_embedded(settings, old_project, lost):
    """Each of the two stores of vectors must be readable without the other."""
    for folder in settings.cache_dir.glob(lost):
        shutil.rmtree(folder)
    with socket.socket() as closed:  # a team store that is down, so no vector can come from there
        closed.bind(("127.0.0.1", 0))
        team = Endpoint(f"http://127.0.0.1:{closed.getsockname()[1]}")
        with RepoMap(old_project, settings=replace(settings, team=team)) as repo:
            status = repo.index()
            assert (status.state, status.files, status.computed) == ("ready", 6, 1)
            assert status.embedded == status.embeddable > 6
            assert repo.where("shrinking pictures").hits[0].symbol == "make_thumbnail"


def test_by_default_it_answers_as_a_fresh_cache_does(settings, old_project, tmp_path):
    fresh = shutil.copytree(old_project, tmp_path / "fresh")
    answers = []
    for root in (old_project, fresh):
        with RepoMap(root, settings=settings) as repo:
            status = repo.index()
            assert (status.state, status.embedded) == ("ready", status.embeddable)
            answers.append([(hit.symbol, hit.score) for hit in repo.where("shrinking pictures").hits])
    assert answers[0] == answers[1]
    assert answers[0][0][0] == "make_thumbnail"
