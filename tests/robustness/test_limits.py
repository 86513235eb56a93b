"""Past a limit comes a clear refusal or a skip, under a cap on memory and CPU time."""

import json
import random
import resource
import shutil

import pytest

from repomap import InvalidRequestError, WorkspaceError
from repomap.base import limits
from support import run, run_json, write_files


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (40, 40))


def test_hostile_files_are_bounded_and_the_rest_is_found(root):
    noise = "".join(random.Random(1).choices("{}()[]<>;:,\"'`/*ab \n", k=900_000))
    files = {
        "good.py": "def found(): ...",
        "noise.cpp": noise,
        "long.py": "def kept(): ...\n" + "x = 1\n" * 3000 + "y = '" + "ab " * 20_000 + "'\n",
        "one_word.txt": "a" * 900_000,
        "quotes.py": "'\"\\" * 3000 + "\n" * 900_000,
        "deep/" * 200 + "deep.py": "def deep(): ...",
    }
    with (write_files(root, files) / "sparse.py").open("wb") as sparse:
        sparse.truncate(8 << 30)
    status = json.loads(run(root, "status", "--json", preexec_fn=capped).stdout)
    assert status["skippedPaths"] == {"minified": ["one_word.txt"], "over 1 MB": ["sparse.py"]}
    assert set(status["unparsed"]) <= {"noise.cpp", "quotes.py"}
    for name in ("found", "kept", "deep"):
        assert run(root, "symbols", name, preexec_fn=capped).returncode == 0


def test_too_many_files(open_repo, monkeypatch):
    monkeypatch.setattr("repomap.files.tree.MAX_FILES", 3)
    with pytest.raises(WorkspaceError, match=r"more than 3 files.*exclude"):
        open_repo({f"{name}.py": "" for name in "abcd"}).status()


def test_arguments_past_their_limits(open_repo):
    repo = open_repo({"a.py": "def pay(): ..."})
    for call, name in (
        (lambda: repo.where("x" * (limits.MAX_QUESTION_CHARS + 1)), "query"),
        (lambda: repo.symbols("x", limit=limits.MAX_HITS + 1), "limit"),
        (lambda: repo.impact("a.py", depth=limits.MAX_DEPTH + 1), "depth"),
        (lambda: repo.diagram(depth=limits.MAX_DEPTH + 1), "depth"),
    ):
        with pytest.raises(InvalidRequestError, match=f"`{name}`"):
            call()


def test_the_cache_is_listed_and_pruned_and_vanished_workspaces_go_by_themselves(tmp_path):
    kept, gone, also_gone = (write_files(tmp_path / name, {"a.py": "x = 1"}) for name in ("a", "b", "c"))

    def listed(*arguments):
        return [(i["root"], i["vanished"], i["removed"]) for i in run_json(tmp_path, "cache", *arguments)["indexes"]]

    for folder in (kept, gone, also_gone):
        run_json(folder, "status")
    shutil.rmtree(gone)
    assert listed() == [(str(kept), False, False), (str(gone), True, False), (str(also_gone), False, False)]
    assert listed("prune")[1] == (str(gone), True, True)
    shutil.rmtree(also_gone)
    run_json(kept, "status")
    assert listed() == [(str(kept), False, False)]
    assert listed("prune", "--days", "0") == [(str(kept), False, True)]
    assert listed() == []
