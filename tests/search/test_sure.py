"""Whether an answer is sure, and how each front end words one that is not."""

import logging
import shutil
from pathlib import Path

import pytest

from repomap.mcp.answers import where_text
from support import run, run_json

CLEAR, VAGUE = "rotating file handler rollover by size", "what takes care of the name of a record"


@pytest.fixture
def library(root, monkeypatch):
    monkeypatch.setenv("REPOMAP_WORDS_ONLY", "1")
    shutil.copytree(Path(logging.__file__).parent, root / "logging")
    return root


@pytest.mark.parametrize(
    ("question", "found", "sure"),
    [
        ("getLogger", True, True),
        ("logging/config.py:80", True, True),
        (CLEAR, True, True),
        (VAGUE, True, False),
        ("get_blogger", False, False),
    ],
)
def test_an_answer_is_sure_when_its_first_hits_stand_out(library, open_repo, question, found, sure):
    answer = open_repo().where(question)
    assert (answer.found, answer.sure) == (found, sure)
    assert answer.notice.startswith("Not sure") == (found and not sure)


def test_a_command_words_it_as_leads_and_names_deep(library):
    result = run(library, "where", VAGUE)
    opening, closing = result.stderr.splitlines()
    assert (result.returncode, run_json(library, "where", VAGUE)["sure"]) == (0, False)
    assert (opening.startswith("Not sure"), opening.endswith("leads:"), closing.startswith("--deep")) == (True,) * 3
    assert "--deep" not in run(library, "where", CLEAR).stderr


def test_an_agent_is_asked_for_hints_only_once(library, open_repo):
    repo = open_repo()
    lines = where_text(repo.where(VAGUE)).splitlines()
    assert (lines[0].startswith("Not sure"), "`hints`" in lines[-1]) == (True, True)
    assert "`hints`" not in where_text(repo.where(VAGUE, hints=["name"]))


def test_a_lone_hit_is_sure_only_if_it_holds_the_question(by_words):
    repo = by_words({"light.py": "def dim_lamp():\n    return night\n"})
    assert repo.where("dimming the lamp").sure
    assert not repo.where("pairing a handset with the gateway at night").sure
