import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from repomap.files.reading import Content
from repomap.index.analysis import analyse
from repomap.index.chunking import LONGEST_CHUNK
from repomap.index.terms import terms_of


def spans(path, text):
    analysis = analyse(path, Content("", "", text, ""))
    symbols = analysis.parsed.symbols
    return [(c.start_line, c.end_line, symbols[c.symbol].name if c.symbol >= 0 else "") for c in analysis.chunks]


def test_chunks_follow_definitions_and_keep_their_comments():
    text = "package a\n\n// Add sums.\n// It never fails.\nfunc Add() {\n}\n\nfunc Sub() {\n}\n"
    assert spans("a.go", text) == [(1, 1, ""), (3, 6, "Add"), (8, 9, "Sub")]


def test_methods_stand_apart_from_their_class():
    text = 'class A:\n    """Doc."""\n    size = 1\n\n    @cached\n    def run(self):\n        def inner(): ...\n'
    assert spans("a.py", text) == [(1, 3, "A"), (5, 7, "run")]


def test_a_long_function_is_cut_between_paragraphs_and_loses_no_line():
    text = "def long():\n" + "    if x:\n        a()\n        b()\n        c()\n\n" * 30
    found = spans("a.py", text)
    lines = text.split("\n")
    assert all(last - first < LONGEST_CHUNK and name == "long" for first, last, name in found)
    assert {lines[first - 1] for first, _, _ in found[1:]} == {"    if x:"}
    covered = {line for first, last, _ in found for line in range(first, last + 1)}
    assert covered >= {number for number, line in enumerate(lines, 1) if line}


def test_markdown_splits_at_headings():
    text = "# Title\nIntro.\n\n## Setup\n```sh\n# not a heading\n```\n## Use\nRun it.\n"
    assert spans("README.md", text) == [(1, 2, "Title"), (4, 7, "Setup"), (8, 9, "Use")]


def test_other_text_falls_back_to_overlapping_windows():
    assert spans("notes.cfg", "line\n" * 130) == [(1, 60, ""), (51, 110, ""), (101, 130, "")]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("parseHTTPHeaders", "pars http header parsehttphead"),
        ("MAX_RETRIES", "max retri maxretri"),
        ("userIDs", "user id userid"),
        ("Données", "donne"),
        ("支払処理", "支払 払処 処理"),
    ],
)
def test_identifiers_are_split_and_stemmed(text, terms):
    assert terms_of(text).split() == terms.split()


@pytest.mark.parametrize(
    "change", ["PRAGMA user_version = 999", "UPDATE meta SET value = 'older' WHERE key = 'parser'"]
)
def test_an_index_of_another_version_is_rebuilt(open_repo, change):
    with open_repo({"a.py": "def found(): ..."}) as repo:
        file = Path(repo.status().cache_dir) / "index.sqlite"
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        database.execute("UPDATE symbols SET name = 'stale'")
        database.execute(change)
    assert [hit.name for hit in open_repo().symbols()] == ["found"]
