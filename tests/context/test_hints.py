"""Hints from the caller, and from a chat model."""

import dataclasses
import subprocess
import threading

import pytest

from context.chat_servers import event, reply
from repomap import Endpoint, InvalidRequestError
from support import PATIENCE_SECONDS, REPOMAP, run, run_json, write_files

AQUARIUM = {
    "README.md": "# Reef [![badge](https://example.com/b.svg)](https://example.com)\n\nIt looks after an aquarium.\n",
    "reef/dosing.py": "def dose_alkalinity(pump):\n    pump.run(CARBONATE_ML)\n",
    "reef/light.py": "def dim(lamp):\n    # The corals must not go sour on us at night.\n    lamp.off()\n",
}
QUESTION = "what keeps the water from going sour"


@pytest.fixture(autouse=True)
def words_only(monkeypatch):
    monkeypatch.setenv("REPOMAP_WORDS_ONLY", "1")


def test_hints_add_evidence_and_are_named_in_the_reason(open_repo):
    repo = open_repo(AQUARIUM)
    assert repo.where(QUESTION).hits[0].symbol == "dim"
    answer = repo.where(QUESTION, hints=["alkalinity carbonate", "dose_alkalinity", "ph_buffer"])
    assert (answer.found, answer.hits[0].symbol) == (True, "dose_alkalinity")
    assert "in other words: alkalinity" in answer.hits[0].why


@pytest.mark.parametrize("hints", [["no_such_name"], ['"quoted" path:nowhere lang:klingon OR ('], [""], "Bluetooth"])
def test_hints_never_cause_not_found(open_repo, hints):
    answer = open_repo(AQUARIUM).where("dim the lamp", hints=hints)
    assert (answer.found, answer.hits[0].symbol) == (True, "dim")


@pytest.mark.parametrize(("hints", "error"), [([5], "must be a string"), (["a"] * 101, "the limit is 100")])
def test_bad_hints_are_refused(open_repo, hints, error):
    with pytest.raises(InvalidRequestError, match=f"`hints`.*{error}"):
        open_repo(AQUARIUM).where(QUESTION, hints=hints)


def test_the_model_writes_hints_only_when_asked_and_sees_no_code(open_repo, chat):
    repo, chat.script = open_repo(AQUARIUM), reply("1. alkalinity, `carbonate`", " dose")
    assert (repo.where(QUESTION).hints, chat.requests) == ((), [])
    plain = []
    answer = repo.where(QUESTION, deep=True, on_hits=plain.append)
    assert (plain[0].hits[0].symbol, answer.hits[0].symbol) == ("dim", "dose_alkalinity")
    assert answer.hints == ("alkalinity", "carbonate", "dose")
    (request,) = chat.requests
    assert request["messages"][-1]["content"] == (
        f"Project: Reef It looks after an aquarium.\nLanguages: python\nFolders: reef\n\nQuestion: {QUESTION}"
    )
    assert repo.explain(QUESTION).hits[0].symbol == "dose_alkalinity"


def test_a_slow_or_failing_model_costs_only_the_improvement(open_repo, chat):
    repo, stall = open_repo(AQUARIUM), threading.Event()
    plain = repo.where(QUESTION)
    for endpoint, status, script, reason in [
        (None, 200, [], "No chat model is set"),
        (Endpoint(chat.url, "small"), 401, [], "check `chat.token`"),
        (Endpoint(chat.url, "small"), 200, reply("?!"), "gave no hints"),
        (Endpoint(chat.url, "small", timeout=1), 200, [event(), stall.wait], "1 s"),
    ]:
        chat.status, chat.script = status, script
        answer = open_repo(settings=dataclasses.replace(repo.settings, chat=endpoint)).where(QUESTION, deep=True)
        assert (answer.hits, answer.found, reason in answer.notice) == (plain.hits, plain.found, True)
    stall.set()


def test_the_command_shows_the_plain_answer_before_the_model_replies(root, chat):
    write_files(root, AQUARIUM)
    seen = threading.Event()
    chat.script = [lambda: seen.wait(PATIENCE_SECONDS), *reply("alkalinity carbonate dose")]
    with subprocess.Popen(
        [REPOMAP, "where", "--deep", "-n", "1", QUESTION], cwd=root, stdout=subprocess.PIPE
    ) as command:
        assert command.stdout.readline().startswith(b"reef/light.py:")
        seen.set()
        assert command.stdout.readline().startswith(b"reef/dosing.py:1:")
    assert run_json(root, "where", QUESTION, "--hint", "alkalinity carbonate")["hits"][0]["path"] == "reef/dosing.py"


def test_a_task_may_name_what_does_not_exist_yet(root, chat):
    write_files(root, AQUARIUM)
    chat.script = reply("Beside [1].")
    task = "add dose_magnesium next to the alkalinity one"
    assert run(root, "where", task).returncode == 1
    assert "reef/dosing.py" in run(root, "context", "--task", task).stdout
    explained = run_json(root, "explain", task)
    assert (explained["found"], explained["answer"]) == (True, "Beside `reef/dosing.py:1-2`.")
    assert '"dose_magnesium" occurs nowhere' in explained["notice"]


def test_only_the_users_own_setting_has_hints_follow_an_answer_that_is_not_sure(root, chat, isolated):
    question, chat.script = (
        "how is a bluetooth handset paired with the invoicing gateway at night",
        reply("alkalinity, dose"),
    )
    write_files(root, AQUARIUM | {".repomap.toml": "auto_deep = true"})
    plain = run_json(root, "where", question)
    assert (plain["sure"], plain["deepFollows"], chat.requests) == (False, False, [])

    config = isolated / "config.toml"
    config.write_text(f"auto_deep = true\n{config.read_text()}")
    assert (run_json(root, "where", "dose_alkalinity")["sure"], chat.requests) == (True, [])
    assert run_json(root, "where", question)["hints"] == ["alkalinity", "dose"]
    assert "With the chat model's hints (alkalinity dose)" in run(root, "where", question).stderr
