import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from descriptions.rooms import CARD, FILE, RESERVE, ROOMS, ROWS, found, stored
from repomap import RepoMap, RepoMapError
from repomap.base.limits import MAX_DESCRIPTIONS_BYTES
from support import cache_holds, commit_all, git, write_files

SORTED = [
    ("hotel/billing/", "", "charges guests for their stay"),
    ("hotel/billing/cards.py", "Card.check_expiry", "warns before a saved card runs out"),
    ("hotel/booking.py", "reserve_room", "stops two people from taking the same room"),
]


def test_the_file_is_sorted_versioned_and_the_same_for_any_line_of_a_definition(described, root):
    first = (root / FILE).read_bytes()
    assert first.startswith(b"# repomap descriptions, format 1. Model-written.")
    assert stored(root) == SORTED
    for line in range(1, 7):
        described.describe(rows=f"hotel/booking.py:{line}\tstops two people from taking the same room")
        assert (root / FILE).read_bytes() == first


def test_a_later_sentence_replaces_the_earlier_and_a_long_definition_has_one_for_each_part(open_repo, root):
    body = "".join(f"    step_{number}()\n" for number in range(80))
    repo = open_repo(ROOMS | {"night.py": f"def audit():\n{body}"})
    repo.describe(rows="hotel/booking.py:2\tis wrong\nnight.py:10\tcounts the takings\nnight.py:70\tlocks the doors")
    repo.describe(rows="hotel/booking.py:5\tbooks a room\nnight.py:70\tdims the lamps")
    assert [row[2] for row in stored(root)] == ["books a room", "counts the takings", "dims the lamps"]
    write_files(root, {"night.py": f"import time\n\n\ndef audit():\n\n{body}"})
    assert (found(repo, "takings"), found(repo, "lamps")) == (("night.py", 14, False), ("night.py", 74, False))


def test_lines_outside_definitions_follow_the_edits_of_the_definitions_above(open_repo, root):
    repo = open_repo({"app.py": RESERVE + "limit(5)\nserve()\n"})
    repo.describe(rows="app.py:8\tstarts the site")
    write_files(root, {"app.py": RESERVE + "        log()\nlimit(5)\nserve()\n"})
    assert found(repo, "site") == ("app.py", 9, False)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"hotel/booking.py": "import os\n\n" + RESERVE.replace("    ", "\t")}, ("hotel/booking.py", 4, False)),
        ({"hotel/booking.py": RESERVE.replace("reserve_room", "hold")}, ("hotel/booking.py", 2, False)),
        ({"desk/front.py": CARD + RESERVE}, ("desk/front.py", 11, False)),
        ({"hotel/booking.py": RESERVE.replace("book(", "hold(")}, ("hotel/booking.py", 2, True)),
        ({"desk/front.py": RESERVE.replace("book(", "hold(")}, ("desk/front.py", 2, True)),
        ({"hotel/booking.py": "def cancel(room):\n    room.free()\n"}, None),
    ],
    ids=["reformatted", "renamed", "moved", "changed", "moved and changed", "gone"],
)
def test_a_description_follows_its_code(described, root, files, expected):
    (root / "hotel/booking.py").unlink()
    write_files(root, files)
    assert found(described, "two people") == expected
    report = described.describe(check=True)
    assert (len(report.stale), len(report.gone)) == (bool(expected and expected[2]), expected is None)


def test_a_moved_folder_keeps_its_descriptions_and_the_next_write_renames_them(described, root):
    (root / "hotel/billing").rename(root / "hotel/payments")
    assert found(described, "charges guests") == ("hotel/payments/", 0, False)
    assert described.describe(prune=True).pruned == 0
    assert [row[0] for row in stored(root)] == ["hotel/booking.py", "hotel/payments/", "hotel/payments/cards.py"]


def test_a_plain_name_elsewhere_does_not_inherit_a_description(open_repo, root):
    repo = open_repo({"a.py": "def main():\n    greet()\n", "b.py": "def main():\n    wipe()\n"})
    repo.describe(rows="a.py:1\twelcomes a guest")
    (root / "a.py").unlink()
    assert found(repo, "welcomes") is None


def test_overloads_are_told_apart_and_a_class_outlives_edits_to_its_methods(open_repo, root):
    java = "class Bill {\nvoid add(int cents) {\ntotal += cents;\n}\nvoid add(Tip tip) {\nshare(tip);\n}\n}\n"
    repo = open_repo({"Bill.java": java})
    repo.describe(rows="Bill.java:1\twhat is owed\nBill.java:3\traises the sum\nBill.java:6\tshares a tip")
    write_files(root, {"Bill.java": java.replace("share(", "split(")})
    assert [(each.line, each.sentence) for each in repo.describe(check=True).stale] == [(5, "shares a tip")]
    assert not repo.describe(rows="Bill.java:6\tsplits a tip").stale
    assert {row[2] for row in stored(root)} == {"what is owed", "raises the sum", "splits a tip"}


