"""Earlier commits as evidence for a report."""

import pytest

from repomap.history import CommitSearch
from repomap.history.store import HISTORY_FILE
from support import git, write_files

TWINS = dict.fromkeys(("app/alpha.py", "app/omega.py"), "def draw(widget):\n    return widget.paint()\n")
REPORT = "The widget flickers\n" + "When I draw it twice, there is a flicker that I would not expect to see at all."


@pytest.fixture
def project(root):
    write_files(root, TWINS)
    git(root, "init", "-q", "-b", "main")
    commit(root, "Start")
    return root


def commit(root, message, *changed):
    for path in changed:
        (root / path).chmod((root / path).stat().st_mode ^ 0o100)  # the content stays the same
    git(root, "add", "-A")
    git(root, "commit", "-q", "--allow-empty", "-m", message)


def known(root, folder, *terms):
    folder.mkdir(exist_ok=True)
    history = CommitSearch(root, folder)
    history.refresh(wait=True)
    return set(history.files_changed_for(terms))


def test_only_ancestors_of_head_count_whatever_the_cache_has_seen(by_words, project):
    repo = by_words()
    commit(project, "Stop the flicker", "app/omega.py")
    assert repo.where(REPORT, wait=True).hits[0].path == "app/omega.py"
    git(project, "checkout", "-q", "HEAD~")
    assert repo.where(REPORT).hits[0].path == "app/alpha.py"
    assert repo.where(REPORT, wait=True).hits[0].path == "app/alpha.py"
    git(project, "checkout", "-q", "main")
    assert repo.where(REPORT, wait=True).hits[0].path == "app/omega.py"


def test_a_workspace_below_the_top_has_its_own_paths(project, tmp_path):
    write_files(project, {"other.py": "", "app/ünï code.py": ""})
    commit(project, "Stop the flicker\n\nIn two places.", "app/omega.py")
    commit(project, "Note the flicker")
    assert known(project / "app", tmp_path / "cache", "flicker") == {"omega.py", "ünï code.py"}


def test_a_damaged_store_is_read_again(project, tmp_path):
    commit(project, "Stop the flicker", "app/omega.py")
    write_files(tmp_path / "cache", {HISTORY_FILE: "not a database" * 100})
    assert known(project, tmp_path / "cache", "flicker") == {"app/omega.py"}


def test_a_shallow_clone_a_plain_folder_and_a_machine_without_git_do_without(project, tmp_path, monkeypatch):
    commit(project, "Stop the flicker", "app/omega.py")
    git(tmp_path, "clone", "-q", "--depth=1", project.as_uri(), "shallow")
    assert known(tmp_path / "shallow", tmp_path / "a", "flicker") == set()
    assert known(write_files(tmp_path / "plain", TWINS), tmp_path / "b", "flicker") == set()
    monkeypatch.setenv("PATH", "")
    assert known(project, tmp_path / "c", "flicker") == set()
