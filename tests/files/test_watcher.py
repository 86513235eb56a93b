import shutil
from pathlib import Path

import pytest

from repomap.files import events, watcher
from support import eventually, words_only, write_files


@pytest.fixture(params=[events.InotifyEvents, events.RecursiveEvents])
def watching(request, root, monkeypatch):
    monkeypatch.setattr(watcher, "open_events", request.param)
    write_files(root, {"a.py": "", "src/b.py": "", "unwatched/c.py": ""})
    watching = watcher.Watcher(root)
    assert watching.follow({"", "src"})
    yield watching
    watching.close()


def gather(watching, last):
    seen = set()
    eventually(lambda: seen.update(watching.drain()) or last in seen)
    return seen


def test_changes_are_seen_in_the_watched_folders_only(watching, root):
    write_files(root, {"unwatched/c.py": "x", "src/données.py": "x"})
    (root / "src/b.py").rename(root / "src/moved.py")
    (root / "a.py").unlink()
    assert gather(watching, "a.py") == {"a.py", "src/b.py", "src/données.py", "src/moved.py"}
    assert not watching.follow({"", "src"})


def test_a_replaced_folder_is_watched_again(watching, root):
    shutil.rmtree(root / "src")
    (root / "src").mkdir()
    gather(watching, "src")
    watching.follow({"", "src"})
    seen = set()
    eventually(lambda: (root / "src/new.py").touch() or seen.update(watching.drain()) or "src/new.py" in seen)


def test_a_folder_is_reported_on_from_when_it_is_followed(watching, root):
    assert watching.follow({"", "unwatched"})
    write_files(root, {"src/b.py": "x", "unwatched/c.py": "x"})
    assert gather(watching, "unwatched/c.py") == {"unwatched/c.py"}
    assert not watching.follow({""})


def test_a_server_follows_a_renamed_folder(watching, open_repo, root):
    repo = open_repo({"old/deep/a.py": "def pay(): ..."}, watch=True, settings=words_only())
    repo.index()
    (root / "old").rename(root / "new")
    eventually(lambda: [hit.path for hit in repo.symbols("pay")] == ["new/deep/a.py"])
    repo.index()
    write_files(root, {"new/deep/b.py": "def refund(): ..."})
    assert eventually(lambda: repo.symbols("refund"))[0].path == "new/deep/b.py"


def test_a_file_saved_just_before_a_question_is_in_its_answer(open_repo, root):
    repo = open_repo({"a.py": ""}, watch=True, settings=words_only())
    repo.index()
    for number in range(20):
        (root / "a.py").write_text(f"def saved_{number}(): ...\n")
        assert [hit.name for hit in repo.symbols(f"saved_{number}")] == [f"saved_{number}"]


def test_a_full_queue_of_events_is_noticed(root):
    queue = events.InotifyEvents(write_files(root, {"src/a": "", "src/b": ""}))
    queue.follow({"src"})
    for _ in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) // 2 + 1):
        (root / "src/a").touch()
        (root / "src/b").touch()
    assert queue.drain() == {"src/a", "src/b", events.ROOT}
    queue.close()


def test_a_change_before_a_large_project_is_watched_is_not_lost(open_repo, root):
    repo = open_repo({f"folder{number}/a.csv": "a" for number in range(600)}, watch=True, settings=words_only())
    assert eventually(lambda: repo.status().state != "indexing")
    write_files(root, {"folder7/early.py": "def early(): ..."})
    assert eventually(lambda: repo.symbols("early"))[0].path == "folder7/early.py"
    repo.index()
    write_files(root, {"folder8/late.py": "def late(): ..."})
    assert repo.symbols("late")[0].path == "folder8/late.py"
