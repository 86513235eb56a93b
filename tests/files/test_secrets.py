"""No credential reaches the cache or an answer, whichever way its text comes in."""

import sqlite3
from contextlib import closing
from pathlib import Path

from repomap.base.folders import INDEX_FILE
from repomap.history import CommitSearch
from repomap.index import seal
from repomap.index.terms import terms_of
from support import cache_holds, commit_all, git, run, words_only, write_files

MARK = "zq7xjhunter7"
SETTINGS = f'def connect():\n    return Database(password="{MARK}", host="zqharmless")\n'
FILES = {
    "shop/db.py": SETTINGS,
    "compose.yml": f"services:\n  db:\n    environment:\n      DB_PASSWORD: {MARK}\n      URL: db://ann:{MARK}@db\n",
    "study.ipynb": f'{{"cells": [{{"cell_type": "code", "source": [\n"password = \\"{MARK}\\""]}}]}}',
}


def test_the_key_is_found_at_its_line_and_the_value_is_counted_and_never_stored(open_repo, root):
    repo = open_repo(FILES, settings=words_only())
    hit = repo.where("DB_PASSWORD").hits[0]
    assert (hit.path, hit.location.line) == ("compose.yml", 4)
    assert repo.source("connect").text == SETTINGS.replace(MARK, "*" * len(MARK)).rstrip()
    status = repo.status()
    assert (status.masked, status.masked_files) == (4, {"compose.yml": 2, "shop/db.py": 1, "study.ipynb": 1})
    assert cache_holds(status.cache_dir, "zqharmless")
    assert not cache_holds(status.cache_dir, MARK)
    assert "Masked    4: compose.yml 2, shop/db.py 1, study.ipynb 1" in run(root, "status").stdout


def test_an_unsaved_buffer_is_masked(open_repo):
    repo = open_repo({"shop/db.py": "x = 1"}, settings=words_only())
    repo.set_buffer("shop/db.py", SETTINGS)
    assert 'password="************"' in repo.source("connect").text


def test_messages_of_commits_are_masked(open_repo, root):
    git(write_files(root, {"a.py": "x = 1"}), "init")
    commit_all(root)
    commit_all(write_files(root, FILES), f"Use zqpostgres://ann:{MARK}@db\n\nThe password is {MARK}")
    repo = open_repo(settings=words_only())
    assert repo.history("connect").commits[0].subject == "Use zqpostgres://ann:************@db"
    cache = Path(repo.index().cache_dir)
    commits = CommitSearch(root, cache)
    commits.refresh(wait=True)
    assert "shop/db.py" in commits.files_changed_for(terms_of("zqpostgres").split())
    assert not cache_holds(cache, "xjhunter")


def test_a_file_that_the_user_no_longer_vouches_for_is_erased(open_repo, isolated):
    write_files(isolated, {"config.toml": 'not_secrets = ["db.py"]'})
    with open_repo(FILES, settings=words_only()) as repo:
        assert MARK in repo.source("connect").text
    write_files(isolated, {"config.toml": ""})
    assert not cache_holds(open_repo(settings=words_only()).status().cache_dir, "xjhunter")


def test_what_an_older_version_stored_is_purged(open_repo):
    with open_repo(FILES, settings=words_only()) as repo:
        cache = Path(repo.status().cache_dir)
    for name, version in ((INDEX_FILE, 10), ("shared-rules.sqlite", 10), ("history-v1.sqlite", 0)):
        with closing(sqlite3.connect(cache / name)) as old:
            old.executescript(f"CREATE TABLE old AS SELECT '{MARK}'; PRAGMA user_version = {version}")
    seal.write(cache / INDEX_FILE)  # it must go for its version, and not as a damaged file
    write_files(cache, dict.fromkeys(("index.uses/1/a", "index.strings/1/a", "shared-rules.strings/1/a"), MARK))
    assert open_repo(settings=words_only()).status().files == len(FILES)
    assert not cache_holds(cache, MARK)
