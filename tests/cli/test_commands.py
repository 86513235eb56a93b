import logging
import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

from repomap import __version__
from support import REPOMAP, run, run_json, write_files

FILES = {
    "app/retry.py": '''
        MAX_RETRIES = 3


        def should_retry(attempt):
            """Give up once the retries are used."""
            return attempt < MAX_RETRIES
    ''',
    "app/mail.py": "def send_mail(to):\n    smtp.deliver(to)\n",
}


def on_a_terminal(root, *arguments):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "100"}
    environment.pop("NO_COLOR", None)
    with subprocess.Popen([REPOMAP, *arguments], cwd=root, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        output = b""
        try:
            while data := os.read(ours, 65536):
                output += data
        except OSError:  # Linux ends a terminal's output this way
            pass
    os.close(ours)
    return output.decode()


def test_version(root):
    assert run(root, "--version").stdout == f"repomap {__version__}\n"


def test_a_cold_project_answers_by_words_and_says_so_and_wait_waits(root, settings):
    write_files(root, FILES)
    cold = run(root, "where", "when", "do", "we", "give", "up", "retrying")
    assert cold.returncode == 0
    assert cold.stdout.startswith("app/retry.py:4:5: should_retry: ")
    assert "by words only" in cold.stderr

    answer = run_json(root, "where", "--wait", "dispatching electronic letters")
    assert answer["hits"][0]["symbol"] == "send_mail"
    assert answer["coverage"]["embedded"] == answer["coverage"]["chunks"]


def test_stored_vectors_are_used_after_the_worker_stopped(root, settings):
    write_files(root, FILES)
    assert run_json(root, "index")["state"] == "ready"
    assert run_json(root, "stop") == {"stopped": True}
    assert run_json(root, "status")["state"] == "ready"
    assert run_json(root, "stop") == {"stopped": False}
    assert run_json(root, "where", "dispatching electronic letters")["hits"][0]["symbol"] == "send_mail"
    forced = run_json(root, "index", "--force")
    assert (forced["state"], forced["computed"]) == ("ready", 0)


def test_exit_statuses_are_greps(root, settings):
    write_files(root, FILES)
    assert run(root, "symbols", "shretry").returncode == 0
    assert run(root, "symbols", "zebra").returncode == 1
    absent = run(root, "where", "frobnicate_widget")
    assert absent.returncode == 1
    assert "frobnicate_widget" in absent.stderr
    for arguments, cause in (
        (("where", "x", "-n", "0"), "`limit`"),
        (("-C", "nowhere", "status"), "does not exist"),
        (("similar", "app/mial.py:1"), "app/mail.py"),
        (("similar", "app/mail.py:9"), "from 1 to 2"),
        (("similar", "app/mail.py"), "FILE:LINE"),
        (("index", "--push"), "No team store"),
    ):
        done = run(root, *arguments)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_printed_paths_open_from_the_working_folder(root, tmp_path):
    write_files(root, FILES)
    assert run(tmp_path, "-C", root, "symbols", "send_mail").stdout.startswith("project/app/mail.py:1:5: ")
    assert run(root / "app", "symbols", "-C", "..", "send_mail").stdout.startswith("mail.py:1:5: ")


def test_a_terminal_gets_highlighted_previews_and_no_control_characters(root, settings):
    write_files(
        root, {"a\x1b[31m.py": 'def ring():\n    """Ring \x1b]0;owned\x07 the \x9b bell \u202e."""\n    return 1\n'}
    )
    output = on_a_terminal(root, "where", "ring the bell")
    assert re.search(r"\x1b\[[\d;]+mdef\x1b", output)
    plain = re.sub(r"\x1b\[[\d;?]*[mlhKA]", "", output)
    assert "def ring():" in plain
    assert "a\ufffd[31m.py:1" in plain
    assert not re.search("[\x1b\x07\x9b\u202e]", plain + run(root, "where", "ring the bell").stdout)


def test_with_every_vector_there_a_question_is_judged_as_if_it_had_waited(root, settings):
    shutil.copytree(Path(logging.__file__).parent, root / "logging")
    absent, present = "where are photos resized into thumbnails for the user", "when is a full log file rolled over"
    waited = [run_json(root, "where", "--wait", question) for question in (absent, present)]
    assert [answer["found"] for answer in waited] == [False, True]
    assert [run_json(root, "where", question) for question in (absent, present)] == waited
    run(root, "stop")
    assert run_json(root, "where", absent) == waited[0]
    assert run(root, "where", present).stderr == ""


def test_a_preview_indented_with_tabs_is_shown_whole(root, settings):
    write_files(root, {"a.go": b"package a\n\nfunc Ring() {\n\tif on {\n\t\t\tsound(loudly, last)\n\t}\n}\n"})
    assert "sound(loudly, last)" in re.sub(r"\x1b\[[\d;?]*[mlhKA]", "", on_a_terminal(root, "where", "Ring"))


def test_an_empty_answer_names_what_was_not_searched(root):
    write_files(root, {"a.py": "x = 1\n", "huge.py": "def vast(): ...\n" * 80_000})
    for command in (["symbols", "vast"], ["where", "vast", "--words-only"]):
        assert "huge.py is skipped (" in run(root, *command, "-p", "huge.py").stderr
    assert "Skipped files were not searched" in run(root, "where", "vast()", "--words-only").stderr
