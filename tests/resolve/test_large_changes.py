"""Words do not wait for many edges, and a question about the graph does."""

from support import eventually, run_json, words_only, write_files

PADDING = "\n" * 1_000
FILES = {"pay.py": "def charge(): ...\n"} | {
    f"shop{at}.py": f"from pay import charge\n{PADDING}def buy():\n    charge()\n" for at in range(25)
}


def test_the_first_answer_by_words_comes_without_users_and_references_come_whole(root, monkeypatch):
    monkeypatch.setenv("REPOMAP_WORDS_ONLY", "1")
    first = run_json(write_files(root, FILES), "where", "charge")
    assert (first["hits"][0]["symbol"], first["hits"][0]["users"]) == ("charge", [])
    assert "still being worked out" in first["notice"]
    assert len(run_json(root, "references", "charge", "--seconds", "0")["references"]) == 2 * 25
    assert run_json(root, "where", "charge")["hits"][0]["users"]


def test_a_server_stores_the_graph_without_being_asked(open_repo):
    repo = open_repo(FILES, watch=True, settings=words_only())
    repo.symbols("charge")
    assert eventually(lambda: repo.where("charge").hits[0].users)