def test_only_pruning_removes_a_row_and_never_that_of_a_skipped_file(described, root):
    (root / "hotel/booking.py").unlink()
    write_files(root, {".repomap.toml": 'exclude = ["billing"]\n', "new.py": "def f():\n    return 1\n"})
    assert described.describe(rows="new.py:1\tgives one").sentences == 4
    assert described.describe(prune=True).pruned == 1
    assert stored(root) == [*SORTED[:2], ("new.py", "f", "gives one")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_has_saved_reads_the_same(described, root, encoding):
    first = (root / FILE).read_text()
    (root / FILE).write_text(first, encoding=encoding, newline="\r\n")
    assert found(described, "two people") == ("hotel/booking.py", 2, False)
    assert not described.describe(rows="./\truns a hotel").damaged_rows
    assert stored(root) == [("./", "", "runs a hotel"), *SORTED]


def test_both_sides_of_a_merge_conflict_count_and_the_next_write_resolves_it(described, root):
    git(root, "init", "-b", "main")
    commit_all(root)
    git(root, "branch", "other")
    for branch, sentence in (("other", "holds a bed"), ("main", "keeps a suite")):
        git(root, "switch", branch)
        described.describe(rows=f"hotel/booking.py:2\t{sentence}")
        commit_all(root)
    with pytest.raises(subprocess.CalledProcessError):
        git(root, "-c", "merge.conflictStyle=diff3", "merge", "other")
    assert found(described, "bed") == found(described, "suite") == ("hotel/booking.py", 2, False)
    assert ["merge conflict" in bad.problem for bad in described.describe(check=True).damaged_rows] == [True]
    assert not described.describe(prune=True).damaged_rows
    assert [row[2] for row in stored(root)[2:]] == ["holds a bed", "keeps a suite"]


def test_damaged_rows_and_comments_are_named_and_kept(described, root):
    with (root / FILE).open("a") as stream:
        stream.write("# Ask the front desk.\nhotel/booking.py reserve_room lost its tabs\n")
    assert [bad.row for bad in described.describe(check=True).damaged_rows] == [6]
    described.describe(rows="hotel/billing/invoices.py:1\tadds up a bill")
    assert "# Ask the front desk.\nhotel/booking.py reserve_room lost its tabs\n" in (root / FILE).read_text()
    assert len(stored(root)) == 4


def test_a_newer_format_is_left_alone_and_questions_go_on(described, root):
    newer = (root / FILE).read_text().replace("format 1", "format 2")
    (root / FILE).write_text(newer)
    with pytest.raises(RepoMapError, match=r"has format 2.*Upgrade"):
        described.describe(rows=ROWS)
    assert (root / FILE).read_text() == newer
    assert found(described, "two people") is None
    assert described.where("reserve_room").found


def test_no_link_is_followed(described, root, tmp_path):
    outside = (root / FILE).rename(tmp_path / "outside.tsv")
    before = outside.read_bytes()
    (root / FILE).symlink_to(outside)
    with pytest.raises(RepoMapError, match="is a link"):
        described.describe(rows="hotel/booking.py:2\tbooks a room")
    assert (outside.read_bytes(), (root / FILE).is_symlink()) == (before, True)
    assert found(described, "two people") is None


def test_a_file_past_the_limit_is_refused_and_unchanged(described, root):
    (root / FILE).write_bytes(b"#\n" * (MAX_DESCRIPTIONS_BYTES // 2 + 1))
    with pytest.raises(RepoMapError, match="over 10 MB"):
        described.describe(rows=ROWS)
    assert (root / FILE).stat().st_size == MAX_DESCRIPTIONS_BYTES + 2


def test_writers_at_once_lose_no_row(root):
    write_files(root, {"many.py": "".join(f"def step_{number}():\n    return {number}\n" for number in range(24))})

    def write(first):
        with RepoMap(root) as repo:
            for number in range(first, 24, 3):
                repo.describe(rows=f"many.py:{2 * number + 1}\ttakes step {number}")

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, range(3)))
    assert len(stored(root)) == 24


def test_the_file_counts_when_git_ignores_it(described, root):
    write_files(root, {".gitignore": "*.tsv\n"})
    assert found(described, "two people") == ("hotel/booking.py", 2, False)


def test_credentials_in_a_sentence_are_masked_but_not_the_hash_beside_a_name_like_token(open_repo, root):
    repo = open_repo({"auth.py": "def api_token():\n    return mint()\n"})
    repo.describe(rows="auth.py:1\tsigns in at postgres://ann:hunter2hunter2@db")
    assert "hunter2" not in (root / FILE).read_text()
    assert found(repo, "signs in") == ("auth.py", 1, False)
    (root / FILE).write_text((root / FILE).read_text().replace("*" * 14, "hunter3hunter3"))
    assert found(repo, "signs in") == ("auth.py", 1, False)
    assert not cache_holds(repo.status().cache_dir, "hunter3")


def test_a_folders_description_is_its_purpose_and_makes_no_markup(described):
    described.describe(rows="hotel/billing\tcharges <img src=x> ![guests](http://example.invalid) | `now`")
    purpose = "Model-written: charges ‹img src=x› !(guests)(http://example.invalid) | 'now'"
    assert purpose in described.context(module="hotel/billing").markdown
    assert purpose in [box.purpose for box in described.structure().boxes]
    described.describe(rows="./\tlets guests *book* rooms")
    assert "\nModel-written: lets guests \\*book\\* rooms\n" in described.map().markdown


def test_the_file_is_never_a_hit(described):
    for question in ("stops two people from taking the same room", '"charges guests"', "check_expiry", FILE):
        assert FILE not in [hit.path for hit in described.where(question).hits]
