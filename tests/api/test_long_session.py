"""A server while files are written around it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from filelock import FileLock

from repomap import languages
from repomap.base.cancellation import Cancellation, Cancelled
from repomap.index.busy_files import BusyFiles
from repomap.index.workspace_index import WorkspaceIndex
from support import PATIENCE_SECONDS, eventually, git, words_only, write_files


@pytest.fixture
def serve(open_repo):
    def serve(files):
        repo = open_repo(files, watch=True, settings=words_only())
        repo.index()
        return repo

    return serve


def write_lock(repo):
    """While it is held the server cannot update its index, as during the sync of a large checkout."""
    return FileLock(Path(repo.status().cache_dir, "index.sqlite.lock"))


def test_writing_to_an_ignored_file_starts_no_sync(serve, root):
    repo = serve({".gitignore": "*.log\n", "debug.log": "", "a.py": "def pay(): ..."})
    with write_lock(repo):
        (root / "debug.log").write_text("a line\n")
        assert repo.status().state == "ready"
    (root / "debug.log").unlink()
    eventually(lambda: not repo.status().skipped)


def test_an_ignore_file_that_ignores_itself_still_counts(serve, root):
    repo = serve({"gen/.gitignore": "*\n", "gen/a.py": "def pay(): ..."})
    assert not repo.symbols("pay")
    (root / "gen/.gitignore").write_text(".gitignore\n")
    assert repo.symbols("pay")[0].path == "gen/a.py"


def test_a_busy_file_is_held_back_until_it_pauses_and_never_for_long():
    busy = BusyFiles()
    indexed = [tick for tick in range(400) if busy.due({"log.txt"}, tick / 10)]
    assert indexed == [0, 1, 2, 304]
    assert busy.due({"a.py"}, 40.0) == {"a.py"}
    assert busy.due((), 41.0) == {"log.txt"}
    assert busy.flush() == set()


def test_a_question_sees_the_changes_that_another_writer_holds_up(serve, root):
    repo = serve({"a.py": "def pay(): ...\n", "b.py": "def pay_later(): ...\n", "c.py": "def other(): ...\n"})
    with write_lock(repo):
        write_files(root, {"a.py": "#\n#\ndef pay(): ...\n", "c.py": "def changed(): ...\n"})
        (root / "b.py").unlink()
        assert [(hit.path, hit.start_line) for hit in repo.symbols("pay")] == [("a.py", 3)]
        answer = repo.where("pay")
        assert (answer.hits[0].location.line, answer.state) == (3, "ready")


def test_a_wait_for_the_index_can_be_cancelled(serve, root):
    repo, cancellation = serve({"a.py": "import b\n", "b.py": ""}), Cancellation()
    with ThreadPoolExecutor(1) as threads, write_lock(repo):
        write_files(root, {"a.py": ""} | {f"{at}.txt": "many words\n" * 50_000 for at in range(5)})
        job = threads.submit(cancellation.run, lambda: repo.impact("b.py"))
        eventually(job.running)
        cancellation.cancel()
        assert isinstance(job.exception(PATIENCE_SECONDS), Cancelled)
    assert repo.impact("b.py").dependents == ()


def test_status_does_not_wait_for_a_buffer_to_be_parsed(serve, monkeypatch):
    repo, parsing, done, parse = serve({"a.py": ""}), threading.Event(), threading.Event(), languages.parse

    def slow_parse(*arguments):
        parsing.set()
        assert done.wait(PATIENCE_SECONDS)
        return parse(*arguments)

    monkeypatch.setattr(languages, "parse", slow_parse)
    repo.set_buffer("a.py", "def pay(): ...\n")
    with ThreadPoolExecutor(1) as threads:
        question = threads.submit(repo.symbols, "pay")
        parsing.wait()
        assert repo.status().files == 1
        done.set()
        assert question.result()[0].name == "pay"


def test_a_long_run_of_comments_is_parsed(serve):
    repo = serve({"a.py": ""})
    comments = "# it's a comment\n\n" * 20_000
    repo.set_buffer("a.py", f'def pay(): ...\n{comments}TEXT = """\n{comments}# """\ndef refund(): ...\n')
    assert {hit.name for hit in repo.symbols()} == {"pay", "TEXT", "refund"}


QUESTIONS = {
    "where": lambda repo: repo.where("pay"),
    "symbols": lambda repo: repo.symbols("pay"),
    "impact": lambda repo: repo.impact("pay", seconds=0),
    "changes": lambda repo: repo.impact_of_changes("HEAD", seconds=0),
    "references": lambda repo: repo.references("pay", seconds=0),
    "context": lambda repo: repo.context(task="pay"),
    "status": lambda repo: repo.status(),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_an_answer_takes_one_snapshot(open_repo, root, monkeypatch, question):
    files = {"a.py": "def pay(): ...\n", "b.py": "from a import pay\n", "README.md": "# Pay\nSee `a.py`.\n"}
    repo, taken, take = open_repo(files, settings=words_only()), [], WorkspaceIndex.snapshot
    for command in (["init"], ["add", "."], ["commit", "-m", "first"], ["rm", "b.py"]):
        git(root, *command)
    repo.graph()
    monkeypatch.setattr(WorkspaceIndex, "snapshot", lambda index: taken.append(index) or take(index))
    QUESTIONS[question](repo)
    assert len(taken) == 1
