import pytest

FILES = {
    "pay.py": "def charge(card):\n    return bank.debit(card)\n",
    "mail.py": "def send(letter):\n    smtp.send(letter)\n",
    "zoo.py": "def open_gate():\n    pass\n",
}


def test_an_unsaved_buffer_is_found_by_meaning(open_repo, settings):
    repo = open_repo(FILES)
    repo.index()
    repo.set_buffer("zoo.py", "def feed_giraffes(zebra, lion):\n    return elephant(zebra, lion)\n")
    hit = repo.where("african wildlife").hits[0]
    assert (hit.symbol, "meaning" in hit.why) == ("feed_giraffes", True)


def test_an_unsaved_function_is_found_and_ranked_as_a_saved_one(by_words, root):
    repo, text = by_words(FILES), "def rotate_signing_keys():\n    pass\n"
    repo.set_buffer("zoo.py", text)
    repo.set_buffer("new.py", "def rotate():\n    pass\n")
    unsaved = repo.where("rotating the signing keys")
    (root / "zoo.py").write_text(text)
    repo.set_buffer("zoo.py", None)
    saved = repo.where("rotating the signing keys")
    assert unsaved.found
    assert (
        [hit.symbol for hit in unsaved.hits] == [hit.symbol for hit in saved.hits] == ["rotate_signing_keys", "rotate"]
    )
    assert unsaved.hits[0].score == pytest.approx(saved.hits[0].score, rel=0.1)
