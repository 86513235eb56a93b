"""Answers without vectors: on request, and when the model cannot be loaded."""

import pytest

from repomap import Settings
from repomap.semantic import worker_pid
from repomap.semantic.launch import log_file
from support import run, run_json, write_files

FILES = {"pay.py": "def charge_card():\n    pass\n"}


@pytest.mark.parametrize("watch", [False, True])
def test_the_setting_is_ready_without_a_worker(open_repo, isolated, watch):
    write_files(isolated, {"config.toml": "words_only = true"})
    repo = open_repo(FILES, watch=watch)
    assert repo.index().state == "ready"
    answer = repo.where("charge a card", wait=True)
    assert (answer.hits[0].symbol, answer.state, answer.notice) == ("charge_card", "ready", "Answered by words only.")
    repo.close()
    assert not log_file(repo.settings.cache_dir).exists()


def test_the_flag_starts_no_worker(root):
    done = run(write_files(root, FILES), "where", "--words-only", "charge a card")
    assert (done.returncode, done.stderr) == (0, "Answered by words only.\n")
    assert worker_pid(Settings.load()) is None and not log_file(Settings.load().cache_dir).exists()


@pytest.mark.parametrize(
    ("in_file", "variable", "expected", "problem"),
    [
        ("true", "0", False, ""),
        ("false", "1", True, ""),
        ('"yes"', "", False, "true or false"),
        ("true", "x", True, "1 or 0"),
    ],
)
def test_the_variable_overrides_the_file(isolated, monkeypatch, in_file, variable, expected, problem):
    write_files(isolated, {"config.toml": f"words_only = {in_file}"})
    monkeypatch.setenv("REPOMAP_WORDS_ONLY", variable)
    settings = Settings.load()
    assert settings.words_only is expected
    assert [problem in each for each in settings.problems] == [True] * bool(problem)


def test_a_question_gives_the_cause_when_the_model_cannot_be_loaded(root, monkeypatch, tmp_path):
    monkeypatch.setenv("REPOMAP_MODEL", str(tmp_path / "nonexistent"))
    assert run(write_files(root, FILES), "index").returncode == 2
    cause = run_json(root, "status")["message"]
    assert "nonexistent" in cause
    for stop_first in (False, True, False, False):
        if stop_first:
            run(root, "stop")
        (notice,) = run(root, "where", "charge_card").stderr.splitlines()
        assert notice.startswith(f"Answered by words only. {cause}")
