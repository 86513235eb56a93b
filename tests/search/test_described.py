"""Model-written descriptions as evidence, and as a hit's reason."""

LOCK = "def reserve(db, slot):\n    db.select_for_update(slot)\n"
LONG = "def nightly(db):\n" + "".join(f"    db.step{n}()\n" + "\n" * (n % 10 == 9) for n in range(90))
FILES = {"a.py": LOCK, "b.py": LONG, "c.py": "def room_name(room):\n    return room.name\n"}
ROWS = """a.py:1\tstops two people from booking the same room
b.py:80\twarns before a credit card runs out
c.py:1\tgives the title to show on a door
"""


def described(repo):
    assert not repo.describe(rows=ROWS).bad_rows
    return repo


def test_a_sentence_leads_to_its_code_and_is_the_reason(by_words):
    repo = described(by_words(FILES))
    hit = repo.where("what stops two people booking one room").hits[0]
    assert (hit.symbol, hit.why) == ("reserve", "model-written: stops two people from booking the same room")
    hit = repo.where("warning that a credit card runs out").hits[0]
    assert (hit.symbol, hit.location.line) == ("nightly", 80)
    assert "a.py" not in [hit.path for hit in repo.where("two people booking one room", path="c.py").hits]


def test_a_stale_sentence_counts_for_less_and_says_so(by_words, root):
    repo, question = described(by_words(FILES)), "what stops two people booking one room"
    fresh = repo.where(question).hits[0]
    (root / "a.py").write_text(LOCK.replace("select_for_update", "select"))
    stale = next(hit for hit in repo.where(question).hits if hit.symbol == "reserve")
    assert stale.score < fresh.score
    assert stale.why.startswith("model-written, stale: ")


def test_a_sentence_is_matched_by_meaning(open_repo, settings):
    repo = described(open_repo(FILES))
    hit = repo.where("reminder about an expiring payment method", wait=True).hits[0]
    assert (hit.symbol, hit.location.line) == ("nightly", 80)
