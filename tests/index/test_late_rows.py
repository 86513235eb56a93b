"""A server's first build of a large project stores words first. The rest follows, whoever syncs next."""

import sqlite3
from contextlib import closing

import pytest

from repomap import Settings
from repomap.index.workspace_index import WorkspaceIndex
from support import eventually, words_only, write_files

CATALOGUE = "locale/fr/app.po"
FILES = {
    CATALOGUE: 'msgid "overdue"\nmsgstr "En retard de %d jours"\n',
    "view.py": 'def show(days):\n    """Tell a reader that the book is late."""\n    return _("overdue") % days\n',
    "tests/test_view.py": "def test_show(): ...\n",
    "README.md": "# Loans\n\n" + "Books go out and come back.\n" * 5,
    **{f"data/{number}.csv": "a,b\n" * 20 for number in range(1_000)},
}


def rows(index):
    queries = (
        "SELECT * FROM passages",
        "SELECT * FROM messages ORDER BY file_id, line",
        "SELECT path, passages FROM files",
    )
    with closing(sqlite3.connect(f"file:{index.file}?mode=ro", uri=True)) as database:
        return [database.execute(query).fetchall() for query in queries]


def reasons(answer):
    return " ".join(hit.why for hit in answer.hits)


@pytest.fixture
def unfinished(root):
    """The index as a server leaves it that is killed right after its first answer."""
    with closing(WorkspaceIndex(write_files(root, FILES), Settings.load())) as index:
        index.sync(words_first=True)
        yield index


def test_the_next_sync_gives_the_rows_of_a_build_in_one_pass(unfinished):
    assert rows(unfinished)[:2] == [[], []]
    unfinished.sync(["view.py"])
    finished = rows(unfinished)
    assert [len(each) for each in finished[:2]] == [3, 1]
    unfinished.discard()
    unfinished.sync()
    assert rows(unfinished) == finished


def test_files_may_change_between_the_passes(unfinished, root):
    (root / CATALOGUE).unlink()
    write_files(root, {"view.py": "def renew(): ...\n"})
    unfinished.sync(words_first=True)
    assert unfinished.lacks_late_rows()
    unfinished.sync()
    passages, messages, _ = rows(unfinished)
    assert (sorted(text.split()[0] for *_, text in passages), messages) == (["Loans:", "renew", "test"], [])


def test_a_small_project_is_built_in_one_pass(root):
    with closing(WorkspaceIndex(write_files(root, {"a.py": "def pay(): ..."}), Settings.load())) as index:
        index.sync(words_first=True)
        assert not index.lacks_late_rows()


def test_a_command_finishes_what_a_server_left(unfinished, open_repo):
    answer = open_repo(settings=words_only()).where("En retard de 3 jours")
    assert 'uses the key "overdue"' in reasons(answer)
    assert "Translations" not in answer.notice


def test_a_server_answers_between_the_passes_and_says_what_it_lacks(unfinished, open_repo, monkeypatch):
    monkeypatch.setattr("repomap.index.updater._FIRST_ANSWER_SECONDS", 3_600)
    repo = open_repo(settings=words_only(), watch=True)
    eventually(lambda: repo.status().state == "embedding")
    answer = repo.where("tell a reader that a book is late")
    assert answer.hits[0].symbol == "show"
    assert answer.notice.endswith("Translations are still being read.")


def test_a_server_goes_on_to_the_translations_and_the_vectors(open_repo, settings):
    repo = open_repo(FILES, settings=settings, watch=True)
    answer = repo.where("En retard de 3 jours", wait=True)
    assert 'uses the key "overdue"' in reasons(answer)
    assert (answer.coverage.embedded, answer.coverage.embeddable, answer.notice) == (3, 3, "")
